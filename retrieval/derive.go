package retrieval

import (
	"math"
	"slices"
	"strings"
	"time"

	"gyrus/internal/text"
	"gyrus/internal/text/dates"
	"gyrus/internal/vec"
	"gyrus/schemas"
)

// Entry describes one searchable passage: all that filters and ranking need, without its text.
type Entry struct {
	Memory schemas.ID
	// Number is the passage's place in the memory's current text, from 0. An
	// entry that serves only searches of an earlier time has a negative one.
	Number int
	Kind   schemas.Kind
	Pinned bool
	// Current entries answer searches of the present. A search of another time
	// sees the entry from From until before Until; a zero Until is no end.
	Current     bool
	From, Until time.Time
	// Former is set for what was superseded or has expired.
	Former bool

	// Thread is the Moment's thread, or the memory's own id for a passage of a
	// long text, or zero. Position is the place in it.
	Thread   schemas.ID
	Position int

	// Tags and Speaker are in the form of FoldAll.
	Tags []string
	// Speaker is who said a Moment, if that is known.
	Speaker string
	// OccurredAt is in the form of dates.WallClock, so that it falls on the writer's day.
	OccurredAt time.Time
	// Offset is the writer's, in seconds east of UTC.
	Offset int32
	Dates  []schemas.Period
	// Length counts the passage's terms, other than replacesTerms.
	Length int
	// Manner is how a Moment is put.
	Manner
}

// Instant returns the moment at which the entry's memory occurred.
func (e *Entry) Instant() time.Time { return e.OccurredAt.Add(-time.Duration(e.Offset) * time.Second) }

// Passage is an entry with what it is found by.
type Passage struct {
	Entry
	// Terms are in the order of the text.
	Terms  []string
	Vector schemas.Vector
}

// IndexedClaim is a current claim with what NearestClaims finds it by.
type IndexedClaim struct {
	ID        int
	RepeatKey uint64
	Terms     []string
	Vector    schemas.Vector
}

// Document is what an index holds of one memory.
type Document struct {
	Passages []Passage
	Claims   []IndexedClaim
	// Shared is set if there is one passage and one claim, and the passage's
	// vector and terms can serve for both.
	Shared bool
}

// RepeatKey is equal for claims that differ only in case, spacing or a final full stop.
func RepeatKey(claim string) uint64 {
	return vec.Key(strings.TrimRight(text.OneLine(text.Fold(claim)), ".!。 "))
}

// FoldAll returns tags or names as entries hold them.
func FoldAll(names []string) []string {
	var folded []string
	for _, name := range names {
		if name = text.OneLine(text.Fold(name)); name != "" {
			folded = append(folded, name)
		}
	}
	return folded
}

// Derive returns what to index of a memory, with the vectors that a model
// made. It is empty for a memory that no search can show.
func Derive(a *text.Analyzer, m *schemas.Memory, model string) Document {
	if m.Forgotten || m.Status != schemas.Active && m.EndedAt.IsZero() {
		return Document{}
	}
	d := deriver{Analyzer: a, m: m, base: entryOf(m)}
	if m.VectorModel == model {
		d.vectors = m.Vectors
	}
	for _, claim := range m.Claims {
		if !claim.Retired() {
			d.current = append(d.current, claim)
		}
	}
	texts := passageTexts(m)
	doc := Document{Passages: d.passages(texts)}
	doc.Passages = append(doc.Passages, d.history(doc.Passages[0].Entry)...)
	if m.Status != schemas.Active {
		return doc
	}
	doc.Shared = len(d.current) == 1 && isItsClaim(m, texts)
	for _, claim := range d.current {
		indexed := IndexedClaim{ID: claim.ID, RepeatKey: RepeatKey(claim.Text), Vector: vec.Of(d.vectors, claim.Text), Terms: doc.Passages[0].Terms}
		if !doc.Shared {
			indexed.Terms = a.Terms(claim.Text)
		}
		doc.Claims = append(doc.Claims, indexed)
	}
	return doc
}

// entryOf returns what all the entries of a memory have in common.
func entryOf(m *schemas.Memory) Entry {
	_, offset := m.OccurredAt.Zone()
	return Entry{
		Memory: m.ID, Kind: m.Kind, Pinned: m.Pinned, Tags: FoldAll(m.Tags),
		OccurredAt: dates.WallClock(m.OccurredAt), Offset: int32(offset), Dates: m.Dates,
	}
}

// hasEnded reports whether a memory was superseded or has expired. An archived one is hidden, not former.
func hasEnded(m *schemas.Memory) bool {
	return m.Status == schemas.Superseded || m.Status == schemas.Expired
}

type deriver struct {
	*text.Analyzer
	m       *schemas.Memory
	base    Entry
	vectors schemas.Vectors
	current []schemas.Claim
}

// shown returns the claims that the memory's text now states.
func (d *deriver) shown() []schemas.Claim {
	if len(d.current) == 0 {
		return d.m.Claims
	}
	return d.current
}

