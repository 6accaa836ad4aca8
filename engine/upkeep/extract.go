package upkeep

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"gyrus/engine"
	"gyrus/graph"
	"gyrus/internal/digest"
	"gyrus/internal/extract"
	"gyrus/internal/store"
	"gyrus/internal/vec"
	"gyrus/internal/wording"
	"gyrus/schemas"
)

const (
	// A batch has at most this many memories, and ends with the one that brings it over batchBytes.
	batchByRule = 32
	batchByLLM  = 8
	batchBytes  = 100_000
	// readBytesMax is how much of one memory is read.
	readBytesMax = 200_000
	// commitmentsWatched is how many of the newest open commitments a memory can close.
	commitmentsWatched = 200
)

var extractor = engine.Worker("extraction")

// reading is what extraction made of one memory.
type reading struct {
	memory *schemas.Memory
	note   *digest.Note
	text   extract.Text
	// before is the record of the last extraction, if there was one.
	before store.Extraction

	entities []string
	// relations are an LLM's names for the edges of claims, by the claims' ids.
	relations   map[int]string
	domain      string
	commitments []store.Commitment
	neighbours  []*digest.Note
	edges       []schemas.Edge
	recurs      bool
}

// Extract reads one batch of a workspace's changed memories, and reports whether to
// call again. It gives way to writers: while they are busy it does nothing.
func (s *Service) Extract(ctx context.Context, id schemas.ID) (more bool, err error) {
	workspace, u, err := s.progress(ctx, id)
	if err != nil || !u.Behind || !settled(u, s.engine.Now()) {
		return false, err
	}
	return s.extract(ctx, workspace, u.Cursor)
}

func (s *Service) extract(ctx context.Context, workspace schemas.Workspace, cursor store.Cursor) (more bool, err error) {
	size := batchByRule
	if s.llmReady() {
		size = batchByLLM
	}
	changed, err := s.engine.DB.MemoriesAfter(ctx, workspace.ID, cursor, size)
	if err != nil {
		return false, err
	}
	// A read of the graph would catch up by itself. Doing it here means that the read need not wait.
	behind, err := graph.Postgres{DB: s.engine.DB}.Advance(ctx, engine.GraphScope(workspace))
	if err != nil || behind && len(changed) == 0 {
		return behind, err
	}
	if len(changed) == 0 {
		// The counter was read first, so no memory up to it was missed.
		return false, s.engine.DB.AdvanceCursor(ctx, workspace.ID, store.EndOf(workspace.Stamp))
	}
	records, err := s.engine.DB.Extractions(ctx, schemas.IDsOf(changed))
	if err != nil {
		return false, err
	}
	var readings []*reading
	bytes := 0
	for _, m := range changed {
		cursor = store.Cursor{Stamp: m.Stamp, After: m.ID}
		if m.Status == schemas.Active && !m.IsPicture() && records[m.ID].TextKey != textKey(m) {
			readings, bytes = append(readings, read(m, records[m.ID])), bytes+len(m.Body)
		}
		if bytes > batchBytes {
			break
		}
	}
	if len(readings) > 0 {
		s.enrich(ctx, readings)
		if err := s.relate(ctx, workspace, readings); err != nil {
			return false, err
		}
		if err := s.save(ctx, workspace, readings); err != nil {
			return false, err
		}
	}
	return true, s.engine.DB.AdvanceCursor(ctx, workspace.ID, cursor)
}

// textKey changes when a memory needs to be read again: its text changed, or it got its first vectors.
func textKey(m *schemas.Memory) int64 {
	title, body := wording.TextAt(m, time.Time{})
	return int64(vec.Key(fmt.Sprint(len(m.Vectors) > 0, title, "\x00", body)))
}

// fullText is what a memory now says, with its title unless the body repeats it.
func fullText(m *schemas.Memory) string {
	title, body := wording.TextAt(m, time.Time{})
	return digest.OwnTitle(title, body) + "\n\n" + body
}

func read(m *schemas.Memory, before store.Extraction) *reading {
	title, body := wording.TextAt(m, time.Time{})
	title, body = digest.OwnTitle(title, body), strings.ToValidUTF8(body[:min(len(body), readBytesMax)], "")
	r := &reading{memory: m, before: before, text: extract.Read(body)}
	r.entities, r.domain = extract.Entities(title, body), r.text.WithTitle(title).Domain()
	// A Routine's steps are for whoever follows it, not promises. An assistant's "I will read the file" is kept at once.
	if m.Kind != schemas.Routine && !m.IsTranscript() {
		for _, c := range r.text.Commitments(m.OccurredAt) {
			r.commit(c)
		}
	}
	return r
}

