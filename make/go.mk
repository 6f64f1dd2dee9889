.PHONY: test-go test-race test-arm64 test-walk-wasm test-same-bits lint-go lint-scripts

test: test-go
test-go:
	go test ./...
	go test -C internal/gen ./...

test-hosts: test-race test-arm64 test-walk-wasm test-same-bits
test-race:
	go test -race -short ./...

# $(call on_arm64,VERB) and $(call in_node,VERB) are go run or go test for another machine. Go's runner for Node
# has room for only a small environment.
on_arm64 = GOARCH=arm64 go $(1) -exec qemu-aarch64
in_node = GOOS=js GOARCH=wasm go $(1) \
	-exec "env -i $$(command -v node) --stack-size=8192 $$(go env GOROOT)/lib/wasm/wasm_exec_node.js"

test-arm64:
	$(call on_arm64,test) -short ./...

test-walk-wasm:
	$(call in_node,test) ./internal/walk

# Go fuses multiplications and additions on arm64 and at GOAMD64=v3, wherever the source lets it. The metrics that
# sort are also compared on harder input than the fingerprint's.
FINGERPRINT := ./conformance/internal/fingerprint
RANKED_BITS := ./metric -run '^TestWriteRankedBits$$' -count=1 -ranked-bits
test-same-bits: ## The same bits natively, on arm64 and as WebAssembly
	native=$$(go run $(FINGERPRINT)); echo "fingerprint $$native"; \
	test "$$(GOAMD64=v3 go run $(FINGERPRINT))" = "$$native"; \
	test "$$($(call on_arm64,run) $(FINGERPRINT))" = "$$native"
	bits=$$(mktemp -d); trap 'rm -r $$bits' EXIT; \
	go test $(RANKED_BITS) $$bits/native; \
	$(call on_arm64,test) $(RANKED_BITS) $$bits/arm64; diff $$bits/native $$bits/arm64; \
	$(call in_node,test) $(RANKED_BITS) $$bits/wasm; diff $$bits/native $$bits/wasm

lint: lint-go lint-scripts
lint-go:
	$(GOLANGCI) ./...
	$(GOLANGCI) --build-tags purego ./...
	GOARCH=arm64 $(GOLANGCI) ./...
	cd internal/gen && $(GOLANGCI) ./...

lint-scripts:
	$(call tool,lint,ruff) check .
	$(call tool,lint,ruff) format --check .
	$(call tool,lint,mypy)
	$(call tool,lint,shellcheck) scripts/* .ci/run

.PHONY: generate-kernels check-kernels
generate: generate-kernels
generate-kernels:
	go run -C internal/gen .

check-generated: check-kernels
check-kernels:
	go test -C internal/gen -count=1 .

.PHONY: coefficients
coefficients: ## Fit the polynomials of metric/formula again
	$(PYTHON) internal/gen/coefficients.py | gofmt >metric/formula/coefficients.go
