package engine

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"gyrus/internal/models"
	"gyrus/internal/store"
	"gyrus/internal/vec"
	"gyrus/retrieval"
	"gyrus/schemas"
)

// modelGrace is how long after start-up a command waits for the models rather
// than go without: enough to load them from disk, not to download them.
const modelGrace = 5 * time.Second

func (e *Engine) awaitModels(ctx context.Context) error {
	if e.Models == nil {
		return models.ErrUnavailable
	}
	if left := modelGrace - time.Since(e.started); left > 0 {
		select {
		case <-e.Models.Settled():
		case <-time.After(left):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// EmbedderName is the VectorModel of the vectors that this engine makes and compares.
func (e *Engine) EmbedderName() string {
	if e.Models == nil {
		return ""
	}
	return e.Models.EmbedderName()
}

// EmbedderNamed reports whether EmbedderName is final. It may not be until the embedder is downloaded.
func (e *Engine) EmbedderNamed() bool { return e.Models != nil && e.Models.EmbedderNamed() }

// How many bytes of text a caller waits to have embedded. The backfill job does the rest.
const (
	// embeddedAtOnce is for a write that the gate judges, which needs the vectors.
	embeddedAtOnce = 64 << 10
	// embeddedOfMoment is the most of that for one new Moment, whose vectors the gate does not need.
	embeddedOfMoment = 16 << 10
	// embeddedForUpdate is for any other change, such as to a File, and embeddedForAppend for one at a File's end.
	embeddedForUpdate, embeddedForAppend = 6 << 10, 512
	unlimited                            = math.MaxInt
)

// embedder makes one command's vectors, each only once. After a failure it
// makes no more: the command goes on without, and the backfill job catches up.
type embedder struct {
	engine *Engine
	made   schemas.Vectors
	// budget is how many bytes embedMemories may still embed, and momentMax how many of one Moment.
	budget, momentMax int
	// allowance also counts what the judge reads.
	allowance allowance
	failed    bool
	// refused, unless nil, gathers the texts that a working embedder will not take. They go without a vector.
	refused map[string]bool
}

func (e *Engine) newEmbedder(budget int) *embedder {
	return &embedder{engine: e, made: schemas.Vectors{}, budget: budget, momentMax: unlimited, allowance: unlimited}
}

// reuse takes the vectors that a memory already has.
func (b *embedder) reuse(m *schemas.Memory) {
	if b.engine.Models != nil && b.engine.Models.Comparable(m.VectorModel) {
		maps.Copy(b.made, m.Vectors)
	}
}

// missing returns those of some texts that still need a vector, each once.
func (b *embedder) missing(texts []string) (missing []string) {
	listed := map[string]bool{}
	for _, text := range texts {
		if vec.Of(b.made, text).Values == nil && !b.refused[text] && !listed[text] {
			missing, listed[text] = append(missing, text), true
		}
	}
	return missing
}

// embed adds the texts' vectors to made.
func (b *embedder) embed(ctx context.Context, texts []string) {
	if texts = b.missing(texts); len(texts) == 0 || b.failed {
		return
	}
	var embeddings [][]float32
	err := b.engine.awaitModels(ctx)
	if err == nil {
		embeddings, err = b.engine.Models.Embed(ctx, texts)
	}
	for i, embedding := range embeddings {
		b.made[vec.Key(texts[i])] = vec.Quantize(embedding)
	}
	switch {
	case err == nil:
	case b.refused == nil || !b.engine.EmbedderWorks(ctx):
		b.failed = true
		b.engine.noteModelFailure(ctx, err)
	case len(texts) > 1:
		b.embed(ctx, texts[:len(texts)/2])
		b.embed(ctx, texts[len(texts)/2:])
	default:
		// The first failure may have been an outage that has just ended.
		if embeddings, err = b.engine.Models.Embed(ctx, texts); err == nil {
			b.made[vec.Key(texts[0])] = vec.Quantize(embeddings[0])
			return
		}
		b.refused[texts[0]] = true
		b.engine.Log.WarnContext(ctx, "the embedder refuses a text, which is found by its words only", "error", err)
	}
}

// probe sets failed if no text can be embedded now.
func (b *embedder) probe(ctx context.Context) { b.embed(ctx, retrieval.Unrelated[:1]) }

// EmbedderWorks reports whether a text can be embedded now.
func (e *Engine) EmbedderWorks(ctx context.Context) bool {
	if e.awaitModels(ctx) != nil {
		return false
	}
	_, err := e.Models.Embed(ctx, retrieval.Unrelated[:1])
	return err == nil
}

// embedMemories makes the vectors of the memories' present texts, but for those that the budget does not cover.
func (b *embedder) embedMemories(ctx context.Context, memories []*schemas.Memory) {
	all := make([]lack, len(memories))
	for i, m := range memories {
		b.reuse(m)
		all[i] = lack{m, retrieval.Texts(m)}
	}
	b.embedLacking(ctx, all)
}

// lack is a memory with those of its texts that may have no vector.
type lack struct {
	memory *schemas.Memory
	texts  []string
}

// embedLacking makes the vectors that the budget covers, and returns the memories that they are for.
func (b *embedder) embedLacking(ctx context.Context, lacks []lack) (covered []*schemas.Memory) {
	var all []string
	for _, l := range lacks {
		missing, size := b.missing(l.texts), 0
		for _, text := range missing {
			size += len(text)
		}
		if size <= b.budget && (l.memory.Kind != schemas.Moment || size <= b.momentMax) && b.allowance.take(tokensOf(missing)) {
			all, covered, b.budget = append(all, missing...), append(covered, l.memory), b.budget-size
		}
	}
	b.embed(ctx, all)
	return covered
}

// attach gives each memory the vectors of its present text. It calls no model, and returns the memories of which one is missing.
// Those get none, but for a File, which keeps the rest so that a change to one passage leaves the others as they were.
func (b *embedder) attach(memories []*schemas.Memory) (unembedded []lack) {
	for _, m := range memories {
		b.reuse(m)
		vectors, lacking := schemas.Vectors{}, []string(nil)
		for _, text := range retrieval.Texts(m) {
			if key := vec.Key(text); b.made[key].Values != nil {
				vectors[key] = b.made[key]
			} else if !b.refused[text] {
				lacking = append(lacking, text)
			}
		}
		lacks := len(lacking) > 0
		m.Vectors, m.VectorModel, m.LacksVectors = vectors, b.engine.EmbedderName(), lacks
		if lacks {
			unembedded = append(unembedded, lack{m, lacking})
		}
		if lacks && (m.Kind != schemas.File || len(vectors) == 0) {
			m.Vectors, m.VectorModel, m.LacksVectors = nil, "", false
		}
	}
	return unembedded
}

// saveVectors stores the vectors that were made for some of a workspace's memories. One that has changed meanwhile gets those that still fit.
func (e *Engine) saveVectors(ctx context.Context, workspace schemas.ID, vectors *embedder, memories []*schemas.Memory) error {
	lacking := vectors.attach(memories)
	complete := slices.DeleteFunc(slices.Clone(memories), func(m *schemas.Memory) bool {
		return slices.ContainsFunc(lacking, func(l lack) bool { return l.memory == m })
	})
	if len(complete) == 0 {
		return nil
	}
	return e.withLock(ctx, workspace, func(q store.Queries, stamp int64) error {
		current, err := q.Memories(ctx, workspace, schemas.IDsOf(complete))
		if err != nil {
			return err
		}
		vectors.attach(current)
		writes := store.Writes{Workspace: workspace}
		for _, m := range current {
			writes.SaveVectors(m, stamp)
		}
		return q.Send(ctx, &writes)
	})
}

func (e *Engine) noteModelFailure(ctx context.Context, err error) {
	if !errors.Is(err, models.ErrUnavailable) && ctx.Err() == nil {
		e.Log.WarnContext(ctx, "a model failed", "error", err)
	}
}

// Baseline is the embedder's mean cosine between unrelated stored sentences, by
// which thresholds hold across embedders. It is 0 while there is no embedder.
func (e *Engine) Baseline(ctx context.Context) float32 {
	if known := e.baseline.Load(); known != nil {
		return *known
	}
	// The first callers may each work it out, so that none waits for another's call of the embedder.
	b := e.newEmbedder(unlimited)
	if b.embed(ctx, retrieval.Unrelated); b.failed {
		return 0
	}
	baseline := retrieval.Baseline(b.made, b.made)
	e.baseline.Store(&baseline)
	return baseline
}
