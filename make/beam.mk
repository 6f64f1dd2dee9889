.PHONY: beam test-beam lint-beam bench-beam

beam: ## The Apache Beam command, as bin/xgeval-beam
	CGO_ENABLED=0 go build -C beam -o ../bin/xgeval-beam ./cmd/xgeval-beam

# Beam is slow to compile the first time, so it is not part of `make test`. Vetting it takes as long again, and lint does that.
test-hosts: test-beam
test-beam:
	go test -C beam -vet=off ./...

lint: lint-beam
lint-beam:
	cd beam && $(GOLANGCI) ./...

bench-beam: build beam ## Bytes shuffled and time for each row, behind the estimates in docs/beam.md
	go test -C beam -vet=off -run '^$$' -bench . -benchtime 5x .
	$(PYTHON) bench/beam.py bin/xgeval bin/xgeval-beam
