//go:build cuda

package cuda

// This file holds the few driver calls that gorgonia.org/cu lacks.

/*
#cgo LDFLAGS: -lcuda -Wl,--wrap=cuInit
#include <cuda.h>

// gorgonia.org/cu ends the process from its init function if cuInit fails. The linker sends that call
// here, so the failure is left for Open to report, whatever flags the importing program is built with.
CUresult __real_cuInit(unsigned flags);
CUresult __wrap_cuInit(unsigned flags) {
	__real_cuInit(flags);
	return CUDA_SUCCESS;
}

static CUresult makePool(CUmemoryPool *pool, int device, cuuint64_t retained) {
	CUmemPoolProps properties = {
		.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
		.location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = device},
	};
	CUresult result = cuMemPoolCreate(pool, &properties);
	return result ? result : cuMemPoolSetAttribute(*pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &retained);
}
*/
import "C"

import (
	"unsafe"

	"gorgonia.org/cu"
)

// sharedLimitAttribute is the most shared memory that a thread block can ask for.
const sharedLimitAttribute = cu.DeviceAttribute(C.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)

// status returns a result as the error that gorgonia.org/cu would, whose type is not exported.
func status(result C.CUresult) error {
	if result == C.CUDA_SUCCESS {
		return nil
	}
	return as(cu.Success, int(result))
}

func as[T ~int](_ T, n int) T { return T(n) }

func startDriver() error { return status(C.__real_cuInit(0)) }

// A pool hands out device memory in the order of the default stream, in about a microsecond once warm.
type pool struct{ handle C.CUmemoryPool }

// newPool returns a pool that holds on to freed memory while it has no more than retained bytes in all.
func newPool(device cu.Device, retained int) (pool, error) {
	var handle C.CUmemoryPool
	err := status(C.makePool(&handle, C.int(device), C.cuuint64_t(retained))) //nolint:gocritic // in what cgo generates
	return pool{handle}, err
}

func (p pool) allocate(size int) (cu.DevicePtr, error) {
	var address C.CUdeviceptr
	err := status(C.cuMemAllocFromPoolAsync(&address, C.size_t(size), p.handle, nil))
	return cu.DevicePtr(address), err
}

func (p pool) free(address cu.DevicePtr) error {
	return status(C.cuMemFreeAsync(C.CUdeviceptr(address), nil))
}

func (p pool) destroy() error { return status(C.cuMemPoolDestroy(p.handle)) }

func allocatePinned(size int) ([]byte, error) {
	var start unsafe.Pointer
	if err := status(C.cuMemHostAlloc(&start, C.size_t(size), 0)); err != nil { //nolint:gocritic // as above
		return nil, err
	}
	return unsafe.Slice((*byte)(start), size), nil
}

// allowShared lets a kernel have more than the usual 48 KB of dynamic shared memory.
func allowShared(function cu.Function, size int) error {
	handle := *(*C.CUfunction)(unsafe.Pointer(&function))
	return status(C.cuFuncSetAttribute(handle, C.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, C.int(size)))
}

// extent returns how many bytes follow address in the memory that it points into, and whose that is.
func extent(address cu.DevicePtr) (size int, owner cu.Device, err error) {
	var (
		start   C.CUdeviceptr
		length  C.size_t
		ordinal C.int
	)
	for attribute, value := range map[C.CUpointer_attribute]unsafe.Pointer{
		C.CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: unsafe.Pointer(&start),
		C.CU_POINTER_ATTRIBUTE_RANGE_SIZE:       unsafe.Pointer(&length),
		C.CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:   unsafe.Pointer(&ordinal),
	} {
		if err := status(C.cuPointerGetAttribute(value, attribute, C.CUdeviceptr(address))); err != nil {
			return 0, 0, err
		}
	}
	return int(start) + int(length) - int(address), cu.Device(ordinal), nil
}
