package upkeep

import (
	"context"
	"maps"
	"slices"

	"gyrus/internal/digest"
	"gyrus/internal/text"
	"gyrus/retrieval"
	"gyrus/schemas"
)

const (
	// relateDepth is how many memories are taken by words, and how many by meaning, to compare with one.
	relateDepth = 5
	// closenessMin avoids reading memories that the index already shows to be far off.
	closenessMin = 0.3
	termsMax     = 16
	// scanMax is the most entries that the search for one memory's neighbours may go through.
	scanMax = 20_000
	// entailedBy is how far the entailment logit must exceed the others.
	entailedBy = 1.5
)

// neighbours returns, for each note, the active memories that the index finds near it.
func (s *Service) neighbours(ctx context.Context, workspace schemas.Workspace, r reader, notes []*digest.Note, kinds []schemas.Kind, depth int) ([][]*digest.Note, error) {
	var analyzer text.Analyzer
	near := make([][]schemas.ID, len(notes))
	known := map[schemas.ID]*digest.Note{}
	for i, n := range notes {
		query := retrieval.Query{Vector: n.Vector(), Filter: retrieval.Filter{Kinds: kinds}}
		for _, stem := range analyzer.Terms(n.Title + " " + text.Shorten(n.Prose(), 400)) {
			if term := (retrieval.Term{Text: stem}); len(query.Terms) < termsMax && !slices.Contains(query.Terms, term) {
				query.Terms = append(query.Terms, term)
			}
		}
		counts, err := s.engine.Index.Candidates(ctx, s.engine.Scope(workspace), query)
		if err != nil {
			return nil, err
		}
		query.Depth = depth
		pool, err := s.engine.Index.Candidates(ctx, s.engine.Scope(workspace), bounded(query, counts))
		if err != nil {
			return nil, err
		}
		for _, c := range pool.Candidates {
			if c.Memory != n.ID && !slices.Contains(near[i], c.Memory) && (!c.HasCosine || r.Closeness(c.Cosine) >= closenessMin) {
				near[i], known[c.Memory] = append(near[i], c.Memory), nil
			}
		}
	}
	err := s.engine.DB.EachActive(ctx, workspace.ID, slices.Collect(maps.Keys(known)), func(m *schemas.Memory) { known[m.ID] = r.note(m) })
	found := make([][]*digest.Note, len(notes))
	for i, ids := range near {
		for _, id := range ids {
			if known[id] != nil {
				found[i] = append(found[i], known[id])
			}
		}
	}
	return found, err
}

// bounded keeps a query's cost from growing with the workspace, given the index's counts for it. Notes
// are related only if they share words, so a large workspace is searched by the note's rarest words alone.
func bounded(query retrieval.Query, counts retrieval.Pool) retrieval.Query {
	if counts.Entries <= scanMax {
		return query
	}
	query.Vector, query.Terms, query.Depth = schemas.Vector{}, nil, query.Depth+query.Depth/2
	// A word that only the note itself has leads nowhere. Two others are kept however common they are.
	const termsMin = 2
	scanned := 0
	for _, term := range slices.SortedStableFunc(slices.Values(counts.Terms), func(a, b retrieval.TermCount) int { return a.Entries - b.Entries }) {
		if scanned += term.Entries; term.Entries > 1 && (scanned <= scanMax || len(query.Terms) < termsMin) {
			query.Terms = append(query.Terms, retrieval.Term{Text: term.Text})
		}
	}
	return query
}

// relate finds each reading's neighbours, its new relations, and whether it recurs.
func (s *Service) relate(ctx context.Context, workspace schemas.Workspace, readings []*reading) error {
	reader := s.reader(ctx)
	notes := make([]*digest.Note, len(readings))
	for i, r := range readings {
		r.note = reader.note(r.memory)
		notes[i] = r.note
	}
	neighbours, err := s.neighbours(ctx, workspace, reader, notes, nil, relateDepth)
	if err != nil {
		return err
	}
	var from, to []schemas.ID
	related := make([][]*digest.Note, len(readings))
	for i, r := range readings {
		r.neighbours, related[i] = neighbours[i], reader.Related(r.note, neighbours[i])
		r.recurs = reader.Recurrences(r.note, r.neighbours) != nil
		for _, other := range related[i] {
			from, to = append(from, r.note.ID), append(to, other.ID)
		}
	}
	linked, err := s.engine.DB.Linked(ctx, from, to)
	if err != nil {
		return err
	}
	for i, r := range readings {
		for _, other := range related[i] {
			if !slices.Contains(linked, schemas.Edge{From: r.note.ID, To: other.ID}) {
				r.edges = append(r.edges, s.relation(ctx, r.note, other))
				linked = append(linked, schemas.Edge{From: other.ID, To: r.note.ID})
			}
		}
	}
	return nil
}

// relation is "supports" if one note is evidence for the other, and else "related_to".
// The judge sees only pairs that already agree in most of their words.
func (s *Service) relation(ctx context.Context, n, other *digest.Note) schemas.Edge {
	witness, fact := n, other
	if n.Kind == schemas.Fact {
		witness, fact = other, n
	}
	if premise, hypothesis, ok := digest.Evidence(witness, fact); ok && s.engine.Models != nil {
		if readings, err := s.engine.Models.Judge(ctx, [][2]string{{premise, hypothesis}}); err == nil {
			if l := readings[0]; l[1] >= max(l[0], l[2])+entailedBy {
				return schemas.Edge{From: witness.ID, To: fact.ID, Relation: schemas.Supports}
			}
		}
	}
	return schemas.Edge{From: n.ID, To: other.ID, Relation: schemas.RelatedTo}
}
