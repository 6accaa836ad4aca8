package histories_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"gyrus/internal/wording"
	"gyrus/schemas"
)

// model is what a history knows, by which it checks the engine.
type model struct {
	now state
	// seen has the state that each set of standing decisions gave.
	seen map[string]state
	// helped are the memories that were reported as helpful, which raises confidence in no decision.
	helped map[schemas.ID]bool
	// keptBoth has the decisions by which a person let two contradicting sentences stand.
	keptBoth map[[2]string][]schemas.ID
	// keepingBoth is set if that is what the step that is about to be observed asked for.
	keepingBoth bool

	secretsTold int
	// everHeld has the secrets that each memory has had in its text.
	everHeld map[schemas.ID]map[string]bool
}

func newModel() model {
	return model{
		seen: map[string]state{}, helped: map[schemas.ID]bool{}, keptBoth: map[[2]string][]schemas.ID{},
		everHeld: map[schemas.ID]map[string]bool{},
	}
}

// observe reads the state after a step, and checks what must always hold.
func (h *history) observe() {
	before := h.now
	h.now = h.read()
	var decided []string
	for i, d := range h.now.decisions[len(before.decisions):] {
		h.names[d.ID] = fmt.Sprint("D", len(before.decisions)+i+1)
		decided = append(decided, d.ID.String()+" "+d.Action)
	}
	if len(decided) > 0 {
		h.logf("      (%s)", strings.Join(decided, ", "))
	}
	for _, m := range h.now.memories {
		if h.everHeld[m.ID] == nil {
			h.everHeld[m.ID] = map[string]bool{}
			h.names[m.ID] = fmt.Sprint("M", len(h.everHeld))
		}
		for _, secret := range secrets {
			if holds(m, secret) {
				h.everHeld[m.ID][secret] = true
			}
		}
	}
	h.checkUndo()
	h.checkContradictions()
	h.keepingBoth = false
}

// checkUndo checks that the same standing decisions give the same state, however they came to be the ones that stand.
// So a revert of the newest gives the state before it, and reverts in any order end where the first decision began.
func (h *history) checkUndo() {
	key := h.keyOf(h.now.standing())
	if earlier, seen := h.seen[key]; seen {
		if difference := earlier.differenceFrom(h.now, slices.Collect(maps.Keys(h.helped))...); difference != "" {
			h.failf("the decisions %v stand again, and the state is another: %s", h.now.standing(), difference)
		}
	}
	h.seen[key] = h.now
}

// keyOf names the state in which some decisions stand, after those that last.
func (h *history) keyOf(standing []schemas.ID) string {
	lasting := slices.DeleteFunc(slices.Clone(h.now.decisions), func(d decision) bool { return !d.Lasts })
	return fmt.Sprint(standing, len(lasting))
}

// checkRefusal checks that a person's revert was refused for a listed decision that can be reverted, and returns that.
// There is no excuse for refusing the newest, if the workspace has been in the state before it.
func (h *history) checkRefusal(refused schemas.ID, refusal error) (named schemas.ID) {
	standing := h.now.standing()
	if _, seen := h.seen[h.keyOf(standing[:len(standing)-1])]; seen && standing[len(standing)-1] == refused {
		h.failf("the newest decision cannot be reverted")
	}
	page, err := h.review.Decisions(h.t.Context(), h.Person, schemas.DecisionsArgs{PagingArgs: schemas.PagingArgs{WorkspaceID: h.workspaceID(), Limit: 100}})
	h.must(err)
	for _, d := range page.Decisions {
		if d.ID != refused && d.CanUndo && strings.Contains(refusal.Error(), d.ID.String()) {
			return d.ID
		}
	}
	h.failf("the refusal names no listed decision that can be reverted")
	return named
}

