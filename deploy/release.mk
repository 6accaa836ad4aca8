.PHONY: release test-release

release: ## Build Linux and macOS archives and Claude Desktop bundles in dist/; needs GoReleaser 2 and Node
	VERSION='$(VERSION)' goreleaser release --snapshot --clean
	version=$$(node -p 'require("./dist/metadata.json").version') && for arch in amd64 arm64; do \
	deploy/mcpb/pack dist/gyrus_darwin_$$arch*/gyrus "$$version" dist/gyrus_$${version}_darwin_$$arch.mcpb || exit; done

test-release: ## Run the end-to-end tests on this machine's archive in dist/, unpacked outside the checkout
	dir=$$(mktemp -d) && trap 'rm -r "$$dir"' EXIT && \
	tar -xzf dist/gyrus_*_$$(go env GOOS)_$$(go env GOARCH).tar.gz -C "$$dir" && \
	GYRUS_TEST_BINARY=$$(echo "$$dir"/*/gyrus) go test -count 1 -timeout 30m ./test/e2e
