export GOTOOLCHAIN := go1.27.3
export GOEXPERIMENT := simd
export CGO_ENABLED := 0
export GOFLAGS := -trimpath

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
# Before GNU Make 4.4, $(shell) does not see exported variables.
GO_ENV = $(shell GOTOOLCHAIN=$(GOTOOLCHAIN) go env $(1))
GO_PATH = $(or $(call GO_ENV,GOPATH | cut -d : -f 1),$(error Go names no GOPATH; set PREFIX))
BINDIR ?= $(if $(PREFIX),$(PREFIX)/bin,$(or $(call GO_ENV,GOBIN),$(GO_PATH)/bin))
LINT_VERSION := v2.15.0
LINT := bin/lint-$(LINT_VERSION)/golangci-lint
PYTHON_LINTERS := ruff==0.17.8 mypy==2.5.0 numpy==2.4.6
PYTHON_TOOLS := bin/python-$(firstword $(shell echo $(PYTHON_LINTERS) | cksum))/bin
# gotestsum runs `go test`, and ends with each skipped test and its reason.
GO_TEST := go run gotest.tools/gotestsum@v1.13.0 --format pkgname --format-hide-empty-pkg --

.PHONY: build run test test-race install docs fmt lint lint-python help

build: ## Build bin/gyrus
	go build -ldflags '-s -w -X main.version=$(VERSION)' -o bin/gyrus ./cmd/gyrus

run: build ## Build and serve
	bin/gyrus serve

test: ## Run every test
	$(GO_TEST) -timeout 30m ./...

# The models' arithmetic is left out of the detector's sight, where it would take most of the time.
test-race: ## Run the engine's tests with the race detector; needs a C compiler
	CGO_ENABLED=1 $(GO_TEST) -race -gcflags 'gyrus/internal/models/...=-race=false -d=checkptr=0' -timeout 30m ./engine

install: build ## Install gyrus in PREFIX/bin, or else GOBIN
	install -d '$(DESTDIR)$(BINDIR)'
	install bin/gyrus '$(DESTDIR)$(BINDIR)/gyrus'

docs: ## Generate the references of tools and settings
	GYRUS_TEST_UPDATE=1 go test -count 1 -run Reference ./cmd/gyrus

fmt: ## Format the code
	go fmt ./...

lint: $(LINT) ## Run the linters
	$(LINT) run

$(LINT):
	GOBIN='$(CURDIR)/$(@D)' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

lint-python: $(PYTHON_TOOLS)/mypy ## Check the Python scripts with ruff, and all but tests with mypy
	$(PYTHON_TOOLS)/ruff check --no-cache $(shell git ls-files '*.py')
	$(PYTHON_TOOLS)/mypy --cache-dir bin/mypy-cache $(shell git ls-files '*.py' ':!*test_*.py' ':!*_test.py')

$(PYTHON_TOOLS)/mypy:
	python3 -m venv '$(dir $(PYTHON_TOOLS))'
	$(PYTHON_TOOLS)/pip install --quiet --disable-pip-version-check $(PYTHON_LINTERS)

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "%-16s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

include $(wildcard bench/*.mk deploy/*.mk test/*.mk)
