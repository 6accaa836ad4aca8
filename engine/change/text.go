package change

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"gyrus/gate"
	"gyrus/internal/lifecycle"
	"gyrus/internal/text"
	"gyrus/internal/text/dates"
	"gyrus/internal/vec"
	"gyrus/internal/wording"
	"gyrus/schemas"
)

const (
	// confidenceUnstated is the confidence of an agent's draft that gives none.
	confidenceUnstated = 0.5
	// datesMax bounds how many of a text's dates are kept for search.
	datesMax = 64
	// A memory keeps so many characters of what each of its latest edits took out.
	formerWordsEdits, formerWordsLength = 20, 4000
	// rewordingOverlap is the share of words at which a new claim of an edit is taken to reword one that went.
	rewordingOverlap = 0.4
)

// NewMemory returns a pending memory with no claims, written by an actor at a time.
func NewMemory(workspace schemas.ID, actor Actor, kind schemas.Kind, title, body string, now time.Time) *schemas.Memory {
	m := &schemas.Memory{
		ID: schemas.NewID(), WorkspaceID: workspace, Kind: kind, Status: schemas.Pending,
		Authority: schemas.Low, Confidence: confidenceUnstated, Title: strings.TrimSpace(title), Body: body, Version: 1,
		Source: actor.Name, AuthorID: actor.ID, OccurredAt: now, CreatedAt: now, UpdatedAt: now,
		BaseStrength: 1, LastUsedAt: now, Judged: true,
	}
	if actor.Person {
		m.Authority, m.Confidence = schemas.High, 1
	}
	return m
}

// NewFile returns a pending File whose text was written at a time.
func (c *Change) NewFile(title, body string, written time.Time) *schemas.Memory {
	m := NewMemory(c.Workspace.ID, c.Actor, schemas.File, title, body, c.Now)
	m.Title, m.OccurredAt, m.UpdatedAt = title, written, written
	ReadText(m)
	return m
}

// ReadText sets what follows from a memory's text: Fingerprint and Dates. A claim's "yesterday" counts from when that claim held.
func ReadText(m *schemas.Memory) {
	m.Fingerprint, m.Dates = fingerprint(m), nil
	if !text.RepeatsStart(m.Title, m.Body) {
		addDates(m, m.Title, m.OccurredAt)
	}
	if len(m.Claims) == 0 {
		addDates(m, m.Body, m.OccurredAt)
	}
	for _, claim := range m.Claims {
		addDates(m, claim.Text, claim.From)
	}
}

func fingerprint(m *schemas.Memory) int64 {
	title, body := m.Title, m.Body
	if m.Kind != schemas.File { // A File is kept byte for byte.
		title, body = gate.Normalize(title), gate.Normalize(body)
	}
	return int64(vec.Key(string(m.Kind) + "\x00" + title + "\x00" + body))
}

// addDates adds the times that some words name, which were said at a time.
func addDates(m *schemas.Memory, words string, said time.Time) {
	if len(m.Dates) == datesMax {
		return
	}
	for _, mention := range dates.Find(words, dates.WallClock(said)) {
		if period := schemas.Period(mention.Period); len(m.Dates) < datesMax && !slices.Contains(m.Dates, period) {
			m.Dates = append(slices.Clip(m.Dates), period)
		}
	}
}

// Rewritten returns a copy of a memory with another text, and the claims that are new in it.
// Claims whose words are unchanged keep their history. The others are retired, and new ones hold from now.
func Rewritten(m *schemas.Memory, title, body string, now time.Time) (next *schemas.Memory, added []schemas.Claim) {
	next = m.Clone()
	next.Title, next.Body = title, body
	if !m.Kind.HasClaims() {
		return next, nil
	}
	from, learnt, id := now, now, nextClaimID(m)
	if !wasCurrent(m) && len(m.Claims) > 0 {
		// A draft's claims are not history, and its new words are as old as it is.
		next.Claims, from, learnt = nil, m.Claims[0].From, m.Claims[0].LearntAt
	}
	unchanged := map[string]int{}
	for i := range next.Claims {
		claim := &next.Claims[i]
		if claim.Start, claim.End = 0, 0; !claim.Retired() {
			unchanged[gate.Normalize(claim.Text)], claim.Until = i, now
		}
	}
	for _, claim := range gate.Split(m.Kind, title, body, nil) {
		if i, ok := unchanged[gate.Normalize(claim.Text)]; ok {
			kept := &next.Claims[i]
			kept.Text, kept.Start, kept.End, kept.Until = claim.Text, claim.Start, claim.End, time.Time{}
			delete(unchanged, gate.Normalize(claim.Text))
			continue
		}
		claim.ID, claim.From, claim.LearntAt = id+len(added), from, learnt
		added = append(added, claim)
	}
	var overlaps gate.Overlaps
	for _, i := range unchanged {
		// In a very large edit the search for rewordings would cost the square of its claims.
		if gone := &next.Claims[i]; len(added) > 0 && len(added)*len(unchanged) <= schemas.MaxClaims {
			closest := added[gate.Closest(gone.Text, added)]
			if len(added)*len(unchanged) == 1 || overlaps.Of(gone.Text, closest.Text) >= rewordingOverlap {
				gone.SupersededBy = schemas.ClaimRef{MemoryID: m.ID, ClaimID: closest.ID}
			}
		}
	}
	next.Claims = append(next.Claims, added...)
	return next, added
}

