.PHONY: cuda test-cuda test-emulated lint-cuda generate-ptx check-ptx bench-cuda

# A toolkit's headers and stub driver are all that a build needs. CUDA=12 or 13 takes them from conda-forge.
conda_cuda = $$($(CURDIR)/scripts/tool cuda$(1))/targets/x86_64-linux
TOOLKIT = $(if $(CUDA),$(call conda_cuda,$(CUDA)),$(or $(CUDA_HOME),$(wildcard /usr/local/cuda),$(call conda_cuda,12)))

# $(call with_cuda,TOOLKIT) goes before a go command that has -tags cuda.
with_cuda = CGO_ENABLED=1 CGO_CFLAGS="-O2 -I$(CURDIR)/backend/cuda/include -I$(1)/include" \
	CGO_LDFLAGS="-L$(1)/lib/stubs -L$(1)/lib64/stubs"

CUDA_PACKAGES := . ./backend/cuda ./bench/gpu
KERNELS := backend/cuda/kernels
EMULATOR := backend/cuda/testdata/emulator

cuda: ## The command with the CUDA back end, as bin/xgeval-cuda
	$(call with_cuda,$(TOOLKIT)) go build -tags cuda -trimpath -o bin/xgeval-cuda ./cmd/xgeval

test-cuda: ## Tests that need a GPU
	XGEVAL_REQUIRE_GPU=1 $(call with_cuda,$(TOOLKIT)) go test -tags cuda -race -p 1 . ./backend/cuda

GPU_PYTHON ?= python3
bench-cuda: ## The GPU beside XGBoost; GPU_PYTHON needs XGBoost's CUDA build, CuPy and SciPy
	$(call with_cuda,$(TOOLKIT)) go build -tags cuda -o bin/gpu-timer ./bench/gpu
	$(GPU_PYTHON) bench/gpu.py bin/gpu-timer

# The toolkit's stub stands in for a driver that finds no GPU.
bin/stub%/libcuda.so.1:
	mkdir -p $(@D)
	ln -sf $(call conda_cuda,$*)/lib/stubs/libcuda.so $@
.PRECIOUS: bin/stub%/libcuda.so.1
on_stub = LD_LIBRARY_PATH=$(CURDIR)/bin/stub$(1) $(call with_cuda,$(call conda_cuda,$(1)))

test-hosts: test-no-gpu-12 test-no-gpu-13 test-emulated
test-no-gpu-%: bin/stub%/libcuda.so.1
	$(call on_stub,$*) go build -tags cuda -o bin/stub$*/ ./bench/gpu ./cmd/xgeval
	$(call on_stub,$*) go test -tags cuda -run 'CUDA|Auto|MissingGPU' . ./backend/cuda
	$(call on_stub,$*) bin/stub$*/xgeval eval examples/data/cancer.{json,csv} --json | grep '"backend": *"cpu"'

test-emulated: bin/stub12/libcuda.so.1 ## The GPU tests, with the kernels' source compiled for the host
	$(CXX) -std=c++2b -O2 -ffp-contract=off -fno-strict-aliasing -fwrapv -shared -fPIC -Wl,-Bsymbolic \
		-ftls-model=initial-exec -fno-extern-tls-init -I$(call conda_cuda,12)/include -o bin/emulator.so \
		-include $(EMULATOR)/device.h -x c++ $(KERNELS)/*.cu $(EMULATOR)/*.cc
	XGEVAL_REQUIRE_GPU=1 $(call on_stub,12) \
		go test -tags cuda -short -count=1 -exec "env LD_PRELOAD=$(CURDIR)/bin/emulator.so" ./backend/cuda

lint: lint-cuda
lint-cuda:
	$(call with_cuda,$(call conda_cuda,12)) $(GOLANGCI) --build-tags cuda $(CUDA_PACKAGES)
	$(call with_cuda,$(call conda_cuda,13)) $(GOLANGCI) --build-tags cuda $(CUDA_PACKAGES)

# $(call ptx,FOLDER) compiles the kernels. nvcc stamps its own release on PTX, which older drivers refuse;
# ptxas confirms that nothing newer than CUDA 12.0 is used.
ptx = for source in $(KERNELS)/*.cu; do \
		out=$(1)/$$(basename $$source .cu).ptx; \
		$(call tool,cuda12,nvcc) --ptx --fmad=false -arch=compute_70 -Wno-deprecated-gpu-targets \
			--Werror all-warnings -o $$out $$source; \
		sed -i 's/^\.version .*/.version 8.0/' $$out; \
		$(call tool,cuda12,ptxas) -arch=sm_70 -O0 -o /dev/null $$out; \
	done

generate: generate-ptx
generate-ptx: generate-kernels
	$(call ptx,$(KERNELS))

check-generated: check-ptx
check-ptx:
	fresh=$$(mktemp -d); trap 'rm -r $$fresh' EXIT; $(call ptx,$$fresh); \
	diff --brief --exclude='*.cu' --exclude='*.cuh' $$fresh $(KERNELS) || { echo "run make generate" >&2; exit 1; }