// passages returns the passages of the current text. They hold for as long as all of its claims do.
func (d *deriver) passages(texts []string) []Passage {
	m, entry := d.m, d.base
	entry.Current = m.Status == schemas.Active
	if !entry.Current {
		entry.Until, entry.Former = m.EndedAt, hasEnded(m)
	}
	if len(m.Claims) == 0 {
		entry.From = m.OccurredAt
	}
	for _, claim := range d.shown() {
		if claim.From.After(entry.From) {
			entry.From = claim.From
		}
		entry.Until = earlierEnd(entry.Until, claim.Until)
	}
	if m.Kind == schemas.Moment {
		entry.Thread, entry.Position, entry.Speaker = m.Thread, m.Position, SpeakerOf(m)
	}
	passages := make([]Passage, len(texts))
	for i, text := range texts {
		p := Passage{Entry: entry, Terms: d.Terms(text), Vector: vec.Of(d.vectors, text)}
		switch {
		case len(texts) > 1 && entry.Speaker == "":
			p.Thread, p.Position = m.ID, i
		case i > 0:
			// A long message takes part in its conversation with its first passage.
			p.Thread, p.Position = schemas.ID{}, 0
		}
		if i == 0 {
			p.Terms = d.withLabels(p.Terms)
		}
		if len(p.Vector.Values) == 0 && len(texts) == 1 {
			p.Vector = d.meanVector(d.shown())
		}
		if m.Kind == schemas.Moment {
			p.Manner = mannerOf(text)
			p.Terms = append(p.Terms, voiceTerms(&p.Entry)...)
		}
		p.Number, p.Length = i, len(p.Terms)
		passages[i] = p
	}
	passages[0].Terms = append(passages[0].Terms, replacesTerms(d.current)...)
	return passages
}

// withLabels adds the terms that a memory has outside its title and body.
func (d *deriver) withLabels(terms []string) []string {
	m := d.m
	labels := slices.Clone(m.Tags)
	// An excerpt or an entity may repeat a retired claim.
	if len(d.shown()) == len(m.Claims) {
		labels = append(append(labels, m.Entities...), m.Excerpt)
	}
	for _, claim := range d.shown() {
		if claim.Start == claim.End {
			labels = append(labels, claim.Text)
		}
	}
	var has map[string]bool
	for _, label := range labels {
		for _, token := range d.Tokens(label) {
			if has[token.Term] || has == nil && slices.Contains(terms, token.Term) {
				continue
			}
			if has == nil {
				has = make(map[string]bool, len(terms))
				for _, term := range terms {
					has[term] = true
				}
			}
			has[token.Term] = true
			terms = append(terms, token.Term)
		}
	}
	return terms
}

// history returns entries for the times at which a claim held but the current
// text did not: one for each set of claims that held for the same period,
// and one for the words that each edit took out.
func (d *deriver) history(current Entry) []Passage {
	groups := map[[2]int64][]schemas.Claim{}
	var order [][2]int64
	claims := slices.Clone(d.m.Claims)
	for _, claim := range d.m.Claims {
		for _, period := range claim.Earlier {
			claim.From, claim.Until = period.From, period.Until
			claims = append(claims, claim)
		}
	}
	for _, claim := range claims {
		if len(d.current) > 0 && !claim.Retired() {
			claim.Until = current.From
		}
		if d.m.Status != schemas.Active {
			claim.Until = earlierEnd(claim.Until, d.m.EndedAt)
		}
		covered := len(d.current) == 0 && claim.From.Equal(current.From) && claim.Until.Equal(current.Until)
		if covered || !claim.From.Before(claim.Until) && (!d.isFormer(claim) || len(d.current) == 0) {
			continue
		}
		key := [2]int64{claim.From.UnixMicro(), claim.Until.UnixMicro()}
		if groups[key] == nil {
			order = append(order, key)
		}
		groups[key] = append(groups[key], claim)
	}
	var passages []Passage
	for i, key := range order {
		claims := groups[key]
		p := Passage{Entry: d.base, Vector: d.meanVector(claims)}
		for _, claim := range claims {
			p.Terms, p.Former = append(p.Terms, d.Terms(claim.Text)...), p.Former || d.isFormer(claim)
		}
		if !text.RepeatsStart(d.m.Title, d.m.Body) {
			p.Terms = append(p.Terms, d.Terms(d.m.Title)...)
		}
		p.Number, p.Length, p.From, p.Until = -1-i, len(p.Terms), claims[0].From, claims[0].Until
		passages = append(passages, p)
	}
	for _, former := range d.m.FormerWords {
		p := Passage{Entry: d.base, Terms: d.Terms(former.Text)}
		p.Number, p.Length, p.From, p.Until = -1-len(passages), len(p.Terms), d.m.OccurredAt, former.Until
		passages = append(passages, p)
	}
	return passages
}

// isFormer reports whether the claim with an id is retired, in a memory that is not hidden.
func (d *deriver) isFormer(claim schemas.Claim) bool {
	return d.m.Status != schemas.Archived && d.m.Claim(claim.ID).Retired()
}

// earlierEnd returns the earlier of two ends, where the zero time is no end.
func earlierEnd(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// meanVector returns the direction of those claims that have a vector.
func (d *deriver) meanVector(claims []schemas.Claim) schemas.Vector {
	if len(claims) == 1 {
		return vec.Of(d.vectors, claims[0].Text)
	}
	var sum []float32
	for _, claim := range claims {
		v := vec.Of(d.vectors, claim.Text)
		if sum == nil && len(v.Values) > 0 {
			sum = make([]float32, len(v.Values))
		}
		for i, x := range v.Values[:min(len(sum), len(v.Values))] {
			sum[i] += float32(float32(x) * v.Scale)
		}
	}
	mean := vec.Quantize(sum)
	square := vec.Cosine(mean, mean)
	if square == 0 {
		return schemas.Vector{}
	}
	mean.Scale /= float32(math.Sqrt(float64(square)))
	return mean
}
