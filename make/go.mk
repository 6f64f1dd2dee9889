.PHONY: test-go test-race test-arm64 test-same-bits lint-go lint-scripts

test: test-go
test-go:
	go test ./...
	go test -C internal/gen ./...

test-hosts: test-race test-arm64 test-same-bits
test-race:
	go test -race -short ./...

test-arm64:
	GOARCH=arm64 go test -exec qemu-aarch64 -short ./...

# Go fuses multiplications and additions on arm64 and at GOAMD64=v3, wherever the source lets it.
FINGERPRINT := ./conformance/internal/fingerprint
test-same-bits:
	native=$$(go run $(FINGERPRINT)); echo "fingerprint $$native"; \
	test "$$(GOAMD64=v3 go run $(FINGERPRINT))" = "$$native"; \
	test "$$(GOARCH=arm64 go run -exec qemu-aarch64 $(FINGERPRINT))" = "$$native"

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
