# Each area is a script under bench/. Run some with `make bench AREAS='metrics predict'`.
AREAS ?= metrics ranked predict load wasm cli matrix

bench: build node_modules ## Time xgeval beside its peers; print the ratios and draw dist/speed.png
	export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1; python=$(PYTHON); \
	for area in $(AREAS); do $$python bench/$$area.py; done
