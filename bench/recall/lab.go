package main

import (
	"cmp"
	"context"
	"slices"
	"time"

	"gyrus/internal/text/dates"
	"gyrus/internal/vec"
	"gyrus/retrieval"
	"gyrus/retrieval/memstore"
	"gyrus/retrieval/probe"
	"gyrus/schemas"
)

// lab runs the retrieval package on corpora.
type lab struct {
	retrieval.Searcher
	sources
	models      *cachedModels
	calibration *retrieval.Calibration
	probes      *probe.Set
	store       memstore.Store
	itemIDs     map[schemas.ID]string
}

// trial is a question with the request that asks it.
type trial struct {
	question
	retrieval.Request
}

const labModel = "lab"

func openLab(ctx context.Context, from sources) (*lab, error) {
	l := &lab{sources: from, itemIDs: map[schemas.ID]string{}}
	var err error
	if l.models, err = openCachedModels(ctx, from.Cache, from.Embedder); err != nil {
		return nil, err
	}
	l.Searcher = retrieval.Searcher{
		Index: retrieval.NewLocal(&l.store, 1<<40), Load: l.store.Load, Places: l.store.Places, Weights: new(*retrieval.DefaultWeights()),
	}
	l.KnowsRoles = retrieval.KnowsRoles(l.models.set.EmbedderName())
	l.EmbedPhrase = func(ctx context.Context, phrase string) (schemas.Vector, error) {
		embedding, err := l.models.embedQuery(ctx, phrase)
		return vec.Quantize(embedding), err
	}
	if l.probes, err = probe.For(ctx, l.models.set); err != nil {
		return nil, err
	}
	l.Probes = func(context.Context) probe.Set { return *l.probes }
	l.calibration, err = retrieval.Calibrate(ctx, l.models.set)
	return l, err
}

// load stores each corpus in a workspace of its own, and returns their questions.
func (l *lab) load(ctx context.Context, corpora []corpus) ([]trial, error) {
	var trials []trial
	for _, c := range corpora {
		scope, err := l.put(ctx, c.items)
		if err != nil {
			return nil, err
		}
		asked, err := l.ask(ctx, scope, c.questions)
		if err != nil {
			return nil, err
		}
		trials = append(trials, asked...)
	}
	return trials, l.models.save()
}

func (l *lab) put(ctx context.Context, items []item) (retrieval.Scope, error) {
	workspace := schemas.NewID()
	memories := make([]*schemas.Memory, len(items))
	var texts []string
	for i, it := range items {
		m := memstore.New(workspace, it.kind, it.at, it.body)
		m.ID = cmp.Or(it.memory, m.ID)
		m.Title, m.VectorModel, m.Vectors, m.Judged = it.title, labModel, l.models.Vectors, true
		if it.claims != nil {
			m.Claims = it.claims
			if !slices.ContainsFunc(m.Claims, func(c schemas.Claim) bool { return !c.Retired() }) {
				m.Status, m.EndedAt = schemas.Superseded, m.Claims[0].Until
			}
		}
		if !it.at.IsZero() {
			for _, mention := range dates.Find(it.body, it.at) {
				m.Dates = append(m.Dates, schemas.Period(mention.Period))
			}
		}
		if it.kind == schemas.Moment {
			m.Thread, m.Entities = m.ID, []string{it.speaker}
			if i > 0 && items[i-1].at.Equal(it.at) {
				m.Thread, m.Position = memories[i-1].Thread, memories[i-1].Position+1
			}
		}
		memories[i], l.itemIDs[m.ID], texts = m, it.id, append(texts, retrieval.Texts(m)...)
	}
	err := l.models.embed(ctx, texts)
	l.store.Put(memories...)
	return retrieval.Scope{Workspace: workspace, Stamp: l.store.Stamp(), Model: labModel}, err
}

// ask prepares questions as the engine does.
func (l *lab) ask(ctx context.Context, scope retrieval.Scope, questions []question) ([]trial, error) {
	trials := make([]trial, len(questions))
	for i, q := range questions {
		text, err := retrieval.InFirstPerson(ctx, l.Index, scope, q.text)
		if err != nil {
			return nil, err
		}
		vector, err := l.models.embedQuery(ctx, text)
		if err != nil {
			return nil, err
		}
		trials[i] = trial{q, retrieval.Request{Scope: scope, Query: q.text, Follow: true, Limit: 20, Now: time.Now()}}
		l.calibration.SetVector(&trials[i].Request, vector)
	}
	return trials, nil
}
