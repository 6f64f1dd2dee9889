# Each area is a script under bench/. Run some with `make bench AREAS='metrics predict'`.
AREAS ?= metrics ranked predict load wasm cli

bench: ## Time xgeval beside its peers, and print the ratios
	export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1; python=$(PYTHON); \
	for area in $(AREAS); do $$python bench/$$area.py; done