func (r *reading) commit(c extract.Commitment) {
	r.commitments = append(r.commitments, store.Commitment{
		MemoryID: r.memory.ID, Text: c.Text, Speaker: r.text.Speaker, MadeAt: r.memory.OccurredAt, Due: c.Due,
	})
}

// closing is a commitment and when it was closed.
type closing struct {
	store.Commitment
	at time.Time
}

// closings matches the batch with the open commitments, and the batch's own commitments with later neighbours.
func (s *Service) closings(ctx context.Context, workspace schemas.ID, readings []*reading) ([]closing, error) {
	var latest time.Time
	for _, r := range readings {
		if r.memory.OccurredAt.After(latest) {
			latest = r.memory.OccurredAt
		}
	}
	open, err := s.engine.DB.OpenCommitments(ctx, workspace, latest.Add(time.Microsecond), commitmentsWatched)
	if err != nil {
		return nil, err
	}
	var closed []closing
	try := func(c store.Commitment, parsed extract.Commitment, by *digest.Note, text extract.Text) {
		// Of two memories with the same time, the one that was written later has the greater id.
		later := by.At.After(c.MadeAt) || by.At.Equal(c.MadeAt) && by.ID.Compare(c.MemoryID) > 0
		if later && by.Kind != schemas.Routine && text.Closes(parsed) {
			closed = append(closed, closing{c, by.At})
		}
	}
	for _, r := range readings {
		open = append(open, r.commitments...)
		for _, c := range r.commitments {
			for _, n := range r.neighbours {
				try(c, extract.ParseCommitment(c.Text, c.MadeAt), n, n.Text)
			}
		}
	}
	for _, c := range open {
		parsed := extract.ParseCommitment(c.Text, c.MadeAt)
		for _, r := range readings {
			try(c, parsed, r.note, r.text)
		}
	}
	return closed, nil
}

// save stores the readings of the memories that have not changed since. The others come round again.
func (s *Service) save(ctx context.Context, workspace schemas.Workspace, readings []*reading) error {
	closed, err := s.closings(ctx, workspace.ID, readings)
	if err != nil {
		return err
	}
	var ids []schemas.ID
	for _, r := range readings {
		ids = append(ids, r.memory.ID)
	}
	return s.engine.Update(ctx, workspace, extractor, func(c *engine.Change) error {
		if err := c.Load(ctx, ids...); err != nil {
			return err
		}
		writes := store.Writes{Workspace: workspace.ID}
		for _, r := range readings {
			if m := c.Peek(r.memory.ID); m != nil && m.Stamp == r.memory.Stamp {
				writes.SaveExtraction(r.apply(c), r.commitments)
			}
		}
		for _, closing := range closed {
			writes.CloseCommitment(closing.Commitment, closing.at)
		}
		return c.DB.Send(ctx, &writes)
	})
}

// apply gives the memory what its writer did not supply, in the place of what was extracted before.
func (r *reading) apply(c *engine.Change) store.Extraction {
	m := r.memory
	record := store.Extraction{MemoryID: m.ID, TextKey: textKey(m), Recurs: r.recurs}
	supplied := slices.DeleteFunc(slices.Clone(m.Entities), func(name string) bool { return slices.Contains(r.before.Entities, name) })
	if len(supplied) == 0 || len(r.before.Entities) > 0 {
		record.Entities = slices.DeleteFunc(r.entities, func(name string) bool { return containsFold(supplied, name) })
		if entities := append(supplied, record.Entities...); !slices.Equal(entities, m.Entities) {
			c.Edit(m.ID).Entities = entities
		}
	}
	if m.Domain == r.before.Domain || m.Domain == "" {
		if record.Domain = r.domain; m.Domain != r.domain {
			c.Edit(m.ID).Domain = r.domain
		}
	}
	for id, relation := range r.relations {
		if m.Claim(id).Relation != relation {
			c.Edit(m.ID).Claim(id).Relation = relation
		}
	}
	for _, edge := range r.edges {
		c.Relate(edge)
	}
	return record
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}