// wasCurrent reports whether a memory is current or has been.
func wasCurrent(m *schemas.Memory) bool { return m.Status == schemas.Active || !m.EndedAt.IsZero() }

func nextClaimID(m *schemas.Memory) int {
	if len(m.Claims) == 0 {
		return m.LastClaimID + 1
	}
	return max(m.Claims[len(m.Claims)-1].ID, m.LastClaimID) + 1
}

// Rewrite replaces the text of a memory that the gate does not judge, as a new version.
func (c *Change) Rewrite(id schemas.ID, title, body string) {
	next, _ := Rewritten(c.Peek(id), title, body, c.Now)
	c.SetText(next)
}

// SetText gives a memory the title, body and claims of a copy of it, as a new version.
func (c *Change) SetText(next *schemas.Memory) {
	m := c.record(schemas.Effect{Op: schemas.OpRewrite, MemoryID: next.ID, Version: c.Peek(next.ID).Version})
	if words := takenOut(m, next); words != "" && wasCurrent(m) {
		latest := m.FormerWords[max(len(m.FormerWords)-formerWordsEdits+1, 0):]
		m.FormerWords = append(slices.Clip(latest), schemas.FormerWords{Version: m.Version, Until: c.Now, Text: words})
	}
	c.newVersion(m, next.Title, next.Body, slices.Clone(next.Claims))
}

// takenOut returns the title and the lines that a memory loses in an edit, other than claims.
func takenOut(m, next *schemas.Memory) string {
	var words strings.Builder
	if m.Title != next.Title {
		words.WriteString(m.Title + "\n")
	}
	if len(m.Claims) == 0 && !strings.HasPrefix(next.Body, m.Body) {
		kept := map[string]bool{}
		for line := range strings.Lines(next.Body) {
			kept[strings.TrimSpace(line)] = true
		}
		for line := range strings.Lines(m.Body) {
			if !kept[strings.TrimSpace(line)] {
				words.WriteString(line)
			}
		}
	}
	return text.Shorten(words.String(), formerWordsLength)
}

// newVersion keeps a memory's text as an earlier version, and gives it another.
func (c *Change) newVersion(m *schemas.Memory, title, body string, claims []schemas.Claim) {
	c.versions[m.ID] = append(c.versions[m.ID], schemas.Version{
		MemoryID: m.ID, Number: m.Version, Title: m.Title, Body: m.Body, Claims: slices.Clone(m.Claims),
		ReplacedAt: c.Now, ReplacedBy: c.Actor.Name,
	})
	last := nextClaimID(m) - 1
	added, grew := strings.CutPrefix(body, m.Body)
	grew = grew && m.Kind == schemas.File && title == m.Title && (strings.HasSuffix(m.Body, "\n") || strings.HasPrefix(added, "\n"))
	m.Title, m.Body, m.Claims, m.Version, m.UpdatedAt = title, body, claims, m.Version+1, c.Now
	if nextClaimID(m) <= last {
		m.LastClaimID = last
	}
	if grew { // So that an append costs little, however long the note is.
		m.Fingerprint = fingerprint(m)
		addDates(m, added, m.OccurredAt)
	} else {
		ReadText(m)
	}
	followClaims(m)
}

// resize is newVersion for a merge or its undo, which only adds claims at the end or cuts them off.
func (c *Change) resize(m *schemas.Memory, body string, claims []schemas.Claim) {
	c.newVersion(m, m.Title, body, claims)
	c.versions[m.ID][len(c.versions[m.ID])-1].WordsOnly = true
}

