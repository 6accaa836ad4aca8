// Package digest finds what a workspace's memories have in common: which are
// related, which events recur, and what a week came to. Values go in and come
// out; it does no I/O.
package digest

import (
	"maps"
	"slices"
	"strings"
	"time"

	"gyrus/internal/extract"
	"gyrus/internal/text"
	"gyrus/internal/vec"
	"gyrus/internal/wording"
	"gyrus/schemas"
)

const (
	// noteBytesMax is how much of a body is compared and quoted.
	noteBytesMax = 1500
	vectorsMax   = 4
)

// Note is the part of a memory that is compared and quoted, small enough to hold thousands.
type Note struct {
	ID   schemas.ID
	Kind schemas.Kind
	// Title is empty if it only repeats the start of the body.
	Title  string
	At     time.Time
	Thread schemas.ID
	Text   extract.Text

	// heading has the words of the title and tags.
	heading []extract.Word
	// keys are sorted, and leave out the speaker.
	keys    []string
	vectors []schemas.Vector
	// worth is what people and outcomes have said for the memory.
	worth float64
	// usedAt is its last use, or when it occurred if it has had none.
	usedAt time.Time
}

// NoteOf reads what a memory now says. Its vectors are kept if the model made them.
func NoteOf(m *schemas.Memory, model string) *Note {
	title, body := wording.TextAt(m, time.Time{})
	if len(body) > noteBytesMax {
		body = strings.ToValidUTF8(body[:noteBytesMax], "") + "…"
	}
	n := &Note{
		ID: m.ID, Kind: m.Kind, Title: OwnTitle(title, body), At: m.OccurredAt, Thread: m.Thread, Text: extract.Read(body),
		worth: worthOf(m), usedAt: m.OccurredAt,
	}
	if m.Uses > 0 {
		n.usedAt = m.LastUsedAt
	}
	for _, s := range extract.Read(strings.ToLower(n.Title + "\n\n" + strings.Join(m.Tags, "\n\n"))).Sentences {
		n.heading = append(n.heading, s.Words...)
	}
	keys := map[string]bool{}
	for w := range n.words {
		keys[w.Key] = true
	}
	delete(keys, "")
	delete(keys, extract.Key(n.Text.Speaker))
	n.keys = slices.Sorted(maps.Keys(keys))
	if m.VectorModel == model && model != "" {
		n.vectors = currentVectors(m)
	}
	return n
}

// OwnTitle returns a title unless it only repeats the start of the body.
func OwnTitle(title, body string) string {
	if text.RepeatsStart(title, body) {
		return ""
	}
	return title
}

// currentVectors returns a few of a memory's vectors, always the same, and none of a retired claim.
func currentVectors(m *schemas.Memory) []schemas.Vector {
	current := maps.Clone(m.Vectors)
	for _, claim := range m.Claims {
		if claim.Retired() {
			delete(current, vec.Key(claim.Text))
		}
	}
	var vectors []schemas.Vector
	for _, key := range slices.Sorted(maps.Keys(current))[:min(len(current), vectorsMax)] {
		// A copy, so that the note does not keep a long memory's whole block of vectors alive.
		vectors = append(vectors, schemas.Vector{Scale: current[key].Scale, Values: slices.Clone(current[key].Values)})
	}
	return vectors
}

func worthOf(m *schemas.Memory) float64 {
	worth := float64(min(m.Feedback, 4)) + float64(min(m.Uses, 4))/2 - 2*float64(m.Failures) + 2*(m.Confidence-0.8)
	if m.Pinned {
		worth += 2
	}
	if m.BackedByPerson() {
		worth++
	}
	return worth
}

// words yields the words of the body, and then those of the title and tags.
func (n *Note) words(yield func(extract.Word) bool) {
	for _, s := range n.Text.Sentences {
		for _, w := range s.Words {
			if !yield(w) {
				return
			}
		}
	}
	slices.Values(n.heading)(yield)
}

func (n *Note) has(key string) bool {
	_, found := slices.BinarySearch(n.keys, key)
	return found
}

func (n *Note) isTitledWith(key string) bool {
	return slices.ContainsFunc(n.heading, func(w extract.Word) bool { return w.Key == key })
}

// shared returns the keys of both notes, in order.
func (n *Note) shared(other *Note) []string {
	return slices.DeleteFunc(slices.Clone(n.keys), func(key string) bool { return !other.has(key) })
}

// Vector returns one of the note's vectors, or the zero Vector.
func (n *Note) Vector() schemas.Vector {
	if len(n.vectors) == 0 {
		return schemas.Vector{}
	}
	return n.vectors[0]
}

// Prose returns the note's sentences on one line.
func (n *Note) Prose() string {
	texts := make([]string, len(n.Text.Sentences))
	for i, s := range n.Text.Sentences {
		texts[i] = s.Text
	}
	return strings.Join(texts, " ")
}

// IDs returns the ids of notes.
func IDs(notes []*Note) []schemas.ID {
	all := make([]schemas.ID, len(notes))
	for i, n := range notes {
		all[i] = n.ID
	}
	return all
}

func byTime(a, b *Note) int {
	if order := a.At.Compare(b.At); order != 0 {
		return order
	}
	return slices.Compare(a.ID[:], b.ID[:])
}
