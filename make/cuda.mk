.PHONY: cuda test-cuda test-no-gpu lint-cuda generate-ptx check-ptx bench-cuda

# Headers and the stub driver come from CUDA_HOME if it is set, else from conda-forge's release CUDA.
CUDA ?= 12
cuda_home = $(or $(CUDA_HOME),$$($(CURDIR)/scripts/tool cuda$(1))/targets/x86_64-linux)

# $(call with_cuda,RELEASE) goes before a go command that has -tags cuda.
with_cuda = CGO_ENABLED=1 CGO_CFLAGS="-O2 -I$(CURDIR)/backend/cuda/include -I$(call cuda_home,$(1))/include" \
	CGO_LDFLAGS="-L$(call cuda_home,$(1))/lib/stubs -L$(call cuda_home,$(1))/lib64/stubs"

CUDA_PACKAGES := . ./backend/cuda ./bench/gpu ./cmd/xgeval

cuda: ## The command with the CUDA back end, as bin/xgeval-cuda; CUDA=12 or 13, or CUDA_HOME=...
	$(call with_cuda,$(CUDA)) go build -tags cuda -trimpath -o bin/xgeval-cuda ./cmd/xgeval

test-cuda: ## Tests that need a GPU
	XGEVAL_REQUIRE_GPU=1 $(call with_cuda,$(CUDA)) go test -tags cuda -race . ./backend/cuda

# The toolkit's stub stands in for a driver that finds no GPU.
test-hosts: test-no-gpu
test-no-gpu: test-no-gpu-12 test-no-gpu-13
test-no-gpu-%:
	driver=$$(mktemp -d); trap 'rm -r $$driver' EXIT; \
	ln -s $$(find $(call cuda_home,$*)/ -name libcuda.so -print -quit) $$driver/libcuda.so.1; \
	export LD_LIBRARY_PATH=$$driver $(call with_cuda,$*); \
	go build -tags cuda -o $$driver ./bench/gpu ./cmd/xgeval; \
	go test -tags cuda -short . ./backend/cuda

lint: lint-cuda
lint-cuda:
	$(call with_cuda,12) $(GOLANGCI) --build-tags cuda $(CUDA_PACKAGES)
	$(call with_cuda,13) $(GOLANGCI) --build-tags cuda $(CUDA_PACKAGES)

# $(call ptx,FOLDER) compiles the kernels. nvcc stamps its own release on PTX, which older drivers refuse;
# ptxas confirms that nothing newer than CUDA 12.0 is used.
KERNELS := backend/cuda/kernels
ptx = for source in $(KERNELS)/*.cu; do \
		out=$(1)/$$(basename $$source .cu).ptx; \
		$(call tool,cuda12,nvcc) --ptx --fmad=false -arch=compute_70 -Wno-deprecated-gpu-targets \
			--Werror all-warnings -o $$out $$source; \
		sed -i 's/^\.version .*/.version 8.0/' $$out; \
		$(call tool,cuda12,ptxas) -arch=sm_70 -O0 -o /dev/null $$out; \
	done

generate: generate-ptx
generate-ptx:
	$(call ptx,$(KERNELS))

check-generated: check-ptx
check-ptx:
	fresh=$$(mktemp -d); trap 'rm -r $$fresh' EXIT; $(call ptx,$$fresh); \
	diff --brief --exclude='*.cu' --exclude='*.cuh' $$fresh $(KERNELS) || { echo "run make generate" >&2; exit 1; }

bench-cuda: ## The GPU beside XGBoost's CUDA build
	$(call with_cuda,$(CUDA)) go build -tags cuda -o bin/gpu-timer ./bench/gpu
	$(call tool,gpu-peers,python) bench/gpu.py bin/gpu-timer
