.PHONY: histories

histories: ## Play 10,000 random histories of every action, and undo them
	go test -count 1 -timeout 2h ./test/histories -histories 10000
