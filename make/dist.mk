.PHONY: dist dist-cuda wasi test-e2e test-dist lint-e2e

PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
RELEASE := -trimpath -ldflags '-s -w -X main.version=$(VERSION)'

# $(call archive,NAME,GO) builds the command with that go command line, and packs it as dist/NAME.tar.gz or .zip.
archive = name=$(1); mkdir -p dist/$$name; \
	$(2) $(RELEASE) -o dist/$$name/ ./cmd/xgeval; \
	cp -r LICENSE README.md docs dist/$$name; mkdir -p dist/$$name/examples; cp -r examples/data dist/$$name/examples; \
	(cd dist; rm -f $$name.zip; case $$name in *windows*) zip -qr $$name.zip $$name;; *) tar -czf $$name.tar.gz $$name;; esac); \
	rm -r dist/$$name

dist: dist-static dist-cuda ## Archives of the command for Linux, macOS and Windows, and one with CUDA
	cd dist && sha256sum xgeval-$(VERSION)-* >SHA256SUMS

.PHONY: dist-static
dist-static:
	for platform in $(PLATFORMS); do \
		$(call archive,xgeval-$(VERSION)-$${platform/\//-},CGO_ENABLED=0 GOOS=$${platform%/*} GOARCH=$${platform#*/} go build); \
	done

dist-cuda:
	$(call archive,xgeval-$(VERSION)-linux-$$(go env GOARCH)-cuda,$(call with_cuda,$(TOOLKIT)) go build -tags cuda)

wasi: ## The command for WASI runtimes, as bin/xgeval.wasm
	GOOS=wasip1 GOARCH=wasm go build $(RELEASE) -o bin/xgeval.wasm ./cmd/xgeval

# These tests start programs that the test cache knows nothing of.
E2E := go test -tags e2e -count=1 ./e2e

test: test-e2e
test-e2e: ## The docs' commands and snippets, and the command as a process
	$(E2E) -skip TestShipped

test-hosts: test-dist
test-dist: PLATFORMS = linux/$(shell go env GOARCH) windows/amd64
test-dist: dist-static wasi ## The archives, the WASI build, go install and go get, from outside the checkout
	$(E2E) -run TestShipped

lint: lint-e2e
lint-e2e:
	$(GOLANGCI) --build-tags e2e ./e2e
