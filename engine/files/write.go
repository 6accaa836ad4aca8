package files

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"gyrus/engine/change"
	"gyrus/internal/store"
	"gyrus/internal/text/sensitive"
	"gyrus/schemas"
)

// confidence is that of an agent's File, which states none.
const confidence = 0.9

// Draft is a write to the File with a title.
type Draft struct {
	Title, Body string
	// Picture is the bytes of one of the Pictures.
	Picture []byte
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
	// MayReplace, if set, can refuse to let the draft replace a live File's text.
	MayReplace func(ctx context.Context, db store.Queries, live *schemas.Memory) error
}

// Check returns the draft's key in a category, or says why it cannot be stored.
func (d *Draft) Check(category *Category) (string, error) {
	key, err := category.Key(d.Title)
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

// LoadLive returns, for each draft, the live File that has its key, or nil.
func LoadLive(ctx context.Context, c *change.Change, category *Category, drafts ...Draft) ([]*schemas.Memory, error) {
	keys := make([]string, len(drafts))
	for i, draft := range drafts {
		var err error
		if keys[i], err = category.Key(draft.Title); err != nil {
			return nil, err
		}
	}
	byKey, err := c.DB.LiveFiles(ctx, c.Workspace.ID, category.Name, keys)
	if err != nil {
		return nil, fmt.Errorf("finding Files by their keys: %w", err)
	}
	ids := make([]schemas.ID, len(keys))
	for i, key := range keys {
		ids[i] = byKey[key]
	}
	err = c.Load(ctx, ids...)
	live := make([]*schemas.Memory, len(ids))
	for i, id := range ids {
		live[i] = c.Peek(id)
	}
	return live, err
}

// Write applies a draft to a loaded File, which is nil if there is none yet, or leaves it for approval.
// Its secrets are masked, and the result's Reason then says so.
func Write(ctx context.Context, c *change.Change, category *Category, live *schemas.Memory, d Draft) (schemas.FileResult, error) {
	key, err := d.Check(category)
	if err != nil {
		return schemas.FileResult{}, err
	}
	if live == nil || live.Title != d.Title {
		if err := category.CheckName(c.Actor, d.Title); err != nil {
			return schemas.FileResult{}, err
		}
	}
	masked := category.Mask(&d.Body)
	body, err := d.outcome(category, live)
	if err != nil {
		return schemas.FileResult{}, err
	}
	result := schemas.FileResult{Path: key, Status: schemas.Active, Reason: masked}
	if live != nil {
		result.ID, result.Version = live.ID, live.Version
		if result.Unchanged = live.Title == d.Title && live.Body == body; result.Unchanged {
			return result, nil
		}
	}
	defer c.EndDecision()
	if held := holdReason(c, live, d, masked); held != "" {
		result.Status, result.Reason = schemas.Pending, "It waits for approval. "+held
		err = propose(ctx, c, category, live, d, &result)
		return result, err
	}
	if live != nil && d.MayReplace != nil {
		if err := d.MayReplace(ctx, c.DB, live); err != nil {
			return schemas.FileResult{}, err
		}
	}
	if live == nil {
		result.ID = add(c, category, d).ID
		result.DecisionID = c.Decide(string(schemas.Create), result.ID, "A new "+category.Name+".").ID
		written := c.Peek(result.ID).UpdatedAt
		c.SetStatus(result.ID, schemas.Active)
		c.Edit(result.ID).UpdatedAt = written
	} else {
		result.DecisionID = c.Decide("edit", live.ID, fmt.Sprintf("Version %d of the %s.", live.Version+1, category.Name)).ID
		c.Rewrite(live.ID, d.Title, body)
		if c.Actor.Person {
			c.GiveAuthority(live.ID)
		}
	}
	result.Version = c.Peek(result.ID).Version
	return result, nil
}

// outcome returns the text that the draft gives a File, which may be nil.
func (d *Draft) outcome(category *Category, live *schemas.Memory) (string, error) {
	version, body := 0, d.Body
	if live != nil {
		version = live.Version
	}
	if d.Expects != nil && *d.Expects != version {
		return "", &schemas.Error{Code: schemas.Conflict, CurrentVersion: &version, Message: fmt.Sprintf(
			"the %s is at version %d, and this write expects version %d, so nothing was written; read it and write again", category.Name, version, *d.Expects)}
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

// holdReason says why a draft must wait for approval, or is empty. masked is the notice of its secret, if it had one.
func holdReason(c *change.Change, live *schemas.Memory, d Draft, masked string) string {
	switch {
	case d.Hold != "" || c.Actor.Person:
		return d.Hold
	case masked != "" && (live == nil || d.Appends || masksIn(d.Body) > masksIn(live.Body)):
		return masked
	case c.Workspace.ReviewMode == schemas.Review:
		return "In this workspace a person approves what agents write."
	case live != nil && live.Pinned && live.BackedByPerson() && !c.Actor.Manages:
		return "It changes what a person has pinned."
	}
	return ""
}

// masksIn counts a text's secrets, masked or not. An edit that adds none is not held for those that were there.
func masksIn(body string) int { return strings.Count(sensitive.Mask(body), sensitive.Masked) }

// add puts a draft into the change as a pending File.
func add(c *change.Change, category *Category, d Draft) *schemas.Memory {
	written := c.Now
	if !d.Written.IsZero() && d.Written.Before(written) {
		written = d.Written.UTC().Truncate(time.Microsecond)
	}
	m := c.NewFile(d.Title, d.Body, written)
	m.Tags, m.Confidence = []string{category.Tag()}, max(m.Confidence, confidence)
	c.Add(m)
	for _, whole := range d.PartOf {
		c.Relate(schemas.Edge{From: m.ID, To: whole, Relation: schemas.PartOf})
	}
	return m
}
