package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gyrus/engine/mirror"
	"gyrus/gate"
	"gyrus/internal/vec"
	"gyrus/retrieval"
	"gyrus/schemas"
)

const (
	// poolSize is how many claims the index proposes for one. If that many say the same under other titles, it is asked for widePoolSize.
	poolSize, widePoolSize = 16, 60
	// A claim is judged against the best of its pool: textsJudged different texts, and at most candidatesMax claims.
	textsJudged, candidatesMax = 5, 9
	// In a large workspace every claim has neighbours that only share its topic. The judge reads a candidate
	// if its score is high, or standOut times as far above scoreMin as that of the one at ordinaryRank.
	scoreMin, scoreHigh, standOut, ordinaryRank = 0.15, 1.3, 1.5, 8
	// routinesJudged is how many Routines with steps like a draft's it is compared with whole.
	routinesJudged = 3
)

type claimQuery struct {
	kind schemas.Kind
	text string
}

// findNearest embeds the drafts' claims, asks the index for their neighbours, and loads those.
func (w *writer) findNearest(ctx context.Context, drafts ...draft) error {
	unasked := map[schemas.Kind][]string{}
	size := poolSize
	for _, d := range drafts {
		w.vectors.reuse(d.Memory)
		for _, claim := range d.claims {
			if _, asked := w.nearest[claimQuery{d.Kind, claim.Text}]; !asked {
				unasked[d.Kind] = append(unasked[d.Kind], claim.Text)
			}
		}
		if d.Status == schemas.Active {
			size = 2 * poolSize // It will find its own claims.
		}
	}
	if len(unasked) == 0 {
		return nil
	}
	if w.locked && w.lastTry {
		return schemas.Errorf(schemas.Conflict, "the memory keeps being changed by others; try again")
	} else if w.locked {
		return errPlanAgain
	}
	if w.exactOnly {
		size = textsJudged
	} else if w.vectors.embed(ctx, slices.Concat(unasked[schemas.Fact], unasked[schemas.Routine])); w.vectors.failed {
		w.exactOnly, w.degraded = true, modelsUnavailable
	} else {
		w.baseline = w.engine.Baseline(ctx)
	}
	for kind, texts := range unasked {
		if err := w.fillPools(ctx, kind, texts, size); err != nil {
			return err
		}
		crowded := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !w.crowded(w.nearest[claimQuery{kind, text}], size) })
		if err := w.fillPools(ctx, kind, crowded, widePoolSize); err != nil {
			return err
		}
	}
	return nil
}

// fillPools gives each claim a pool of its nearest and of those about its entities, and loads them all at once.
func (w *writer) fillPools(ctx context.Context, kind schemas.Kind, texts []string, size int) error {
	if len(texts) == 0 {
		return nil
	}
	queries := make([]retrieval.ClaimQuery, len(texts))
	for i, text := range texts {
		queries[i] = retrieval.ClaimQuery{Text: text, Vector: vec.Of(w.vectors.made, text)}
	}
	watched, partial := mirror.WatchPartial(ctx)
	nearest, err := w.engine.Index.NearestClaims(watched, w.engine.Scope(w.Workspace), kind, queries, size)
	if err != nil {
		return fmt.Errorf("finding the nearest claims: %w", err)
	}
	if partial.Load() {
		w.degraded = cmp.Or(w.degraded, partialWrite)
	}
	wanted, about := memoriesOf(slices.Concat(nearest...)), make([]aboutEntities, len(texts))
	for i, query := range queries {
		// A pool that is not full has every claim that there is.
		if kind == schemas.Fact && !w.exactOnly && len(nearest[i]) >= poolSize {
			if about[i], err = w.askByEntity(ctx, query); err != nil {
				return err
			}
			wanted = append(wanted, about[i].memories...)
		}
	}
	if err := w.Load(ctx, wanted...); err != nil {
		return err
	}
	for i, text := range texts {
		w.nearest[claimQuery{kind, text}] = append(nearest[i], w.claimsAbout(about[i])...)
	}
	return nil
}

// crowded reports whether half of a full pool's nearest are one text, so that it may hide the claim under the draft's own title.
func (w *writer) crowded(pool []schemas.ClaimRef, size int) bool {
	counts := map[string]int{}
	for _, ref := range pool[:min(len(pool), size)] {
		if claim := w.Claim(ref); claim != nil && len(pool) >= size {
			if counts[claim.Text]++; 2*counts[claim.Text] >= size {
				return true
			}
		}
	}
	return false
}

// comparesWith reports whether a draft is compared with a memory. One that is judged
// late meets only what came before it; later memories meet it in their turn.
func (d draft) comparesWith(m *schemas.Memory) bool {
	if m == nil || m.ID == d.ID || m.Kind != d.Kind || m.Status != schemas.Active || d.keep[m.ID] ||
		slices.Contains(d.replaces, schemas.ClaimRef{MemoryID: m.ID}) {
		return false
	}
	return !d.judgedLate() || m.Judged || m.CreatedAt.Before(d.CreatedAt)
}

