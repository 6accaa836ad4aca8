package engine_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	. "gyrus/engine/enginetest"
	"gyrus/schemas"
)

// statements are few, so that random drafts often repeat and contradict each other.
var statements = []string{
	"The API port is 8080.", "The API port is 9090.", "The API port is 7000.",
	"Builds run on Debian 12.", "Builds run on Debian 13.",
	"Invoices are sent every Friday.", "Invoices are sent every Monday.", "The office cat is called Miso.",
}

// history is one random sequence of writes, approvals, pins and reverts.
type history struct {
	*Fixture
	t      *testing.T
	random *rand.Rand
	steps  []string
	// written has the statements of each accepted write, by its decision.
	written   map[schemas.ID][]string
	decisions []schemas.ID
}

func TestAnySequenceKeepsThePromises(t *testing.T) {
	t.Parallel()
	shared := New(t)
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			h := &history{Fixture: shared.Fresh(t, schemas.Autonomous), t: t, random: rand.New(rand.NewPCG(seed, 1)), written: map[schemas.ID][]string{}}
			for range 25 {
				h.step()
			}
		})
	}
}

func (h *history) failf(format string, args ...any) {
	h.t.Helper()
	h.t.Fatalf("%s, after:\n%s", fmt.Sprintf(format, args...), strings.Join(h.steps, "\n"))
}

func (h *history) memories() (all []*schemas.Memory) {
	Must(h.DB.Changes(h.t.Context(), h.Workspace.ID, 0, func(m *schemas.Memory) { all = append(all, m) }))(h.t)
	slices.SortFunc(all, func(a, b *schemas.Memory) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return all
}

// current returns the claims that retrieval shows, or only those that a person stands behind.
func (h *history) current(backedOnly bool) map[schemas.ClaimRef]string {
	claims := map[schemas.ClaimRef]string{}
	for _, m := range h.memories() {
		for _, claim := range m.Claims {
			if m.Status == schemas.Active && !claim.Retired() && (!backedOnly || m.Authority == schemas.High || claim.BackedByPerson) {
				claims[schemas.ClaimRef{MemoryID: m.ID, ClaimID: claim.ID}] = claim.Text
			}
		}
	}
	return claims
}

func (h *history) step() {
	h.Advance(time.Minute)
	caller := h.Agent
	if h.random.IntN(4) == 0 {
		caller = h.Person
	}
	visible, protected := h.current(false), h.current(true)
	decision, undoable := h.act(caller)
	if !caller.Person && !maps.Equal(protected, h.current(true)) {
		h.failf("an agent changed the protected claims from %v to %v", protected, h.current(true))
	}
	if undoable && h.random.IntN(3) == 0 {
		h.steps = append(h.steps, "revert it")
		if err := manage(h.t, h.Fixture, h.Person, "revert", decision); err != nil {
			h.failf("the latest decision cannot be reverted: %v", err)
		}
		if !maps.Equal(visible, h.current(false)) {
			h.failf("the revert left %v, not %v", h.current(false), visible)
		}
	}
	h.checkReachable()
}

// act does one thing. It is undoable if reverting it should give back exactly what was
// visible, which a discard and a quarantine do not: reverting those lets the draft in.
func (h *history) act(caller schemas.Caller) (decision schemas.ID, undoable bool) {
	all := h.memories()
	if len(all) == 0 || h.random.IntN(10) < 6 {
		return h.write(caller)
	}
	action := []string{"approve", "approve", "reject", "pin", "revert", "revert"}[h.random.IntN(6)]
	at := h.random.IntN(len(all))
	id := all[at].ID
	if action == "revert" {
		at = h.random.IntN(len(h.decisions))
		id = h.decisions[at]
	}
	result, err := h.Manage(h.t.Context(), caller, schemas.ManageArgs{ID: id.String(), Action: action})
	h.steps = append(h.steps, fmt.Sprintf("%s: %s number %d: %s %v", caller.Name, action, at, result.Verdict, err))
	if code := schemas.CodeOf(err); code != "" && code != schemas.Conflict && code != schemas.Forbidden {
		h.failf("it failed")
	}
	if result.DecisionID == (schemas.ID{}) {
		return decision, false
	}
	h.decisions = append(h.decisions, result.DecisionID)
	return result.DecisionID, action != "revert" && result.Verdict != schemas.Quarantine && result.Status != schemas.Quarantined
}

func (h *history) write(caller schemas.Caller) (decision schemas.ID, undoable bool) {
	picked := []string{statements[h.random.IntN(len(statements))]}
	if second := statements[h.random.IntN(len(statements))]; h.random.IntN(2) == 0 && second[:10] != picked[0][:10] {
		picked = append(picked, second)
	}
	learning := Learning(schemas.Fact, strings.Join(picked, " "))
	if h.random.IntN(4) == 0 {
		learning.Confidence = new(0.5)
	}
	if h.random.IntN(4) == 0 {
		learning.OccurredAt = h.Now().Add(-time.Duration(h.random.IntN(30)) * time.Minute).Format(time.RFC3339)
	}
	result := h.Write(caller, learning)
	h.steps = append(h.steps, fmt.Sprintf("%s: %q at %v %s: %s, %s", caller.Name, learning.Body, *learning.Confidence, learning.OccurredAt, result.Verdict, result.Status))
	h.written[result.DecisionID], h.decisions = picked, append(h.decisions, result.DecisionID)
	return result.DecisionID, result.Status != schemas.Pending && (result.Verdict == schemas.Create || result.Verdict == schemas.Merge)
}

// checkReachable checks that every statement ever written is a claim of some memory, and that search finds the current ones.
func (h *history) checkReachable() {
	stored := map[string]bool{}
	for _, m := range h.memories() {
		for _, claim := range m.Claims {
			stored[claim.Text] = true
		}
	}
	for _, picked := range h.written {
		for _, statement := range picked {
			if !stored[statement] {
				h.failf("%q is in no memory", statement)
			}
		}
	}
	if h.random.IntN(5) > 0 {
		return
	}
	for ref, text := range h.current(false) {
		shows := func(hit schemas.SearchHit) bool {
			return hit.ID == ref.MemoryID && strings.Contains(hit.Title+hit.Snippet, text)
		}
		if !slices.ContainsFunc(h.Hits(schemas.SearchArgs{Query: text, Limit: new(50)}), shows) {
			h.failf("the current claim %q is not found", text)
		}
	}
}
