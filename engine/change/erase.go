package change

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"gyrus/gate"
	"gyrus/internal/text"
	"gyrus/schemas"
)

const redacted = "This concerned a memory that has been forgotten."

// Erase forgets one or more loaded memories, in the transaction. It knows every place that can hold the text:
//
//   - the memory, whose versions, vectors, relations, commitments, links and briefing items Postgres deletes with it;
//   - decisions, which stay without the words, so that what they did to other memories can still be undone;
//   - drafts that repeated it and never became current, and versions of memories that it was once merged into;
//   - the proposals that consolidation drew from it, and the proposals and relationships that are part of a File;
//   - conversations, agents' runs and the answers kept for idempotency keys.
//
// It returns the id of the decision that records the first.
func (c *Change) Erase(ctx context.Context, ids ...schemas.ID) (decision schemas.ID, _ error) {
	first := len(c.decisions)
	e := erasure{Change: c, said: newSentences(), fingerprints: map[int64]bool{}, named: map[schemas.ID]bool{}}
	// Other memories are looked at once all that goes is known, so that each costs the same however many decisions name it.
	var others []*schemas.Memory
	for len(ids) > 0 {
		if err := e.eraseAll(ctx, ids); err != nil {
			return decision, err
		}
		var err error
		if ids, others, err = e.sortNamed(ctx); err != nil {
			return decision, err
		}
	}
	for _, m := range others {
		if err := e.eraseSentences(ctx, m); err != nil {
			return decision, fmt.Errorf("erasing the copies of a memory: %w", err)
		}
	}
	c.order = slices.DeleteFunc(c.order, func(id schemas.ID) bool { return c.edited[id] == nil })
	if len(c.decisions) > first {
		decision = c.decisions[first].ID
	}
	return decision, c.DB.EraseQuotes(ctx, c.Workspace.ID, e.erased, c.Now)
}

// erasure gathers what one call of Erase has forgotten.
type erasure struct {
	*Change
	erased []schemas.ID
	// said and fingerprints are of the erased memories, and named has the memories that their decisions name.
	said         sentences
	fingerprints map[int64]bool
	named        map[schemas.ID]bool
}

// eraseAll forgets some memories, and what was derived from them.
func (e *erasure) eraseAll(ctx context.Context, ids []schemas.ID) error {
	for queue := slices.Clone(ids); len(queue) > 0; queue = queue[1:] {
		if err := e.Load(ctx, queue[0]); err != nil {
			return err
		}
		m := e.Peek(queue[0])
		if m == nil {
			continue
		}
		if err := e.noteSentences(ctx, m); err != nil {
			return fmt.Errorf("reading a memory's versions: %w", err)
		}
		if err := e.redactDecisions(ctx, m); err != nil {
			return fmt.Errorf("erasing a memory from its decisions: %w", err)
		}
		derived, err := e.derivedFrom(ctx, m)
		if err != nil {
			return fmt.Errorf("finding what was derived from a memory: %w", err)
		}
		queue, e.erased, e.fingerprints[m.Fingerprint] = append(queue, derived...), append(e.erased, m.ID), true
		e.Decide("forget", m.ID, "Forgotten for good.")
		e.EndDecision()
		e.forgotten = append(e.forgotten, e.stored[m.ID])
		e.stored[m.ID] = nil
		delete(e.edited, m.ID)
	}
	return nil
}

// derivedFrom returns the memories that go with one because they may quote it. A proposal that a person has approved is theirs, and stays.
func (c *Change) derivedFrom(ctx context.Context, m *schemas.Memory) (ids []schemas.ID, err error) {
	if m.Kind == schemas.File {
		parts, err := c.DB.Parts(ctx, m.ID)
		for _, part := range parts {
			ids = append(ids, part.ID)
		}
		return ids, err
	}
	if ids, err = c.DB.Proposals(ctx, c.Workspace.ID, []schemas.ID{m.ID}); err != nil {
		return nil, err
	}
	err = c.Load(ctx, ids...)
	return slices.DeleteFunc(ids, func(id schemas.ID) bool { return c.Peek(id) == nil || c.Peek(id).BackedByPerson() }), err
}

// sentences is a set of claims, by gate.Normalize.
type sentences struct {
	members map[string]bool
	// normalized keeps that function's answers, since a memory's versions repeat most of their claims.
	normalized map[string]string
}

func newSentences() sentences {
	return sentences{members: map[string]bool{}, normalized: map[string]string{}}
}

func (s sentences) key(words string) string {
	if _, known := s.normalized[words]; !known {
		s.normalized[words] = gate.Normalize(words)
	}
	return s.normalized[words]
}

// add passes over the empty text, which is what an earlier erasure leaves of a claim.
func (s sentences) add(words string) { s.members[s.key(words)] = words != "" }

func (s sentences) has(words string) bool { return s.members[s.key(words)] }

func (s sentences) hasAll(claims []schemas.Claim) bool {
	return !slices.ContainsFunc(claims, func(claim schemas.Claim) bool { return !s.has(claim.Text) })
}

