.PHONY: test-walk-wasm

# Go's runner for Node has room for only a small environment.
test-hosts: test-walk-wasm
test-walk-wasm:
	runner="env -i $$(command -v node) $$($(WASM_GO) env GOROOT)/lib/wasm/wasm_exec_node.js"; \
	$(subst wasip1,js,$(WASM_GO)) test -exec "$$runner" ./internal/walk
