package files

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"gyrus/engine"
	"gyrus/gate"
	"gyrus/internal/store"
	"gyrus/schemas"
)

// confidence is that of an agent's File, which states none.
const confidence = 0.9

// Draft is a write to the File with a title.
type Draft struct {
	Title, Body string
	// Appends adds Body to the File's text, on a new line. Unless it does so Once, a repeat is one more write.
	Appends, Once bool
	// Expects is the version that the File must have, 0 for none. Nil accepts any.
	Expects *int
	// Written is when a new File's text was written, if that was earlier.
	Written time.Time
	// PartOf are the Files with which a new one is forgotten.
	PartOf []schemas.ID
	// Hold, unless empty, is the reason for which the draft must wait for approval, whoever writes it.
	Hold string
	// embedded holds vectors that were made before the lock was taken.
	embedded *schemas.Memory
}

// Check returns the draft's key on a shelf, or says why it cannot be stored.
func (d *Draft) Check(shelf *Shelf) (string, error) {
	key, err := shelf.Key(d.Title)
	return key, cmp.Or(err, checkText(d.Body))
}

func checkText(text string) error {
	if len(text) > schemas.MaxFileText {
		return schemas.Errorf(schemas.TooLarge, "the text must have at most %d bytes, not %d; split it", schemas.MaxFileText, len(text))
	}
	if strings.ContainsRune(text, 0) || !utf8.ValidString(text) {
		return schemas.Errorf(schemas.Invalid, "the text must be UTF-8 without the NUL character (U+0000)")
	}
	return nil
}

// embeddedFirstMax is the size in bytes of the longest text that a request waits to have embedded.
const embeddedFirstMax = 48 << 10

// Put stores one draft in a workspace where the actor may write. A long text is found by words until it is embedded.
func (k *Keeper) Put(ctx context.Context, workspace schemas.Workspace, actor engine.Actor, shelf *Shelf, draft Draft) (schemas.FileResult, error) {
	if _, err := draft.Check(shelf); err != nil {
		return schemas.FileResult{}, err
	}
	drafts := []Draft{draft}
	if !draft.Appends && len(draft.Body) <= embeddedFirstMax {
		if err := k.EmbedDrafts(ctx, workspace.ID, shelf, drafts); err != nil {
			return schemas.FileResult{}, err
		}
	}
	results, err := k.PutAll(ctx, workspace, actor, shelf, drafts)
	if err != nil {
		return schemas.FileResult{}, err
	}
	return results[0], nil
}

// EmbedDrafts makes the drafts' vectors, but for those that the live Files already have.
func (k *Keeper) EmbedDrafts(ctx context.Context, workspace schemas.ID, shelf *Shelf, drafts []Draft) error {
	ids, err := liveIDs(ctx, k.DB.Queries, workspace, shelf, drafts)
	if err != nil {
		return err
	}
	found, err := k.DB.Memories(ctx, workspace, ids)
	texts := make([]*schemas.Memory, len(drafts))
	for i, draft := range drafts {
		texts[i] = &schemas.Memory{Title: draft.Title, Body: draft.Body}
		for _, live := range found {
			if live.ID == ids[i] {
				texts[i].Title, texts[i].Vectors, texts[i].VectorModel = live.Title, live.Vectors, live.VectorModel
			}
		}
		drafts[i].embedded = texts[i]
	}
	k.Embed(ctx, texts...)
	return err
}

// liveIDs returns, for each draft, the id of the live File that has its key, or the zero id.
func liveIDs(ctx context.Context, db store.Queries, workspace schemas.ID, shelf *Shelf, drafts []Draft) ([]schemas.ID, error) {
	keys := make([]string, len(drafts))
	for i, draft := range drafts {
		var err error
		if keys[i], err = shelf.Key(draft.Title); err != nil {
			return nil, err
		}
	}
	byKey, err := db.LiveFiles(ctx, workspace, shelf.Name, keys)
	ids := make([]schemas.ID, len(keys))
	for i, key := range keys {
		ids[i] = byKey[key]
	}
	return ids, err
}

// LoadLive returns, for each draft, the live File that has its key, or nil.
func LoadLive(ctx context.Context, c *engine.Change, shelf *Shelf, drafts ...Draft) ([]*schemas.Memory, error) {
	ids, err := liveIDs(ctx, c.DB, c.Workspace.ID, shelf, drafts)
	if err != nil {
		return nil, err
	}
	err = c.Load(ctx, ids...)
	live := make([]*schemas.Memory, len(ids))
	for i, id := range ids {
		live[i] = c.Peek(id)
	}
	return live, err
}

// PutAll stores drafts with distinct keys: all of them or none.
func (k *Keeper) PutAll(ctx context.Context, workspace schemas.Workspace, actor engine.Actor, shelf *Shelf, drafts []Draft) ([]schemas.FileResult, error) {
	results := make([]schemas.FileResult, len(drafts))
	return results, k.Update(ctx, workspace, actor, func(c *engine.Change) error {
		live, err := LoadLive(ctx, c, shelf, drafts...)
		for i := 0; err == nil && i < len(drafts); i++ {
			if live[i] != nil {
				drafts[i].Title = live[i].Title
			}
			results[i], err = k.Write(ctx, c, shelf, live[i], drafts[i])
		}
		return err
	})
}

