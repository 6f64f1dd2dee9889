.PHONY: demo dist/demo edge test-demo

dist/demo: node_modules ## The demo as a static site
	mkdir -p dist
	go run ./conformance/js/export >dist/conformance.json
	npx vite build jsdemo --logLevel error

demo: dist/demo ## Serve the demo on this machine
	npx vite preview jsdemo

edge: node_modules ## Serve the edge worker on this machine
	node jsdemo/edge/local.js

test-hosts: test-demo
test-demo: dist/demo
	node --test --test-concurrency=1 jsdemo/test/*.test.js
