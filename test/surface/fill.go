package surface

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"gyrus/engine"
	"gyrus/engine/change"
	"gyrus/engine/enginetest"
	"gyrus/engine/files"
	"gyrus/engine/objects"
	"gyrus/gate"
	"gyrus/internal/store"
	"gyrus/internal/text"
	"gyrus/internal/vec"
	"gyrus/retrieval"
	"gyrus/schemas"
)

const (
	fillBatch = 500
	// Memories are dated as if this many had been written each week, up to now.
	weekly = 500
	// embedded is how many sentences get a real vector. Each stored vector is a blend of two of those.
	embedded = 256
)

// filler writes memories past the gate and the embedder, which would take an hour for 100,000.
type filler struct {
	*Installation
	workspace schemas.Workspace
	owner     schemas.Caller
	random    *rand.Rand
	real      [][]float32
}

// Fill gives the first workspace a memory for each sentence, unless it has that many: of each
// hundred, 45 Facts, 42 Moments, 5 Routines, 6 linked notes, a document and an object.
func (i *Installation) Fill(sentences []string) {
	ctx := i.tb.Context()
	if enginetest.Must(i.Engine.DB.CountMemories(ctx))(i.tb) >= len(sentences) {
		return
	}
	f := &filler{Installation: i, owner: enginetest.Must(i.Engine.Owner(ctx))(i.tb).AsPerson(), random: rand.New(rand.NewPCG(1, 2))}
	f.workspace = enginetest.Must(i.Engine.DB.DefaultWorkspace(ctx, f.owner))(i.tb)
	f.real = enginetest.Must(i.Engine.Models.Embed(ctx, sentences[:embedded]))(i.tb)
	inFiles := len(sentences) * 8 / 100
	f.addFiles(sentences[:inFiles])
	at := time.Now().Add(-time.Duration(len(sentences)-inFiles) * (7 * 24 * time.Hour / weekly))
	for batch := range slices.Chunk(sentences[inFiles:], fillBatch) {
		enginetest.Must(0, i.Engine.Update(ctx, f.workspace, engine.Actor{ID: f.owner.ID, Name: "agent"}, func(c *engine.Change) error {
			var last *schemas.Memory
			for n, sentence := range batch {
				at = at.Add(7 * 24 * time.Hour / weekly)
				last = f.add(c, n, sentence, at, last)
			}
			return nil
		}))(i.tb)
	}
	i.exec(`VACUUM ANALYZE`)
}

// add stores a memory with its decision, and relates it to the last. One in fifty waits for approval.
func (f *filler) add(c *engine.Change, n int, sentence string, at time.Time, last *schemas.Memory) *schemas.Memory {
	kind, edge := schemas.Fact, schemas.Edge{Relation: schemas.RelatedTo}
	if n%92 < 42 {
		kind, edge.Relation = schemas.Moment, schemas.Precedes
	} else if n%92 < 47 {
		kind = schemas.Routine
	}
	m := change.NewMemory(f.workspace.ID, c.Actor, kind, text.Shorten(sentence, 60), sentence, at)
	m.Tags, m.Fingerprint, m.LastUsedAt = []string{fmt.Sprint("tag-", n%20)}, int64(vec.Key(sentence)), c.Now
	if n%50 > 0 {
		m.Status = schemas.Active
	}
	if kind.HasClaims() {
		m.Claims = gate.Split(kind, m.Title, m.Body, nil)
	} else if m.Thread = m.ID; last != nil && last.Kind == kind {
		m.Thread, m.Position = last.Thread, last.Position+1
	}
	for i := range m.Claims {
		m.Claims[i].From, m.Claims[i].LearntAt = at, at
	}
	c.Add(f.withVectors(m))
	c.Decide(string(schemas.Create), m.ID, "Nothing like it was stored.")
	if last != nil {
		edge.From, edge.To = last.ID, m.ID
		c.Relate(edge)
	}
	return m
}

func (f *filler) withVectors(m *schemas.Memory) *schemas.Memory {
	m.Vectors, m.VectorModel = schemas.Vectors{}, f.Engine.EmbedderName()
	for _, text := range retrieval.Texts(m) {
		blend, other, share := slices.Clone(f.real[f.random.IntN(embedded)]), f.real[f.random.IntN(embedded)], 0.5+f.random.Float32()
		var squares float64
		for i := range blend {
			blend[i] += share * other[i]
			squares += float64(blend[i] * blend[i])
		}
		vector := vec.Quantize(blend)
		vector.Scale /= float32(math.Sqrt(squares))
		m.Vectors[vec.Key(text)] = vector
	}
	return m
}

// addFiles writes through an engine that has no models, and then adds the vectors.
func (f *filler) addFiles(sentences []string) {
	ctx, db := f.tb.Context(), f.Engine.DB
	e := engine.New(engine.Config{DB: db, Log: f.Engine.Log})
	graph, drafts := objects.New(e), map[*files.Category][]files.Draft{}
	for n, sentence := range sentences {
		draft := files.Draft{Title: fmt.Sprintf("area-%d/topic-%d.md", n%20, n), Body: sentence, Written: time.Now().AddDate(0, -1, -n/40)}
		switch n % 8 {
		case 0:
			enginetest.Must(graph.Create(ctx, f.owner, schemas.CreateObjectArgs{
				Name: fmt.Sprint("service-", n), Type: "service", ObjectFields: schemas.ObjectFields{Description: &sentence},
			}))(f.tb)
		case 7:
			drafts[files.Documents] = append(drafts[files.Documents], draft)
		default:
			draft.Body += fmt.Sprintf(" See [[topic-%d]] and [[topic-1]].", f.random.IntN(len(sentences)))
			drafts[files.Notes] = append(drafts[files.Notes], draft)
		}
	}
	for category, all := range drafts {
		for batch := range slices.Chunk(all, fillBatch) {
			enginetest.Must(e.PutFiles(ctx, f.workspace, engine.ActorOf(f.owner, f.workspace), category, batch, 0))(f.tb)
		}
	}
	writes := store.Writes{Workspace: f.workspace.ID}
	for _, m := range enginetest.Must(db.Unembedded(ctx, f.Engine.EmbedderName(), len(sentences)))(f.tb) {
		writes.SaveMemory(m, f.withVectors(m.Clone()))
	}
	enginetest.Must(0, db.Send(ctx, &writes))(f.tb)
}
