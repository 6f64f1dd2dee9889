# Each area is a script under bench/. Run some with `make bench AREAS='metrics predict'`.
AREAS ?= metrics ranked predict load wasm cli
export XGEVAL_BENCH_DIR ?= $(or $(TMPDIR),/tmp)/xgeval-bench

bench: node_modules ## Time xgeval beside its peers; print the ratios and draw dist/speed.png
	mkdir -p dist && rm -f $(XGEVAL_BENCH_DIR)/results.jsonl
	export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1; python=$(PYTHON); \
	for area in $(AREAS); do $$python bench/$$area.py; done; \
	$$python bench/matrix.py dist/speed.png