// checkContradictions checks that two values of one subject are both current only while a conflict
// between them is open, or if a person chose to keep both. An imported line has its folder in its title, so
// whether it is about the same thing as another is the judge's to say, and it never contradicts its own file.
func (h *history) checkContradictions() {
	current := h.now.current()
	for a, one := range current {
		for b, other := range current {
			if one >= other || !slices.ContainsFunc(subjects, func(s []string) bool { return slices.Contains(s, one) && slices.Contains(s, other) }) {
				continue
			}
			pair := [2]string{one, other}
			open := slices.ContainsFunc(h.now.edges, func(e schemas.Edge) bool {
				return e.Open && (e.From == a.MemoryID && e.To == b.MemoryID || e.From == b.MemoryID && e.To == a.MemoryID)
			})
			switch standing := h.now.standing(); {
			case open:
			case h.keepingBoth:
				h.keptBoth[pair] = append(h.keptBoth[pair], standing[len(standing)-1])
			case h.now.memory(a.MemoryID).Title != title, h.now.memory(b.MemoryID).Title != title:
			case slices.ContainsFunc(h.keptBoth[pair], func(id schemas.ID) bool { return h.now.decision(id).Stands }):
			default:
				h.failf("%s %q and %s %q are both current, and no conflict is open", a, one, b, other)
			}
		}
	}
}

// checkAuthority checks that an agent's step ended no claim that a person stood behind.
func (h *history) checkAuthority(before state) {
	current := h.now.current()
	for ref, text := range before.current() {
		m := before.memory(ref.MemoryID)
		expired := !m.ExpiresAt.IsZero() && !m.ExpiresAt.After(h.Now())
		if (m.Authority == schemas.High || m.Claim(ref.ClaimID).BackedByPerson) && current[ref] != text && !expired {
			h.failf("an agent ended %s %q, which a person stands behind", ref, text)
		}
	}
}

// checkSearch checks that a search finds the memories that now state a subject, and shows nothing else of it.
func (h *history) checkSearch() {
	sentence := pick(h.random, slices.Concat(subjects...))
	found, err := h.Search(h.t.Context(), h.Person, schemas.SearchArgs{WorkspaceID: h.workspaceID(), Query: sentence, Limit: new(50)})
	h.must(err)
	for _, m := range h.now.memories {
		_, body := wording.TextAt(m, time.Time{})
		states := m.Status == schemas.Active && strings.Contains(body, sentence)
		at := slices.IndexFunc(found.Results, func(hit schemas.SearchHit) bool { return hit.ID == m.ID })
		if states && at < 0 || at >= 0 && (m.Status != schemas.Active || !states && strings.Contains(found.Results[at].Snippet, sentence)) {
			h.failf("%s is %s and says %q, and a search for %q gives %+v", m.ID, m.Status, body, sentence, found.Results)
		}
	}
}

func holds(m *schemas.Memory, sentence string) bool {
	return strings.Contains(m.Body, sentence) || slices.ContainsFunc(m.Claims, func(c schemas.Claim) bool { return strings.Contains(c.Text, sentence) })
}

// checkForgotten checks that the secrets of a memory that was just forgotten are nowhere. One
// may stay in a memory that it went on to: one that has been current, or any if it had left this one.
func (h *history) checkForgotten(forgotten *schemas.Memory) {
	var gone []string
	for secret := range h.everHeld[forgotten.ID] {
		if !slices.ContainsFunc(h.now.memories, func(m *schemas.Memory) bool {
			wasCurrent := m.Status == schemas.Active || !m.EndedAt.IsZero()
			return wasCurrent && holds(m, secret) || h.everHeld[m.ID][secret] && (m.Kind == schemas.File && wasCurrent || !holds(forgotten, secret))
		}) {
			gone = append(gone, secret)
		}
	}
	h.checkNoTableHolds(gone...)
}

func (h *history) checkNoTableHolds(texts ...string) {
	if len(texts) == 0 {
		return
	}
	// One look for all of them is quicker, and there is seldom one.
	var found bool
	h.must(h.DB.QueryRow(h.t.Context(), `SELECT bool_or(rows::text ILIKE ANY (SELECT '%' || rtrim(text, '.') || '%' FROM unnest($1::text[]) text))
		FROM pg_tables, query_to_xml(format('SELECT t::text FROM %I.%I t', schemaname, tablename), false, false, '') rows
		WHERE schemaname = current_schema()`, texts).Scan(&found))
	for i := 0; found && i < len(texts); i++ {
		if tables := h.TablesHolding(strings.TrimSuffix(texts[i], ".")); len(tables) > 0 {
			h.failf("%q is still in %v", texts[i], tables)
		}
	}
}
