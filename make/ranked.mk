.PHONY: test-ranked-bits

RANKED_BITS = test ./metric -run '^TestWriteRankedBits$$' -count=1

test-hosts: test-ranked-bits
test-ranked-bits: ## The metrics that sort give the same bits natively, on arm64 and as WebAssembly
	bits=$$(mktemp -d); trap 'rm -r $$bits' EXIT; \
	go $(RANKED_BITS) -ranked-bits $$bits/native; \
	GOARCH=arm64 go $(RANKED_BITS) -exec qemu-aarch64 -ranked-bits $$bits/arm64; \
	$(subst wasip1,js,$(WASM_GO)) $(RANKED_BITS) -exec "bash $$($(WASM_GO) env GOROOT)/lib/wasm/go_js_wasm_exec" -ranked-bits $$bits/wasm; \
	diff $$bits/native $$bits/arm64; diff $$bits/native $$bits/wasm
