package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gyrus/gate"
	"gyrus/internal/text/names"
	"gyrus/internal/vec"
	"gyrus/retrieval"
	"gyrus/schemas"
)

const (
	// A claim's first entitiesAsked names each add up to perEntity memories to its pool.
	entitiesAsked, perEntity = 2, 5
	// entityCloseness is how close a claim about the same entity must be to be judged besides the nearest.
	entityCloseness = 0.25
	// roleLikeness is the likeness from which two claims very likely say the same kind of thing of an entity.
	roleLikeness = 0.55
)

// entityKeys returns the keys of the first names in a claim that are sure, or that open it.
func entityKeys(claim string) (keys []string) {
	for _, name := range names.In(claim) {
		if (name.Sure || name.Start == 0) && len(keys) < entitiesAsked && !slices.Contains(keys, name.Key) {
			keys = append(keys, name.Key)
		}
	}
	return keys
}

// aboutEntities has the keys of a claim's entities, and the nearest memories that name one.
type aboutEntities struct {
	keys     []string
	memories []schemas.ID
}

// askByEntity finds what is said of a claim's entities. Many claims of the
// same form about others, as in "X works at Solvik", may keep that out of its nearest.
func (w *writer) askByEntity(ctx context.Context, claim retrieval.ClaimQuery) (aboutEntities, error) {
	keys := entityKeys(claim.Text)
	memories, err := retrieval.NearestNaming(ctx, w.engine.Index, w.engine.Scope(w.Workspace), claim, keys, perEntity)
	if err != nil {
		return aboutEntities{}, fmt.Errorf("finding claims about the same entities: %w", err)
	}
	return aboutEntities{keys, memories}, nil
}

// claimsAbout returns the claims that name one of the entities. Their memories must be loaded.
func (w *writer) claimsAbout(about aboutEntities) (refs []schemas.ClaimRef) {
	for _, id := range about.memories {
		if m := w.Peek(id); m != nil {
			for _, claim := range m.Claims {
				if namesAny(claim.Text, about.keys) {
					refs = append(refs, schemas.ClaimRef{MemoryID: id, ClaimID: claim.ID})
				}
			}
		}
	}
	return refs
}

func namesAny(claim string, keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		_, found := names.Locate(claim, key)
		return found
	})
}

// withSameEntity makes sure that a claim is judged against the one of a ranked pool that says the same kind of thing
// of one of its entities. If none surely does, it takes the nearest that names the entity that the claim opens with.
func (w *writer) withSameEntity(claim schemas.Claim, best, pool []gate.Match) []gate.Match {
	keys := entityKeys(claim.Text)
	at := w.sameRole(claim, keys, pool)
	if at < 0 {
		at = slices.IndexFunc(pool, func(m gate.Match) bool { return namesAny(m.Claim.Text, keys[:min(len(keys), 1)]) })
		if at < 0 || pool[at].Closeness < entityCloseness {
			return best
		}
	}
	if chosen := slices.IndexFunc(best, func(m gate.Match) bool { return m.Claim.Text == pool[at].Claim.Text }); chosen >= 0 {
		best[chosen].Unlikely = false
		return best
	}
	return append(best, pool[at])
}

// sameRole returns the place in a pool of the claim whose role for one of some names is most like a claim's, or -1.
func (w *writer) sameRole(claim schemas.Claim, keys []string, pool []gate.Match) int {
	if w.exactOnly || !retrieval.KnowsRoles(w.engine.EmbedderName()) {
		return -1
	}
	roleOf := func(text, key string) (retrieval.Role, bool) {
		role, known := w.roles[[2]string{text, key}]
		if !known {
			if found, named := retrieval.RoleOf(retrieval.ClaimQuery{Text: text, Vector: vec.Of(w.vectors.made, text)}, key); named {
				role = &found
			}
			w.roles[[2]string{text, key}] = role
		}
		return *cmp.Or(role, &retrieval.Role{}), role != nil
	}
	at, highest := -1, float32(roleLikeness)
	for _, key := range keys {
		own, _ := roleOf(claim.Text, key)
		for i, m := range pool {
			if role, found := roleOf(m.Claim.Text, key); found && own.Likeness(&role) > highest {
				at, highest = i, own.Likeness(&role)
			}
		}
		// Many live in Oslo, so the name that a claim opens with goes first.
		if at >= 0 {
			break
		}
	}
	return at
}
