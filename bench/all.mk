.PHONY: bench bench-load bench-peers

LOAD_SIZES ?= 10000,100000
PEER_SYSTEMS ?= memory-service hindsight-rrf hindsight-rerank50 mempalace

bench: bench-recall bench-gate bench-load bench-surface $(if $(HARNESS),bench-peers) ## Reproduce the figures; see docs/figures.md

bench-load: ## Time a growing installation through MCP, with 1 and 16 clients (SENTENCES, LOAD_SIZES)
	go test ./bench/load -run '^$$' -bench . -benchtime 1x -timeout 2h -sizes $(LOAD_SIZES) \
		-sentences '$(abspath $(or $(SENTENCES),$(error set SENTENCES to a gzipped file of sentences)))'

bench-peers: build ## Time Gyrus beside its peers, and draw the chart (HARNESS, PEERS)
	for system in gyrus gyrus-retrieve; do '$(HARNESS)/run.py' speed $$system --sizes 10000 --install . || exit; done > bin/speed.jsonl
	for system in $(PEER_SYSTEMS); do '$(HARNESS)/run.py' speed $$system --sizes 10000 --searches 100 --writes 50 --load-limit 200 --install '$(PEERS)' || exit; done >> bin/speed.jsonl
	cat bin/speed.jsonl
	go run ./bench/peers < bin/speed.jsonl > bin/speed.svg