// appendClaims writes claims after a body, each on its own line.
func appendClaims(body string, claims []schemas.Claim) (string, []schemas.Claim) {
	var out strings.Builder
	out.WriteString(body)
	claims = slices.Clone(claims)
	for i := range claims {
		if out.Len() > 0 {
			out.WriteByte('\n')
		}
		claims[i].Start, claims[i].End = out.Len(), out.Len()+len(claims[i].Text)
		out.WriteString(claims[i].Text)
	}
	return out.String(), claims
}

// Only returns a copy of a draft that has only some of its claims, and none of the others' words.
func Only(m *schemas.Memory, claims []schemas.Claim) *schemas.Memory {
	part := m.Clone()
	part.Title, _ = wording.TextOf(m, func(claim schemas.Claim) bool {
		return slices.ContainsFunc(claims, func(kept schemas.Claim) bool { return kept.ID == claim.ID })
	})
	part.Body, part.Claims = appendClaims("", claims)
	ReadText(part)
	return part
}

// Merge folds some of a draft's claims into a memory, as a new version, and returns their ids there.
// The draft's tags and entities are added while the memory has room for them.
func (c *Change) Merge(id schemas.ID, draft *schemas.Memory, claims []schemas.Claim) []int {
	host := c.Peek(id)
	effect := schemas.Effect{Op: schemas.OpAppend, MemoryID: id, Tags: Without(draft.Tags, host.Tags), Entities: Without(draft.Entities, host.Entities)}
	effect.Tags = effect.Tags[:min(len(effect.Tags), max(schemas.MaxTags-len(host.Tags), 0))]
	effect.Entities = effect.Entities[:min(len(effect.Entities), max(schemas.MaxEntities-len(host.Entities), 0))]
	body, added := appendClaims(host.Body, claims)
	for i := range added {
		added[i].ID = nextClaimID(host) + i
		effect.Claims = append(effect.Claims, added[i].ID)
	}
	host = c.record(effect)
	c.resize(host, body, slices.Concat(host.Claims, added))
	host.Tags, host.Entities = slices.Concat(host.Tags, effect.Tags), slices.Concat(host.Entities, effect.Entities)
	return effect.Claims
}

// Without returns the names that are not among others, each once, whatever their letter case.
func Without(names, others []string) []string {
	var rest []string
	for _, name := range names {
		name = strings.TrimSpace(name)
		same := func(other string) bool { return strings.EqualFold(name, other) }
		if !slices.ContainsFunc(others, same) && !slices.ContainsFunc(rest, same) {
			rest = append(rest, name)
		}
	}
	return rest
}

// AsWorded returns a copy of a memory in the words of an earlier version, for reading it as of a time.
// A claim that was merged in since, but held then, follows those words.
func AsWorded(m *schemas.Memory, version schemas.Version, at time.Time) *schemas.Memory {
	worded, then := m.Clone(), schemas.Memory{Claims: version.Claims}
	worded.Title, worded.Claims = version.Title, nil
	var merged []schemas.Claim
	for _, claim := range m.Claims {
		if was := then.Claim(claim.ID); was != nil {
			claim.Text, claim.Start, claim.End = was.Text, was.Start, was.End
			worded.Claims = append(worded.Claims, claim)
		} else if lifecycle.HoldsAt(claim, at) {
			merged = append(merged, claim)
		}
	}
	worded.Body, merged = appendClaims(version.Body, merged)
	worded.Claims = append(worded.Claims, merged...)
	return worded
}

// DropStaleEntities takes the extracted entities that a memory no longer names off it as its
// text changes. Search finds a memory by its entities, so this cannot wait for extraction.
func (c *Change) DropStaleEntities(ctx context.Context) error {
	for _, m := range c.Changed() {
		if before := c.stored[m.ID]; before == nil || before.Version == m.Version || len(m.Entities) == 0 {
			continue
		}
		title, body := wording.TextAt(m, time.Time{})
		words := Folded(title + "\n" + body)
		absent := func(name string) bool { return !strings.Contains(words, Folded(name)) }
		if !slices.ContainsFunc(m.Entities, absent) {
			continue
		}
		records, err := c.DB.Extractions(ctx, []schemas.ID{m.ID})
		if err != nil {
			return fmt.Errorf("loading extracted entities: %w", err)
		}
		m.Entities = slices.DeleteFunc(slices.Clone(m.Entities), func(name string) bool {
			return absent(name) && slices.Contains(records[m.ID].Entities, name)
		})
	}
	return nil
}

// Folded is the form in which a text is searched for a name: in lower case, on one line, with plain apostrophes.
func Folded(words string) string {
	return text.OneLine(strings.ToLower(strings.ReplaceAll(words, "’", "'")))
}
