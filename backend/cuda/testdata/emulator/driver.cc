// Stands in for the driver where there is no GPU, so that the tests can run the kernels' source on the host.
// It checks their logic and the Go around them. Races between warps, and the PTX itself, need a real GPU.
#include <cuda.h>
#include <dlfcn.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <string>

constexpr size_t Capacity = size_t(4) << 30;
constexpr CUresult OK = CUDA_SUCCESS;

struct CUfunc_st {
  void* code;
  int parameters;
};

struct CUmod_st {
  std::string ptx;
  std::map<std::string, CUfunc_st> functions;
};

static std::mutex mutex;
static std::map<CUdeviceptr, size_t> allocations;
static size_t inUse;

template <typename T, typename U>
static CUresult answer(T* to, U value) { return *to = T(value), OK; }
static CUresult done(const void*) { return OK; }

CUresult cuInit(unsigned) { return OK; }
CUresult cuDeviceGetCount(int* count) { return answer(count, 1); }
CUresult cuDeviceTotalMem(size_t* bytes, CUdevice) { return answer(bytes, Capacity); }
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute which, CUdevice) {
  return answer(value, which == CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN ? 227 << 10 : 9);
}
CUresult cuDevicePrimaryCtxRetain(CUcontext*, CUdevice) { return OK; }
CUresult cuDevicePrimaryCtxRelease(CUdevice) { return OK; }
CUresult cuCtxPushCurrent(CUcontext) { return OK; }
CUresult cuCtxPopCurrent(CUcontext*) { return OK; }
CUresult cuStreamCreate(CUstream*, unsigned) { return OK; }
CUresult cuStreamDestroy(CUstream) { return OK; }
CUresult cuStreamSynchronize(CUstream) { return OK; }

CUresult cuMemAlloc(CUdeviceptr* address, size_t size) {
  const std::lock_guard lock(mutex);
  if (size > Capacity - inUse) return CUDA_ERROR_OUT_OF_MEMORY;
  *address = CUdeviceptr(memset(malloc(size), 0xa5, size));
  inUse += allocations[*address] = size;
  return OK;
}

CUresult cuMemFree(CUdeviceptr address) {
  const std::lock_guard lock(mutex);
  const auto found = allocations.extract(address);
  if (!found) return CUDA_ERROR_INVALID_VALUE;
  inUse -= found.mapped();
  return free(reinterpret_cast<void*>(address)), OK;
}

CUresult cuPointerGetAttribute(void* value, CUpointer_attribute which, CUdeviceptr address) {
  const std::lock_guard lock(mutex);
  auto found = allocations.upper_bound(address);
  if (found-- == allocations.begin() || address >= found->first + found->second) return CUDA_ERROR_INVALID_VALUE;
  if (which == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL) return answer(static_cast<int*>(value), 0);
  return answer(static_cast<size_t*>(value), which == CU_POINTER_ATTRIBUTE_RANGE_SIZE ? found->second : found->first);
}

CUresult cuMemGetInfo(size_t* left, size_t* total) { return *total = Capacity, answer(left, Capacity - inUse); }
CUresult cuMemPoolCreate(CUmemoryPool*, const CUmemPoolProps*) { return OK; }
CUresult cuMemPoolSetAttribute(CUmemoryPool, CUmemPool_attribute, void*) { return OK; }
CUresult cuMemPoolDestroy(CUmemoryPool) { return OK; }
CUresult cuMemAllocFromPoolAsync(CUdeviceptr* at, size_t size, CUmemoryPool, CUstream) { return cuMemAlloc(at, size); }
CUresult cuMemFreeAsync(CUdeviceptr address, CUstream) { return cuMemFree(address); }
CUresult cuMemHostAlloc(void** start, size_t size, unsigned) { return answer(start, malloc(size)); }
CUresult cuMemFreeHost(void* start) { return free(start), OK; }
CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t size) { return done(memcpy((void*)to, from, size)); }
CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t size) { return done(memcpy(to, (void*)from, size)); }
CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t size) { return cuMemcpyDtoH((void*)to, from, size); }
CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t n, CUstream) { return cuMemcpyHtoD(to, from, n); }
CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t n, CUstream) { return cuMemcpyDtoH(to, from, n); }
CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t size) { return done(memset((void*)to, value, size)); }

CUresult cuModuleLoadData(CUmodule* module, const void* ptx) { return answer(module, new CUmod_st{(const char*)ptx}); }
CUresult cuModuleUnload(CUmodule module) { return delete module, OK; }
CUresult cuFuncGetAttribute(int* value, CUfunction_attribute, CUfunction) { return answer(value, 0); }
CUresult cuFuncSetAttribute(CUfunction, CUfunction_attribute, int) { return OK; }

// The code is this library's, but the kernel must be in the PTX, which also tells its number of parameters.
CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  CUfunc_st& found = module->functions[name] = {dlsym(RTLD_DEFAULT, name), 0};
  while (module->ptx.contains(' ' + std::string(name) + "_param_" + std::to_string(found.parameters))) found.parameters++;
  return found.code && found.parameters ? answer(function, &found) : CUDA_ERROR_NOT_FOUND;
}

int parametersOf(CUfunction function, void** code) { return *code = function->code, function->parameters; }
