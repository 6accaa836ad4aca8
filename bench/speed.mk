.PHONY: bench-surface bench-input

SURFACE_ONLY ?= .
SURFACE_RUNS ?= 9
SPEED = go test ./cmd/gyrus -run '^$$' -timeout 2h -sentences '$(SENTENCES_FILE)'

bench-surface: ## Time every tool, route, page, worker and command at 1,000 and 100,000 memories (SENTENCES, SURFACE_KEEP, SURFACE_ONLY)
	$(SPEED) -bench 'Surface/$(SURFACE_ONLY)' -benchtime $(SURFACE_RUNS)x -keep '$(abspath $(SURFACE_KEEP))'

bench-input: ## Measure time and memory up to the limits on input (SENTENCES)
	$(SPEED) -bench Input -benchtime 1x
