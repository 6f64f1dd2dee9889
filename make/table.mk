.PHONY: fuzz-table

FUZZTIME ?= 10s

test-hosts: fuzz-table
fuzz-table: ## Fuzz each parser of input files; FUZZTIME=10m for a long run
	for parser in Number Cells Text Parquet; do \
		go test ./internal/table -run '^$$' -fuzz "^Fuzz$$parser$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 50x; \
	done
