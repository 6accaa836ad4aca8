# LOCOMO is locomo10.json from snap-research/LoCoMo, BEAM some of BEAM's chats in the same layout, and SCIFACT the folder of SciFact in the BEIR layout.
RECALL_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/gyrus/recall
RECALL_DATA = --locomo '$(or $(LOCOMO),$(error set LOCOMO to the path of locomo10.json))' --cache '$(RECALL_CACHE)' \
	--beam '$(or $(BEAM),$(error set BEAM to the path of the working chats))' \
	--scifact '$(or $(SCIFACT),$(error set SCIFACT to the folder of SciFact))'

.PHONY: bench-recall fit-recall

bench-recall: ## Measure recall and the index's speed (LOCOMO=FILE BEAM=FILE SCIFACT=DIR)
	go run ./bench/recall measure $(RECALL_DATA)
	go run ./bench/recall signals $(RECALL_DATA)
	go run ./bench/recall weak $(RECALL_DATA)
	go test -count 1 -v ./bench/recall -histories 'testdata/histories/report-*.history'
	go test -run '^$$' -bench . ./retrieval

fit-recall: ## Fit the ranking's weights again (LOCOMO=FILE BEAM=FILE SCIFACT=DIR)
	go run ./bench/recall fit $(RECALL_DATA) --out retrieval