// noteSentences adds the claims of a memory in all its versions to what was said.
func (e *erasure) noteSentences(ctx context.Context, m *schemas.Memory) error {
	versions, err := e.allVersions(ctx, m)
	for _, version := range append(versions, schemas.Version{Claims: m.Claims}) {
		for _, claim := range version.Claims {
			e.said.add(claim.Text)
		}
	}
	return err
}

// redactDecisions takes a memory's words out of its decisions, and notes the memories that those name.
func (e *erasure) redactDecisions(ctx context.Context, m *schemas.Memory) error {
	decisions, err := e.decisionsNaming(ctx, m.ID)
	for _, d := range decisions {
		for _, id := range Touched(d) {
			e.named[id] = true
		}
		for _, finding := range d.Findings {
			if finding.Finding == schemas.Known {
				e.named[finding.Match.MemoryID] = true
			}
			if finding.Finding == schemas.Known && finding.Match.MemoryID == m.ID {
				e.said.add(finding.Claim) // It may be in other words.
			}
		}
		if redactMemory(d, m.ID) {
			e.amended[d.ID] = d
		}
	}
	return err
}

// sortNamed divides the named memories that are left into drafts that say nothing but what was erased, and others that have claims.
func (e *erasure) sortNamed(ctx context.Context) (copies []schemas.ID, others []*schemas.Memory, _ error) {
	ids := slices.SortedFunc(maps.Keys(e.named), schemas.ID.Compare)
	if err := e.Load(ctx, ids...); err != nil {
		return nil, nil, err
	}
	for _, id := range ids {
		switch m := e.Peek(id); {
		case m == nil:
		case isDraft(m) && e.said.hasAll(m.Claims) && (len(m.Claims) > 0 || e.fingerprints[m.Fingerprint]):
			copies = append(copies, id)
		case len(m.Claims) > 0:
			others = append(others, m)
		}
	}
	return copies, others, nil
}

// allVersions returns the earlier texts of a memory that has claims, oldest first, as the change leaves them.
func (c *Change) allVersions(ctx context.Context, m *schemas.Memory) ([]schemas.Version, error) {
	if !m.Kind.HasClaims() {
		return nil, nil
	}
	unsaved := c.versions[m.ID]
	stored, err := c.DB.Versions(ctx, m.ID, m.Version-len(unsaved), math.MaxInt32)
	slices.Reverse(stored)
	return append(stored, unsaved...), err
}

// decisionsNaming returns a memory's decisions as the change leaves them.
func (c *Change) decisionsNaming(ctx context.Context, id schemas.ID) ([]*schemas.Decision, error) {
	decisions, err := c.DB.DecisionsNaming(ctx, id)
	return c.asAmended(decisions), err
}

// isDraft reports whether a memory is not one in its own right: it waits, was rejected, or was folded into another.
func isDraft(m *schemas.Memory) bool {
	return m.Waits() || m.Status == schemas.Archived && (m.ArchivedFrom == schemas.Pending || m.ArchivedFrom == schemas.Quarantined)
}

// eraseSentences takes forgotten sentences out of another memory's versions and decisions, and if
// that is a draft, out of its text. A sentence that the memory states in its own right is not forgotten there.
func (e *erasure) eraseSentences(ctx context.Context, m *schemas.Memory) error {
	own := newSentences()
	for _, claim := range m.Claims {
		if !isDraft(m) {
			own.add(claim.Text)
		}
	}
	return e.cutSentences(ctx, m, func(words string) bool { return e.said.has(words) && !own.has(words) })
}

// cutSentences takes sentences out of a memory's text, its versions and its decisions.
func (c *Change) cutSentences(ctx context.Context, m *schemas.Memory, gone func(words string) bool) error {
	versions, err := c.allVersions(ctx, m)
	if err != nil {
		return err
	}
	erased := false
	for i, version := range versions {
		if cut, changed := cutOut(version, gone); changed {
			versions[i], erased = cut, true
		}
	}
	if cut, changed := cutOut(schemas.Version{Title: m.Title, Body: m.Body, Claims: m.Claims}, gone); changed {
		m, erased = c.Edit(m.ID), true
		m.Title, m.Body, m.Claims, m.Excerpt, m.Entities = cut.Title, cut.Body, cut.Claims, "", nil
		ReadText(m)
	}
	if !erased {
		return nil
	}
	c.versions[c.Edit(m.ID).ID] = versions
	decisions, err := c.decisionsNaming(ctx, m.ID)
	for _, d := range decisions {
		if redactSentences(d, gone) {
			c.amended[d.ID] = d
		}
	}
	return err
}

// cutOut returns a text without some of its claims, and whether it had any.
func cutOut(version schemas.Version, gone func(words string) bool) (_ schemas.Version, changed bool) {
	kept := slices.DeleteFunc(slices.Clone(version.Claims), func(claim schemas.Claim) bool { return gone(claim.Text) })
	if len(kept) == len(version.Claims) {
		return version, false
	}
	part := Only(&schemas.Memory{Title: version.Title, Body: version.Body, Claims: version.Claims}, kept)
	if len(kept) == 0 || text.RepeatsStart(part.Title, version.Body) {
		part.Title = text.Title(part.Body)
	}
	version.Title, version.Body, version.Claims = part.Title, part.Body, part.Claims
	return version, true
}
