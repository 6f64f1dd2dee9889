.PHONY: test-xgboost
test-hosts: test-xgboost
test-xgboost: build ## Compare with XGBoost on freshly trained models; SEED=2 draws other data
	$(PYTHON) conformance/live.py bin/xgeval $(SEED)
