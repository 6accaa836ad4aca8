.PHONY: bench bench-load bench-large bench-peers

LOAD_SIZES ?= 10000,100000
PEER_SYSTEMS ?= memory-service hindsight-rrf hindsight-rerank50 mempalace
SENTENCES_FILE = $(abspath $(or $(SENTENCES),$(error set SENTENCES to a gzipped file of sentences)))
PEER_SPEED = bench/peers/run.py speed $$system --sizes 10000 --searches 200 --writes 100 --data '$(SENTENCES_FILE)'

bench: bench-recall bench-gate bench-load bench-large bench-surface $(if $(PEERS),bench-peers) ## Reproduce the figures; see docs/figures.md

bench-load: ## Time a growing installation through MCP, with 1 and 16 clients (SENTENCES, LOAD_SIZES)
	go test ./bench/load -run '^$$' -bench Load -benchtime 1x -timeout 2h -sizes $(LOAD_SIZES) -sentences '$(SENTENCES_FILE)'

bench-large: ## Time large writes, calls beside an import and a backfill, and a restart (SENTENCES)
	go test ./bench/load -run '^$$' -bench LargeInput -benchtime 1x -timeout 1h -sizes $(LOAD_SIZES) -sentences '$(SENTENCES_FILE)'

bench-peers: build ## Time Gyrus beside its peers, and draw the chart (SENTENCES, PEERS)
	for system in gyrus gyrus-retrieve; do $(PEER_SPEED) --install . || exit; done > bin/speed.jsonl
	for system in $(PEER_SYSTEMS); do $(PEER_SPEED) --load-limit 540 --install '$(or $(PEERS),$(error set PEERS to the folder that bench/peers/install_peers.sh filled))' || exit; done >> bin/speed.jsonl
	cat bin/speed.jsonl
	go run ./bench/peers < bin/speed.jsonl > bin/speed.svg
