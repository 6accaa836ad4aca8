// Package multihop_test measures questions that need several memories, through the real binary's tools.
package multihop_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gyrus/schemas"
	. "gyrus/test/gyrustest"
)

var folder = flag.String("multihop", "", "a folder with hotpotqa.json and musique.json, and any further chains")

// set is passages, and questions whose evidence gives their places.
type set struct {
	Passages []struct {
		Title, Text string
		// Replaces has the places of the passages that this one corrects.
		Replaces []int
	}
	Questions []struct {
		Question string
		Evidence []int
	}
}

func BenchmarkAllEvidence(b *testing.B) {
	for _, name := range []string{"hotpotqa", "musique"} {
		b.Run(name, func(b *testing.B) {
			if *folder == "" {
				b.Skip("it needs -multihop")
			}
			// The weights were fitted on the first question, the third, and so on.
			measure(b, filepath.Join(*folder, name+".json"), 8, false, func(i, _ int) string { return []string{"fitted", "not fitted"}[i%2] })
		})
	}
	byHops := func(_, hops int) string { return fmt.Sprint(hops, " hops") }
	own, _ := filepath.Glob("../recall/testdata/chains-report*.json")
	more, _ := filepath.Glob(filepath.Join(*folder, "chains-report*.json"))
	for _, path := range append(own, more...) {
		name := strings.TrimSuffix(filepath.Base(path), ".json")
		b.Run(name, func(b *testing.B) { measure(b, path, 10, false, byHops) })
		b.Run(name+" with replaces", func(b *testing.B) { measure(b, path, 10, true, byHops) })
	}
}

// measure writes each passage as a Fact, and prints how often a packet has all of a question's evidence.
func measure(b *testing.B, path string, limit int, namesReplaced bool, group func(question, hops int) string) {
	var s set
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &s)
	}
	if err != nil {
		b.Fatal(err)
	}
	server := New(b).Start()
	c, workspace := server.Connect(server.Key("--no-rate-limit")), server.Run("workspace", "create", "hops")
	ids := make([]schemas.ID, len(s.Passages))
	var outdated []schemas.ID
	retired, lost, dropped := 0, 0, 0
	for i, p := range s.Passages {
		args, replaced := Fact(workspace, p.Text), []schemas.ID{}
		for _, old := range p.Replaces {
			replaced = append(replaced, ids[old])
		}
		if args["title"] = p.Title; namesReplaced {
			args["replaces"] = replaced
		}
		result := Call[schemas.WriteResult](c, "draft_memory", args)
		ids[i], outdated = result.ID, append(outdated, replaced...)
		if result.Verdict == schemas.Discard {
			dropped++
		}
		for _, id := range result.Superseded {
			if slices.Contains(replaced, id) {
				retired++
			} else {
				lost++
			}
		}
	}
	asked, whole, clean := map[string]int{}, map[string]int{}, 0
	for i, q := range s.Questions {
		found := Call[schemas.Packet](c, "retrieve_memory", Args{"workspace_id": workspace, "intent": "answer", "query": q.Question, "limit": limit}).RetrievedIDs
		name := group(i, len(q.Evidence))
		asked[name]++
		if !slices.ContainsFunc(q.Evidence, func(place int) bool { return !slices.Contains(found, ids[place]) }) {
			whole[name]++
			if !slices.ContainsFunc(found, func(id schemas.ID) bool { return slices.Contains(outdated, id) }) {
				clean++
			}
		}
	}
	b.Logf("all the evidence in %d hits: %v of %v; %d of those with nothing outdated", limit, whole, asked, clean)
	b.Logf("the gate retired %d of %d outdated passages, and claims of %d others; it discarded %d", retired, len(outdated), lost, dropped)
}
