.PHONY: release test-release

release: ## Build Linux and macOS archives in dist/; needs GoReleaser 2
	VERSION='$(VERSION)' goreleaser release --snapshot --clean

test-release: ## Run the end-to-end tests on this machine's archive in dist/, unpacked outside the checkout
	dir=$$(mktemp -d) && trap 'rm -r "$$dir"' EXIT && \
	tar -xzf dist/gyrus_*_$$(go env GOOS)_$$(go env GOARCH).tar.gz -C "$$dir" && \
	GYRUS_TEST_BINARY=$$(echo "$$dir"/*/gyrus) go test -count 1 -timeout 30m ./test/e2e
