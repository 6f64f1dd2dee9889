// Package e2e tests the project from outside, as its users meet it: the docs' commands and snippets, the command as a
// process, and what is shipped. Its tests need the build tag e2e; `make test-e2e` and `make test-dist` run them.
package e2e