func (d draft) judgedLate() bool { return d.Status == schemas.Active && d.action == "" }

// caseFor returns a draft's case, with matches that are not judged yet. Earlier are drafts that will be stored before it.
//
// Each claim's pool is what the index proposed and what the index has not seen. The pool is
// ranked by the pair alone, so that the candidates depend neither on batches nor on timing.
func (w *writer) caseFor(ctx context.Context, d draft, earlier []*schemas.Memory) (gate.Case, error) {
	c := gate.Case{Draft: d.Memory, Claims: d.claims, Matches: make([][]gate.Match, len(d.claims)), KeepWhole: d.whole, Released: d.released}
	for _, ref := range d.replaces {
		if ref, current := w.Reworded(ref); current && ref.ClaimID == 0 {
			c.Named = append(c.Named, gate.Whole(w.Peek(ref.MemoryID)))
		} else if current {
			c.Named = append(c.Named, gate.Match{Memory: w.Peek(ref.MemoryID), Claim: *w.Claim(ref)})
		}
	}
	// A draft that has already expired will never be current.
	if len(d.claims) == 0 || d.expiredBy(w.Now) {
		return c, nil
	}
	if err := w.keepImported(ctx, &d); err != nil {
		return c, err
	}
	unseen := slices.Concat(earlier, w.Changed())
	for _, id := range w.recent {
		unseen = append(unseen, w.Peek(id))
	}
	unseen = slices.DeleteFunc(unseen, func(m *schemas.Memory) bool { return !d.comparesWith(m) })
	unseenClaims := w.claimsOf(unseen)
	for i, claim := range d.claims {
		pool := unseenClaims(claim)
		for _, ref := range w.nearest[claimQuery{d.Kind, claim.Text}] {
			if m := w.Peek(ref.MemoryID); d.comparesWith(m) && m.Claim(ref.ClaimID) != nil {
				pool = append(pool, gate.Match{Memory: m, Claim: *m.Claim(ref.ClaimID)})
			}
		}
		c.Matches[i] = w.best(ctx, d, claim, slices.DeleteFunc(pool, func(m gate.Match) bool {
			return m.Claim.Retired() || slices.ContainsFunc(c.Named, func(named gate.Match) bool { return named.Ref() == m.Ref() })
		}))
	}
	if d.Kind != schemas.Routine {
		return c, nil
	}
	titled, err := w.DB.RoutinesTitled(ctx, w.Workspace.ID, d.Title)
	if err != nil {
		return c, fmt.Errorf("finding Routines of the same title: %w", err)
	}
	w.Include(titled...)
	for _, m := range titled {
		unseen = append(unseen, w.Peek(m.ID))
	}
	c.Routines = routinesLike(d, c.Matches, unseen)
	return c, nil
}

// keepImported adds to an imported draft's keep the other imported memories that it might meet: one source does not contradict itself.
func (w *writer) keepImported(ctx context.Context, d *draft) error {
	if d.edited || d.learning != nil && !d.imported {
		return nil
	}
	ids := append(slices.Clone(w.recent), d.ID)
	for _, claim := range d.claims {
		ids = append(ids, memoriesOf(w.nearest[claimQuery{d.Kind, claim.Text}])...)
	}
	if d.Kind == schemas.Routine {
		titled, err := w.DB.RoutinesTitled(ctx, w.Workspace.ID, d.Title)
		if ids = append(ids, schemas.IDsOf(titled)...); err != nil {
			return fmt.Errorf("finding Routines of the same title: %w", err)
		}
	}
	imported, err := w.DB.ImportedAmong(ctx, ids)
	if err != nil {
		return fmt.Errorf("finding what was imported: %w", err)
	}
	if !d.imported && !slices.Contains(imported, d.ID) {
		return nil
	}
	keep := map[schemas.ID]bool{}
	for id := range d.keep {
		keep[id] = true
	}
	for _, id := range imported {
		keep[id] = true
	}
	d.keep = keep
	return nil
}

// claimsOf returns a function that gives the claims of some memories which one must be compared with.
func (w *writer) claimsOf(memories []*schemas.Memory) func(schemas.Claim) []gate.Match {
	// A call that is too large to judge looks only for exact repeats, or it would cost the square of its claims.
	key := func(text string) string {
		if w.degraded == judgedLater {
			return w.comparer.Key(text)
		}
		return ""
	}
	matches := map[string][]gate.Match{}
	for _, m := range memories {
		for _, claim := range m.Claims {
			matches[key(claim.Text)] = append(matches[key(claim.Text)], gate.Match{Memory: m, Claim: claim})
		}
	}
	return func(claim schemas.Claim) []gate.Match { return slices.Clone(matches[key(claim.Text)]) }
}

