package main

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"gyrus/engine"
	"gyrus/engine/change"
	"gyrus/engine/enginetest"
	"gyrus/gate"
	"gyrus/schemas"
)

// task is done well if one of Want comes first, and Also is in the first four.
// Avoid is the memory that is doubtful, or that proved misleading.
type task struct {
	schemas.RetrieveArgs
	Shows, Also, Avoid string
	Want               []string
}

type taskBench struct {
	*enginetest.Fixture
	*testing.T
	ids map[string]schemas.ID
}

// TestTasks shows that each argument of retrieve_memory improves the packet. Run it with -v for the figures.
func TestTasks(t *testing.T) {
	b := taskBench{enginetest.New(t), t, map[string]schemas.ID{}}
	tasks := b.load()
	compare := func(shows string, without, with func(task) bool, between func(task)) {
		some := slices.DeleteFunc(slices.Clone(tasks), func(one task) bool { return one.Shows != shows })
		before := len(slices.DeleteFunc(slices.Clone(some), func(one task) bool { return !without(one) }))
		for i := 0; between != nil && i < len(some); i += 2 {
			between(some[i])
		}
		missed := slices.DeleteFunc(slices.Clone(some), with)
		after := len(some) - len(missed)
		t.Logf("%-12s %2d tasks: %2d done well without, %2d with", shows, len(some), before, after)
		for _, one := range missed {
			t.Logf("    missed: %s %q %q", one.Intent, one.Query, one.Constraints)
		}
		if after <= before || 4*after < 3*len(some) {
			t.Errorf("%s does not help enough", shows)
		}
	}
	asGiven := func(one task) bool { return b.ranksFirst(one, b.retrieve(one)) }

	compare("intent", func(one task) bool {
		var ids []schemas.ID
		for _, hit := range b.Hits(schemas.SearchArgs{Query: one.Query}) {
			ids = append(ids, hit.ID)
		}
		return b.ranksFirst(one, ids)
	}, asGiven, nil)
	compare("constraints", func(one task) bool {
		one.Constraints = nil
		return asGiven(one)
	}, asGiven, nil)
	atRisk := func(level string) func(task) bool {
		return func(one task) bool {
			one.RiskLevel = level
			ids := b.retrieve(one)
			return b.ranksFirst(one, ids) && !slices.Contains(ids, b.ids[one.Avoid])
		}
	}
	compare("risk_level", atRisk("low"), atRisk("high"), nil)
	// These tasks come in pairs, and a pair's outcome is recorded once.
	compare("outcomes", asGiven, asGiven, func(one task) {
		enginetest.Must(b.RecordOutcome(t.Context(), b.Agent, schemas.OutcomeArgs{Outcome: "success", Items: []schemas.Assessment{
			{MemoryID: b.ids[one.Want[0]].String(), Assessment: "helpful"}, {MemoryID: b.ids[one.Avoid].String(), Assessment: "misleading"},
		}}))(t)
	})
}

// load stores the memories as they are, past the gate, and returns the tasks.
func (b taskBench) load() []task {
	var set struct {
		Memories []struct {
			ID, Title, Body string
			Kind            schemas.Kind
			Confidence      float64
		}
		Tasks []task
	}
	if err := json.Unmarshal(enginetest.Must(os.ReadFile("testdata/tasks.json"))(b.T), &set); err != nil {
		b.Fatal(err)
	}
	err := b.Update(b.T.Context(), b.Workspace, engine.Worker("bench"), func(c *engine.Change) error {
		for _, given := range set.Memories {
			m := change.NewMemory(b.Workspace.ID, c.Actor, given.Kind, given.Title, given.Body, c.Now)
			m.Status, m.Confidence, b.ids[given.ID] = schemas.Active, given.Confidence, m.ID
			if m.Kind.HasClaims() {
				m.Claims = gate.Split(m.Kind, m.Title, m.Body, nil)
			}
			c.Add(m)
		}
		return nil
	})
	// So many memories at once get their vectors in the background.
	for more := true; more && err == nil; {
		more, err = b.Backfill(b.T.Context())
	}
	return enginetest.Must(set.Tasks, err)(b.T)
}

func (b taskBench) retrieve(one task) []schemas.ID {
	return enginetest.Must(b.Retrieve(b.T.Context(), b.Agent, one.RetrieveArgs))(b.T).RetrievedIDs
}

func (b taskBench) ranksFirst(one task, ids []schemas.ID) bool {
	return len(ids) > 0 && slices.ContainsFunc(one.Want, func(name string) bool { return b.ids[name] == ids[0] }) &&
		(one.Also == "" || slices.Contains(ids[:min(len(ids), 4)], b.ids[one.Also]))
}
