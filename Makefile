# Each file under make/ holds one area's targets and adds them to the umbrella targets below.
SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := build
.NOTPARALLEL:

VERSION := 0.1.0

# $(call tool,SET,PROGRAM) installs SET on first use and expands to the program's path.
tool = $$($(CURDIR)/scripts/tool $(1))/bin/$(2)
PYTHON = $(call tool,peers,python)

# The linter must be built by a Go as new as the one in go.mod.
LINTER_VERSION := v2.16.0
LINTER := $(CURDIR)/bin/lint-$(LINTER_VERSION)/golangci-lint
GOLANGCI := $(LINTER) run

# The linter caches findings with their paths, so a shared cache would replay another checkout's.
export GOLANGCI_LINT_CACHE := $(CURDIR)/bin/lint-cache

.PHONY: build test test-hosts lint generate check-generated bench clean help

build: ## The command, as bin/xgeval
	CGO_ENABLED=0 go build -trimpath -o bin/xgeval ./cmd/xgeval

test: ## Tests that need only Go and Node
test-hosts: ## Tests that need more: browsers, qemu, CUDA headers, packaged builds
lint: ## Linters and type checkers
generate: ## Rebuild every committed kernel and module
check-generated: ## Fail if a committed kernel or module is stale

lint-go lint-beam lint-cuda lint-e2e lint-wasm: $(LINTER)
$(LINTER):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINTER_VERSION)

help:
	@grep -hE '^[a-z/-]+:.*## ' $(MAKEFILE_LIST) | sed 's/:.*## /\t/' | expand -t 18

clean:
	rm -rf bin dist

include $(sort $(wildcard make/*.mk))
