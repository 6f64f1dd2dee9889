.PHONY: demo dist/demo edge test-demo test-demo-hosts

dist/demo: node_modules ## The demo as a static site
	mkdir -p dist
	go run ./conformance/js/export >dist/conformance.json
	npx vite build jsdemo --logLevel warn

demo: dist/demo ## Serve the demo on this machine
	npx vite preview jsdemo

edge: node_modules ## Serve the edge worker on this machine
	node jsdemo/edge/local.js

test: test-demo
test-demo: node_modules
	node --test jsdemo/test/*.test.js

test-hosts: test-demo-hosts
test-demo-hosts: dist/demo
	node --test --test-concurrency=1 jsdemo/test/hosts/*.test.js
