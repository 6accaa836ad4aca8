package change

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gyrus/gate"
	"gyrus/internal/text"
	"gyrus/schemas"
)

const redacted = "This concerned a memory that has been forgotten."

// Erase forgets a loaded memory, in the transaction. It knows every place that can hold the text:
//
//   - the memory, whose versions, vectors, relations, commitments, links and briefing items Postgres deletes with it;
//   - decisions, which stay without the words, so that what they did to other memories can still be undone;
//   - drafts that repeated it and never became current, and versions of memories that it was once merged into;
//   - the proposals that consolidation drew from it, and the proposals and relationships that are part of a File;
//   - conversations, agents' runs and the answers kept for idempotency keys.
//
// It returns the id of the decision that records it.
func (c *Change) Erase(ctx context.Context, id schemas.ID) (schemas.ID, error) {
	first := len(c.decisions)
	var erased []schemas.ID
	for queue := []schemas.ID{id}; len(queue) > 0; queue = queue[1:] {
		if err := c.Load(ctx, queue[0]); err != nil {
			return id, err
		}
		m := c.Peek(queue[0])
		if m == nil {
			continue
		}
		copies, err := c.eraseCopies(ctx, m)
		if err != nil {
			return id, fmt.Errorf("erasing the copies of a memory: %w", err)
		}
		derived, err := c.derivedFrom(ctx, m)
		if err != nil {
			return id, fmt.Errorf("finding what was derived from a memory: %w", err)
		}
		queue, erased = slices.Concat(queue, copies, derived), append(erased, m.ID)
		c.Decide("forget", m.ID, "Forgotten for good.")
		c.EndDecision()
		c.forgotten = append(c.forgotten, c.stored[m.ID])
		c.stored[m.ID] = nil
		delete(c.edited, m.ID)
		c.order = slices.DeleteFunc(c.order, func(other schemas.ID) bool { return other == m.ID })
	}
	return c.decisions[first].ID, c.DB.EraseQuotes(ctx, c.Workspace.ID, erased, c.Now)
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
type sentences map[string]bool

func (s sentences) has(claim schemas.Claim) bool { return s[gate.Normalize(claim.Text)] }

// eraseCopies takes a memory's words out of decisions and out of the memories that those name. It returns the drafts that have no others.
func (c *Change) eraseCopies(ctx context.Context, m *schemas.Memory) (emptied []schemas.ID, err error) {
	gone, err := c.everySentence(ctx, m)
	if err != nil {
		return nil, err
	}
	decisions, err := c.decisionsNaming(ctx, m.ID)
	if err != nil {
		return nil, err
	}
	named := map[schemas.ID]bool{}
	for _, d := range decisions {
		for _, id := range Touched(d) {
			named[id] = true
		}
		for _, finding := range d.Findings {
			if finding.Finding == schemas.Known {
				named[finding.Match.MemoryID] = true
			}
			if finding.Finding == schemas.Known && finding.Match.MemoryID == m.ID {
				gone[gate.Normalize(finding.Claim)] = true // It may be in other words.
			}
		}
		if redactMemory(d, m.ID) {
			c.amended[d.ID] = d
		}
	}
	delete(named, m.ID)
	var others []schemas.ID
	for id := range named {
		others = append(others, id)
	}
	slices.SortFunc(others, schemas.ID.Compare)
	if err := c.Load(ctx, others...); err != nil {
		return nil, err
	}
	for _, id := range others {
		switch other := c.Peek(id); {
		case other == nil:
		case isMereCopy(other, m, gone):
			emptied = append(emptied, id)
		case len(other.Claims) > 0:
			if err := c.eraseSentences(ctx, other, gone); err != nil {
				return nil, err
			}
		}
	}
	return emptied, nil
}

// everySentence returns the claims of a memory in all its versions.
func (c *Change) everySentence(ctx context.Context, m *schemas.Memory) (sentences, error) {
	all := sentences{}
	versions, err := c.allVersions(ctx, m)
	for _, version := range append(versions, schemas.Version{Claims: m.Claims}) {
		for _, claim := range version.Claims {
			all[gate.Normalize(claim.Text)] = true
		}
	}
	return all, err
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

// isMereCopy reports whether a draft says nothing that a memory did not.
func isMereCopy(draft, m *schemas.Memory, said sentences) bool {
	if len(draft.Claims) == 0 {
		return isDraft(draft) && draft.Fingerprint == m.Fingerprint
	}
	return isDraft(draft) && !slices.ContainsFunc(draft.Claims, func(claim schemas.Claim) bool { return !said.has(claim) })
}

// eraseSentences takes forgotten sentences out of another memory's versions and decisions, and if
// that is a draft, out of its text. A sentence that the memory states in its own right is not forgotten there.
func (c *Change) eraseSentences(ctx context.Context, m *schemas.Memory, forgotten sentences) error {
	own := sentences{}
	for _, claim := range m.Claims {
		own[gate.Normalize(claim.Text)] = !isDraft(m)
	}
	return c.cutSentences(ctx, m, func(words string) bool { return forgotten[gate.Normalize(words)] && !own[gate.Normalize(words)] })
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
		const titleLength = 80
		part.Title = text.Shorten(part.Body, titleLength)
	}
	version.Title, version.Body, version.Claims = part.Title, part.Body, part.Claims
	return version, true
}
