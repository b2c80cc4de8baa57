# "make help" lists the targets. docs/development.md explains them.

LIBRARIES := hookfwd vizgraph wfparse webassets vizserver installer
MODULES   := $(LIBRARIES) e2e
COMMANDS  := ./hookfwd/cmd/cwviz-hook ./installer/cmd/cwviz-install ./vizserver/cmd/cwviz-serve

VERSION ?= $(patsubst vizserver/%,%,$(shell git describe --tags --dirty --match 'vizserver/v*' 2>/dev/null))
BUILD    = -trimpath -ldflags '-s -w -X github.com/cwviz/cwviz/hookfwd/version.release=$(VERSION)'

CLAUDE_VERSION := $(shell sed -n 's/^const ClaudeVersion = "\(.*\)"/\1/p' e2e/internal/harness/claude.go)
CLAUDE         := .tools/claude-$(CLAUDE_VERSION)/package-lock.json
LINT_VERSION   := v2.12.2
LINT           := .tools/golangci-lint-$(LINT_VERSION)/golangci-lint
ACTION_VERSION := v1.7.12
ACTION_LINT    := .tools/actionlint-$(ACTION_VERSION)/actionlint
PAGE_TOOLS     := webassets/tools/node_modules/.package-lock.json
API_TYPES      := webassets/types/api.d.ts

TESTFLAGS ?=
FUZZTIME  ?= 1m
PLATFORMS ?= $(foreach system,linux darwin windows,$(system)/amd64 $(system)/arm64)

.PHONY: build install demo test test-page tools lint types tidy vendor screenshot prices bench fuzz dist release help

build: ## Build the three binaries into bin/
	CGO_ENABLED=0 go build $(BUILD) -o bin/ $(COMMANDS)

install: ## Install the three binaries into Go's bin folder, or GOBIN
	CGO_ENABLED=0 go install $(BUILD) $(COMMANDS)
	@echo "Installed in $(or $(shell go env GOBIN),$(shell go env GOPATH)/bin). With that on your PATH, run cwviz-install in a repository."

demo: build ## Replay recorded runs in the browser; needs no Claude Code
	bin/cwviz-serve demo

# The end-to-end tests run from their folder, so that go test neither caches them nor hides their list of skipped tests.
test: test-page ## Run all tests, and say which were skipped; TESTFLAGS go to go test
	-@if command -v npm >/dev/null; then $(MAKE) --no-print-directory --silent tools; fi
	go test $(TESTFLAGS) $(LIBRARIES:%=./%/...) ./e2e/internal/... ./e2e/cmd/...
	cd e2e && go test -timeout 45m $(TESTFLAGS)

test-page: ## Run the page's tests that need no browser
	@if command -v node >/dev/null; then node --test webassets/test/*.test.js; \
	else echo "skipped the page's quick tests: no node is on PATH"; [ "$$CI" != true ]; fi

tools: $(CLAUDE) $(PAGE_TOOLS) ## Fetch the pinned Claude Code and the page's checkers with npm

lint: $(LINT) $(ACTION_LINT) $(PAGE_TOOLS) ## Check the Go, the JavaScript and the recipe for CI, and compile for macOS and Windows
	GOLANGCI_LINT_CACHE='$(abspath .tools/lint-cache)' $(LINT) run $(MODULES:%=./%/...)
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go vet work
	CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go vet work
	go run ./e2e/cmd/apitypes | diff --strip-trailing-cr $(API_TYPES) - || { echo "$(API_TYPES) is stale: run make types"; exit 1; }
	npm run --prefix webassets/tools lint
	sed -n '/^```yaml$$/,/^```$$/{//!p;}' docs/ci.md | $(ACTION_LINT) -

types: ## Generate the page's types from the API's Go types
	types=$$(go run ./e2e/cmd/apitypes) && printf '%s\n' "$$types" > $(API_TYPES)

# go mod tidy ignores go.work, so it works on a copy of each go.mod that has go.work's replacements.
tidy: ## Tidy every go.mod and go.sum
	@set -e; tmp=$$(mktemp -d); trap 'rm -r "$$tmp"' EXIT; \
	replace=$$(awk '$$3 == "=>" { print "-replace=" $$1 "@" $$2 "=../" $$4 }' go.work); \
	drop=$$(awk '$$3 == "=>" { print "-dropreplace=" $$1 "@" $$2 }' go.work); \
	for module in $(MODULES); do \
		echo "tidy $$module"; \
		cp $$module/go.mod $$module/go.sum "$$tmp"; \
		go mod edit $$replace "$$tmp/go.mod"; \
		GOWORK=off go -C $$module mod tidy -modfile="$$tmp/go.mod"; \
		go mod edit $$drop "$$tmp/go.mod"; \
		cp "$$tmp/go.mod" "$$tmp/go.sum" $$module; \
	done

vendor: $(PAGE_TOOLS) ## Refresh the page's vendored libraries and their licences
	npm run --prefix webassets/tools vendor

screenshot: ## Retake the README's screenshot
	go run ./e2e/cmd/screenshot

prices: $(CLAUDE) ## Refresh the list prices from the pinned Claude Code
	go run ./e2e/cmd/prices

bench: $(PAGE_TOOLS) ## Measure every interface beside its baseline; ARGS go to the benchmark
	go run ./e2e/cmd/bench $(ARGS)

fuzz: ## Run each fuzz target for FUZZTIME (1m)
	@set -e; for found in $$(grep -rEo --include='*_test.go' '^func Fuzz[A-Za-z0-9_]*' $(MODULES) | sed 's/func //'); do \
		echo "$$found"; \
		go test -run '^$$' -fuzz "^$${found#*:}\$$" -fuzztime $(FUZZTIME) $(TESTFLAGS) ./$${found%/*}; \
	done

dist: ## Build release archives and their checksums into dist/; PLATFORMS limits them
	go run ./e2e/cmd/dist '$(or $(VERSION),dev)' '$(PLATFORMS)' $(BUILD) $(COMMANDS)

release: ## Tag the modules at VERSION=vX.Y.Z, in dependency order; ONLY limits them
	$(if $(filter command line,$(origin VERSION)),,$(error name the version: make release VERSION=v0.1.0))
	go run ./e2e/cmd/release '$(VERSION)' $(or $(ONLY),$(LIBRARIES))

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-12s%s\n", $$1, $$2 }' Makefile

$(CLAUDE):
	npm install --prefix $(@D) --ignore-scripts --no-audit --no-fund @anthropic-ai/claude-code@$(CLAUDE_VERSION)

$(PAGE_TOOLS): webassets/tools/package-lock.json
	npm ci --prefix webassets/tools --no-audit --no-fund

$(LINT):
	GOBIN='$(abspath $(@D))' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

$(ACTION_LINT):
	GOBIN='$(abspath $(@D))' go install github.com/rhysd/actionlint/cmd/actionlint@$(ACTION_VERSION)
