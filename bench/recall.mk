# LOCOMO is locomo10.json from snap-research/LoCoMo, BEAM some of BEAM's chats in the same layout, and SCIFACT the folder of SciFact in the BEIR layout.
RECALL_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/gyrus/recall
NOTES_DATA = --locomo '$(or $(LOCOMO),$(error set LOCOMO to the path of locomo10.json))' --cache '$(RECALL_CACHE)'
RECALL_DATA = $(NOTES_DATA) \
	--beam '$(or $(BEAM),$(error set BEAM to the path of the working chats))' \
	--scifact '$(or $(SCIFACT),$(error set SCIFACT to the folder of SciFact))'

.PHONY: bench-recall fit-recall train-search bench-hops fit-hops

bench-recall: ## Measure recall and the index's speed (LOCOMO=FILE BEAM=FILE SCIFACT=DIR)
	go run ./bench/recall measure $(RECALL_DATA)
	go run ./bench/recall signals $(RECALL_DATA)
	go run ./bench/recall weak $(RECALL_DATA)
	go test -count 1 -v ./bench/recall -histories 'testdata/histories/report-*.history'
	go test -count 1 -v ./bench/recall -histories 'testdata/unseen/report-*.history'
	go test -run '^$$' -bench . ./retrieval

fit-recall: ## Fit the ranking's weights again (LOCOMO=FILE BEAM=FILE SCIFACT=DIR)
	go run ./bench/recall fit-cues --out retrieval
	go run ./bench/recall fit $(RECALL_DATA) --out retrieval
	go test -count 1 -timeout 1h ./bench/recall -run FitAnswers -locomo '$(abspath $(LOCOMO))' -cache '$(RECALL_CACHE)' -answers '$(abspath retrieval/answer_weights.json)'

# MULTIHOP is a folder with hotpotqa.json and musique.json; docs/figures.md gives their layout.
HOPS_DATA = $(abspath $(or $(MULTIHOP),$(error set MULTIHOP to the folder of the multi-hop questions)))

bench-hops: ## Measure questions that need several memories, and the walk's cost (as bench-recall, with MULTIHOP=DIR)
	go run ./bench/recall hops $(RECALL_DATA) --multihop '$(HOPS_DATA)'
	go test ./bench/multihop -run '^$$' -bench . -benchtime 1x -timeout 1h -multihop '$(HOPS_DATA)'

fit-hops: ## Fit the walk's weights again (LOCOMO=FILE MULTIHOP=DIR)
	go run ./bench/recall fit-hops $(NOTES_DATA) --multihop '$(HOPS_DATA)' --out retrieval

train-search: ## Train the search adapter and the role map, before fit-recall; see train/search/README.md
	mkdir -p bin
	go run ./bench/recall export --cache '$(RECALL_CACHE)' bench/recall/testdata/*/fit-*.history train/search/data/*.history > bin/search.jsonl
	$(PYTHON) train/search/adapter.py bin/search.jsonl internal/models/search.safetensors
	PYTHONPATH=train/search $(PYTHON) train/roles/role_map.py
