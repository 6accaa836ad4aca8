.PHONY: bench-gate train-judge

GATE_PAIRS ?= bench/gate/agent-claims.jsonl
GATE_ONLY ?= .
PYTHON ?= python3

bench-gate: ## Measure the gate through draft_memory (GATE_SOURCES, GATE_EDITS, GATE_PAWS, GATE_OTHERS)
	go test ./bench/gate -run '^$$' -bench '$(GATE_ONLY)' -benchtime 1x -timeout 2h -args -pairs '$(abspath $(GATE_PAIRS))' \
		-sources '$(abspath $(GATE_SOURCES))' -edits '$(abspath $(GATE_EDITS))' -paws '$(abspath $(GATE_PAWS))' -others '$(abspath $(GATE_OTHERS))' $(GATE_FLAGS)

train-judge: ## Train the judges' adapters; see train/README.md (GATE_SOURCES, GATE_PAWS)
	mkdir -p bin
	go run ./train/pairs -sources '$(GATE_SOURCES)' -paws '$(GATE_PAWS)' > bin/pairs.jsonl
	$(PYTHON) train/train.py bin/pairs.jsonl internal/models/judge.safetensors
	go run ./train/pairs -sources '$(GATE_SOURCES)' -paws '$(GATE_PAWS)' -epochs 1 -exits > bin/pairs.jsonl
	$(PYTHON) train/exits.py bin/pairs.jsonl internal/models/judge.safetensors
	go run ./train/pairs -sources '$(GATE_SOURCES)' -paws '$(GATE_PAWS)' -epochs 1 -easy 40 > bin/pairs.jsonl
	$(PYTHON) train/train.py bin/pairs.jsonl internal/models/second_judge.safetensors --second --batch 16 --rate 4e-4
	$(PYTHON) internal/models/testdata/judge.py
