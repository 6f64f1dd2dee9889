.PHONY: wasm check-wasm npm test-npm test-npm-hosts lint-wasm

MODULE := backend/wasm/xgeval.wasm
TARBALL := dist/xgeval-$(VERSION).tgz
INSTALLED := dist/installed

# One exact release of Go makes the bytes reproducible. The guest has one thread, so it collects garbage in one go.
# The other flags trade nothing that matters there for a smaller download.
GUEST_ENV := GOTOOLCHAIN=go1.27.5 GOOS=wasip1 GOARCH=wasm GOFLAGS= GOWASM= GOEXPERIMENT=nosizespecializedmalloc,nogreenteagc
GUEST_FLAGS := -tags guest -buildmode=c-shared -trimpath -buildvcs=false \
	-ldflags='-w -buildid= -X runtime.godebugDefault=gcstoptheworld=2'

# $(call build-guest,FILE) gives the same bytes from any folder and machine.
define build-guest
	mkdir -p dist
	$(GUEST_ENV) go build $(GUEST_FLAGS) -o dist/linked.wasm ./wasm
	go run ./wasm/internal/postlink dist/linked.wasm $(1)
endef

generate: wasm
wasm: ## The committed WebAssembly module
	$(call build-guest,$(MODULE))

check-generated: check-wasm
check-wasm:
	$(call build-guest,dist/fresh.wasm)
	cmp -s dist/fresh.wasm $(MODULE) || { echo "$(MODULE) is stale: run make wasm" >&2; exit 1; }

npm: ## The npm package, as dist/xgeval-VERSION.tgz
	rm -rf dist/npm && mkdir -p dist/npm
	cp -RL wasm/npm/. dist/npm
	npm pack --silent ./dist/npm --pack-destination dist

# The tests run beside the tarball, installed in an empty folder, as its users' programs would.
.PHONY: $(INSTALLED)
$(INSTALLED): npm
	rm -rf $@ && mkdir -p $@
	echo '{ "private": true, "type": "module" }' >$@/package.json
	npm install --silent --offline --no-audit --prefix $@ ./$(TARBALL)
	tar cf - wasm/test conformance/js examples/data docs/javascript.md | tar xf - -C $@
	go run ./conformance/js/export >$@/conformance.json

test: test-npm
test-npm: $(INSTALLED)
	cd $(INSTALLED) && node --test wasm/test/*.test.js

test-hosts: test-npm-hosts
test-npm-hosts: $(INSTALLED) node_modules
	cd $(INSTALLED) && DENO=$(call tool,deno,deno) node --test --test-concurrency=1 wasm/test/hosts/*.test.js

# The linter of unused code does not know that go:wasmexport uses a function.
lint: lint-wasm
lint-wasm:
	GOOS=wasip1 GOARCH=wasm $(GOLANGCI) --build-tags guest --disable unused ./wasm
