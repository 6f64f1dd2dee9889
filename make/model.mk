.PHONY: fuzz-model

FUZZTIME ?= 10s

test-hosts: fuzz-model
fuzz-model: ## Fuzz the model decoder and the walk of what it loads; FUZZTIME=10m for a long run
	go test ./model -run '^$$' -fuzz FuzzParse -fuzztime $(FUZZTIME) -fuzzminimizetime 50x
	go test ./predict -run '^$$' -fuzz FuzzPredict -fuzztime $(FUZZTIME) -fuzzminimizetime 50x

.PHONY: test-xgboost
test-hosts: test-xgboost
test-xgboost: build ## Compare with XGBoost on freshly trained models; SEED=2 draws other data
	$(PYTHON) conformance/live.py bin/xgeval $(SEED)
