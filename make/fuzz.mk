.PHONY: fuzz

FUZZTIME ?= 10s
FUZZED ?= metric model predict internal/table

test-hosts: fuzz
fuzz: ## Fuzz every parser; FUZZTIME=10m for a long run, FUZZED=model for one package
	for package in $(FUZZED); do \
		targets=$$(go test ./$$package -list Fuzz | grep ^Fuzz); \
		for target in $$targets; do \
			go test ./$$package -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 50x; \
		done; \
	done