// best returns the claims of a pool that one is judged against, nearest first.
func (w *writer) best(ctx context.Context, d draft, claim schemas.Claim, pool []gate.Match) (best []gate.Match) {
	const overlapWeight, repeatWeight = 1.5, 2
	w.embedStored(ctx, pool)
	scores := make(map[schemas.ClaimRef]float32, len(pool))
	own, titled, key := vec.Of(w.vectors.made, claim.Text), d.Title+"\n"+claim.Text, w.comparer.Key(claim.Text)
	for i, match := range pool {
		if stored := vec.Of(w.vectors.made, match.Claim.Text); own.Values != nil && stored.Values != nil {
			pool[i].Closeness = (vec.Cosine(own, stored) - w.baseline) / (1 - w.baseline)
		} else {
			pool[i].Closeness = w.overlaps.Of(claim.Text, match.Claim.Text)
		}
		score := pool[i].Closeness + overlapWeight*w.overlaps.Of(titled, match.Memory.Title+"\n"+match.Claim.Text)
		if key == w.comparer.Key(match.Claim.Text) {
			score += repeatWeight
		}
		scores[match.Ref()] = score
	}
	slices.SortFunc(pool, func(a, b gate.Match) int {
		return cmp.Or(cmp.Compare(scores[b.Ref()], scores[a.Ref()]), a.Claim.LearntAt.Compare(b.Claim.LearntAt),
			a.Memory.ID.Compare(b.Memory.ID), a.Claim.ID-b.Claim.ID)
	})
	pool = slices.CompactFunc(pool, func(a, b gate.Match) bool { return a.Ref() == b.Ref() })
	needed := float32(scoreMin)
	if len(pool) >= ordinaryRank {
		needed = min(scoreMin+standOut*max(scores[pool[ordinaryRank-1].Ref()]-scoreMin, 0), scoreHigh)
	}
	// Notes that say the same under different titles have different subjects, so the draft's own title hides the others.
	texts, underOwnTitle := map[string]bool{}, map[string]bool{}
	for _, match := range pool {
		match.Unlikely = scores[match.Ref()] < needed
		words, ownTitle := match.Claim.Text, strings.EqualFold(match.Memory.Title, d.Title)
		if len(best) < candidatesMax && (texts[words] || len(texts) < textsJudged) && (ownTitle || !underOwnTitle[words]) {
			texts[words], underOwnTitle[words], best = true, ownTitle, append(best, match)
		}
	}
	if d.Kind == schemas.Fact {
		return w.withSameEntity(claim, best, pool)
	}
	return best
}

// embedStored makes sure of the stored claims' vectors, which may be missing or another model's.
func (w *writer) embedStored(ctx context.Context, matches []gate.Match) {
	var missing []string
	for _, match := range matches {
		key := vec.Key(match.Claim.Text)
		if match.Memory.VectorModel != w.engine.EmbedderName() {
			missing = append(missing, match.Claim.Text)
		} else if vector, ok := match.Memory.Vectors[key]; ok {
			w.vectors.made[key] = vector
		}
	}
	if !w.locked && !w.exactOnly {
		w.vectors.embed(ctx, missing)
	}
}

// routinesLike returns the Routines that a draft is compared with whole: those of its title, and those with the nearest steps.
func routinesLike(d draft, steps [][]gate.Match, others []*schemas.Memory) (routines []gate.Match) {
	add := func(m *schemas.Memory) {
		if !slices.ContainsFunc(routines, func(r gate.Match) bool { return r.Memory.ID == m.ID }) {
			routines = append(routines, gate.Whole(m))
		}
	}
	for _, m := range others {
		if d.comparesWith(m) && strings.EqualFold(m.Title, d.Title) && (gate.HasSteps(m) || gate.HasSteps(d.Memory)) {
			add(m)
		}
	}
	// A Routine is as near as its steps are in all.
	nearness, limit := map[schemas.ID]float32{}, len(routines)+routinesJudged
	matches := slices.DeleteFunc(slices.Concat(steps...), func(m gate.Match) bool { return m.Unlikely || !gate.HasSteps(m.Memory) || !gate.HasSteps(d.Memory) })
	for _, match := range matches {
		nearness[match.Memory.ID] += match.Closeness
	}
	slices.SortStableFunc(matches, func(a, b gate.Match) int {
		return cmp.Or(cmp.Compare(nearness[b.Memory.ID], nearness[a.Memory.ID]), cmp.Compare(b.Closeness, a.Closeness))
	})
	for _, match := range matches {
		if len(routines) < limit {
			add(match.Memory)
		}
	}
	return routines
}