// Write applies a draft to a loaded File, which is nil if there is none yet, or leaves it for approval.
func (k *Keeper) Write(ctx context.Context, c *engine.Change, shelf *Shelf, live *schemas.Memory, d Draft) (schemas.FileResult, error) {
	key, err := d.Check(shelf)
	if err != nil {
		return schemas.FileResult{}, err
	}
	body, err := d.outcome(shelf, live)
	if err != nil {
		return schemas.FileResult{}, err
	}
	result := schemas.FileResult{Path: key, Status: schemas.Active}
	if live != nil {
		result.ID, result.Version = live.ID, live.Version
		if result.Unchanged = live.Title == d.Title && live.Body == body; result.Unchanged {
			return result, nil
		}
	}
	defer c.EndDecision()
	if held := holdReason(c, live, d); held != "" {
		result.Status, result.Reason = schemas.Pending, "It waits for approval. "+held
		err = propose(ctx, c, shelf, live, d, &result)
		result.ReviewURL = k.PublicURL + "/inbox/" + result.ID.String()
		return result, err
	}
	if live == nil {
		result.ID = add(c, shelf, d).ID
		result.DecisionID = c.Decide(string(schemas.Create), result.ID, "A new "+shelf.Name+".").ID
		written := c.Peek(result.ID).UpdatedAt
		c.SetStatus(result.ID, schemas.Active)
		c.Edit(result.ID).UpdatedAt = written
	} else {
		result.DecisionID = c.Decide("edit", live.ID, fmt.Sprintf("Version %d of the %s.", live.Version+1, shelf.Name)).ID
		c.Rewrite(live.ID, d.Title, body)
		if c.Actor.Person {
			c.GiveAuthority(live.ID)
		}
	}
	m := c.Edit(result.ID)
	d.lendVectors(m)
	result.Version = m.Version
	return result, nil
}

func (d *Draft) lendVectors(m *schemas.Memory) {
	if d.embedded != nil {
		m.Vectors, m.VectorModel = d.embedded.Vectors, d.embedded.VectorModel
	}
}

// outcome returns the text that the draft gives a File, which may be nil.
func (d *Draft) outcome(shelf *Shelf, live *schemas.Memory) (string, error) {
	version, body := 0, d.Body
	if live != nil {
		version = live.Version
	}
	if d.Expects != nil && *d.Expects != version {
		return "", &schemas.Error{Code: schemas.Conflict, CurrentVersion: &version, Message: fmt.Sprintf(
			"the %s is at version %d, and this write expects version %d, so nothing was written; read it and write again", shelf.Name, version, *d.Expects)}
	}
	if d.Appends && live != nil {
		body = Joined(live.Body, d.Body)
	}
	return body, checkText(body)
}

// Joined returns a text with more at its end, starting on a new line.
func Joined(text, more string) string {
	if text == "" || strings.HasSuffix(text, "\n") || strings.HasPrefix(more, "\n") || strings.HasPrefix(more, "\r\n") {
		return text + more
	}
	if strings.Contains(text, "\r\n") {
		return text + "\r\n" + more
	}
	return text + "\n" + more
}

// holdReason says why a draft must wait for approval, or is empty.
func holdReason(c *engine.Change, live *schemas.Memory, d Draft) string {
	switch {
	case d.Hold != "" || c.Actor.Person:
		return d.Hold
	case c.Workspace.ReviewMode == schemas.Review:
		return "In this workspace a person approves what agents write."
	case live != nil && live.Pinned && live.Vouched() && !c.Actor.Manages:
		return "It changes what a person has pinned."
	}
	return gate.Screen(schemas.File, d.Title, addedLines(live, d))
}

// addedLines returns the lines of a draft that the File does not have, so that what a person let in is not held again.
func addedLines(live *schemas.Memory, d Draft) string {
	if live == nil || d.Appends {
		return d.Body
	}
	known := map[string]bool{}
	for line := range strings.Lines(live.Body) {
		known[strings.TrimSpace(line)] = true
	}
	var added strings.Builder
	for line := range strings.Lines(d.Body) {
		if !known[strings.TrimSpace(line)] {
			added.WriteString(line)
		}
	}
	return added.String()
}

// add puts a draft into the change as a pending File.
func add(c *engine.Change, shelf *Shelf, d Draft) *schemas.Memory {
	written := c.Now
	if !d.Written.IsZero() && d.Written.Before(written) {
		written = d.Written.UTC().Truncate(time.Microsecond)
	}
	m := c.NewFile(d.Title, d.Body, written)
	m.Tags, m.Confidence = []string{shelf.Tag()}, max(m.Confidence, confidence)
	d.lendVectors(m)
	c.Add(m)
	for _, whole := range d.PartOf {
		c.Relate(schemas.Edge{From: m.ID, To: whole, Relation: schemas.PartOf})
	}
	return m
}
