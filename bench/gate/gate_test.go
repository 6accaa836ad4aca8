// Package gate_test measures the write gate of the real binary through draft_memory.
package gate_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"testing"

	"gyrus/schemas"
	"gyrus/test/gyrustest"
)

var each = flag.Bool("each", false, "print the single outcomes, to read the errors")

// installation is a running server and a client of it.
type installation struct {
	testing.TB
	server *gyrustest.Server
	key    string
	client *gyrustest.Client
}

func start(tb testing.TB) installation {
	server := gyrustest.New(tb).Start()
	key := server.Key("--no-rate-limit")
	return installation{tb, server, key, server.Connect(key)}
}

type workspace struct {
	installation
	id string
}

func (i installation) workspace(name string) workspace {
	return workspace{i, i.server.Run("workspace", "create", name)}
}

// write drafts a Fact that is titled by its first words.
func (w workspace) write(body string) schemas.WriteResult {
	return gyrustest.Call[schemas.WriteResult](w.client, "draft_memory", gyrustest.Fact(w.id, body))
}

func (w workspace) writeTitled(kind schemas.Kind, title, body string) schemas.WriteResult {
	args := gyrustest.Fact(w.id, body)
	args["kind"], args["title"] = kind, title
	return gyrustest.Call[schemas.WriteResult](w.client, "draft_memory", args)
}

func (w workspace) read(id schemas.ID) schemas.MemoryDetail {
	return gyrustest.Call[schemas.MemoryDetail](w.client, "get_memory", gyrustest.Args{"id": id})
}

func (w workspace) lastDecision() schemas.DecisionEntry {
	answer := w.server.Send(w.key, "GET", "/api/v1/workspaces/"+w.id+"/decisions?limit=1", "")
	return gyrustest.Decode[schemas.DecisionPage](w.TB, answer).Decisions[0]
}

// show prints one outcome, if -each asks for that.
func show(outcome, stored, incoming string) {
	if *each {
		fmt.Printf("%s\t%q\t%q\n", outcome, stored, incoming)
	}
}

func percent(some, all int) string {
	if all == 0 {
		return "not measured"
	}
	return fmt.Sprintf("%.1f%% (%d/%d)", 100*float64(some)/float64(all), some, all)
}

func readJSONLines[T any](tb testing.TB, path string) (values []T) {
	file, err := os.Open(path)
	if err != nil {
		tb.Fatal(err)
	}
	defer file.Close()
	for lines := json.NewDecoder(file); lines.More(); {
		var value T
		if err := lines.Decode(&value); err != nil {
			tb.Fatalf("reading %s: %v", path, err)
		}
		values = append(values, value)
	}
	return values
}
