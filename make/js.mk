.PHONY: lint-js

node_modules: package-lock.json
	npm ci --ignore-scripts
	touch $@

# Every tracked tsconfig.json is checked, so a folder for another host brings its own.
lint: lint-js
lint-js: node_modules
	npx eslint .
	for project in $$(git ls-files '*tsconfig.json'); do npx tsc --project "$$project"; done
