package retrieval

import (
	"cmp"
	"slices"
	"strings"
	"unsafe"

	"gyrus/retrieval/internal/cosine"
	"gyrus/schemas"
)

// table is one workspace's index. Each passage and each claim has a slot,
// which a Shared pair has in common; the slices below are indexed by slot.
type table struct {
	roles   []role
	vectors []schemas.Vector
	lengths []float32
	repeats []uint64
	records []record
	free    []int32

	// A large table has a sketch for each slot, around the centre of the vectors
	// that it held when sketched was set. embedded counts those that it holds now.
	sketches           []cosine.Sketch
	centre             *cosine.Centre
	embedded, sketched int

	// first is the first slot of each memory; record.next leads to the others.
	first map[schemas.ID]int32
	// threads holds each thread's slots, by position.
	threads map[schemas.ID][]int32
	words   vocabulary

	entries, entryTerms int
	heldBytes           int
}

// role says what a slot is used for, so that a scan need not read its record.
type role uint8

const (
	isEntry role = 1 << iota
	isCurrent
	isFormer
	// hasSiblings marks an entry whose memory has others.
	hasSiblings
	isFactClaim
	isRoutineClaim
)

var claimRoles = map[schemas.Kind]role{schemas.Fact: isFactClaim, schemas.Routine: isRoutineClaim}

type record struct {
	// entry is never changed, so a Pool can keep it. A claim has its memory's first.
	entry *Entry
	terms []int32
	claim int32
	next  int32
}

const noSlot = -1

func newTable() *table {
	return &table{first: map[schemas.ID]int32{}, threads: map[schemas.ID][]int32{}, words: vocabulary{ids: map[string]int32{}}}
}

// put replaces what the table holds of a memory.
func (t *table) put(id schemas.ID, doc Document) {
	if slot, ok := t.first[id]; ok {
		for ; slot != noSlot; slot = t.remove(slot) {
		}
		delete(t.first, id)
	}
	if len(doc.Passages) == 0 {
		return
	}
	last, entry := int32(noSlot), (*Entry)(nil)
	for _, p := range doc.Passages {
		r := isEntry
		if p.Current {
			r |= isCurrent
		}
		if p.Former {
			r |= isFormer
		}
		if len(doc.Passages) > 1 {
			r |= hasSiblings
		}
		entry = new(p.Entry)
		entry.Speaker = strings.Clone(entry.Speaker)
		last = t.add(r, record{entry: entry, next: last}, p.Terms, p.Vector)
	}
	for _, claim := range doc.Claims {
		if !doc.Shared {
			last = t.add(0, record{entry: entry, next: last}, claim.Terms, claim.Vector)
		}
		t.roles[last] |= claimRoles[entry.Kind]
		t.records[last].claim, t.repeats[last] = int32(claim.ID), claim.RepeatKey
	}
	t.first[id] = last
}

func (t *table) add(r role, rec record, terms []string, vector schemas.Vector) int32 {
	slot := int32(len(t.roles))
	if n := len(t.free); n > 0 {
		slot, t.free = t.free[n-1], t.free[:n-1]
	} else {
		t.roles, t.vectors, t.lengths = append(t.roles, 0), append(t.vectors, schemas.Vector{}), append(t.lengths, 0)
		t.repeats, t.records = append(t.repeats, 0), append(t.records, record{})
	}
	// The copy lets go of the row that the vector was read from, and lies next to the one before it.
	vector.Values = slices.Clone(vector.Values)
	rec.terms = t.words.add(slot, terms, r&isEntry != 0)
	t.roles[slot], t.vectors[slot], t.lengths[slot], t.records[slot] = r, vector, float32(len(terms)), rec
	t.count(slot, 1)
	t.sketch(slot)
	if e := rec.entry; r&isEntry != 0 && e.Thread != (schemas.ID{}) {
		thread := t.threads[e.Thread]
		t.threads[e.Thread] = slices.Insert(thread, t.seek(thread, e.Position+1), slot)
	}
	return slot
}

// sketch keeps the sketches up with a slot's new vector. It makes all of them
// again when the centre was drawn from too few of today's vectors.
func (t *table) sketch(slot int32) {
	switch {
	case t.embedded > max(exactMax, 4*t.sketched):
		t.centre, t.sketched = cosine.CentreOf(t.vectors), t.embedded
		t.sketches = t.sketches[:0]
		for _, v := range t.vectors {
			t.sketches = append(t.sketches, t.centre.Sketch(v))
		}
	case t.centre == nil:
	case int(slot) == len(t.sketches):
		t.sketches = append(t.sketches, t.centre.Sketch(t.vectors[slot]))
	default:
		t.sketches[slot] = t.centre.Sketch(t.vectors[slot])
	}
}

// remove frees a slot, and returns the next of its memory.
func (t *table) remove(slot int32) int32 {
	rec, entry := t.records[slot], t.roles[slot]&isEntry != 0
	t.count(slot, -1)
	t.words.remove(slot, rec.terms, entry)
	if e := rec.entry; entry && e.Thread != (schemas.ID{}) {
		thread := t.threads[e.Thread]
		at := t.seek(thread, e.Position)
		at += slices.Index(thread[at:], slot)
		if t.threads[e.Thread] = slices.Delete(thread, at, at+1); len(thread) == 1 {
			delete(t.threads, e.Thread)
		}
	}
	t.roles[slot], t.vectors[slot], t.repeats[slot], t.records[slot] = 0, schemas.Vector{}, 0, record{}
	t.sketch(slot)
	t.free = append(t.free, slot)
	return rec.next
}

// count adds a slot to the totals, or with a sign of -1 takes it out.
func (t *table) count(slot int32, sign int) {
	const termBytes = 4 + 10 // in the record, and a posting with room to grow
	terms := len(t.records[slot].terms)
	t.heldBytes += sign * (len(t.vectors[slot].Values) + termBytes*terms)
	t.embedded += sign * min(len(t.vectors[slot].Values), 1)
	if t.roles[slot]&isEntry != 0 {
		t.entries += sign
		t.entryTerms += sign * t.records[slot].entry.Length
	}
}

// seek returns the index of a thread's first slot at or after a position.
func (t *table) seek(thread []int32, position int) int {
	at, _ := slices.BinarySearchFunc(thread, position, func(slot int32, position int) int {
		return cmp.Compare(t.records[slot].entry.Position, position)
	})
	return at
}

func (t *table) meanLength() float64 { return float64(t.entryTerms) / float64(max(t.entries, 1)) }

// sparse reports whether deletions have left most slots empty, so that the table is worth building again.
func (t *table) sparse() bool { return len(t.free) > 1024 && len(t.free) > len(t.roles)/2 }

// bytes estimates the table's size.
func (t *table) bytes() int64 {
	const (
		tableBytes = 1024
		slotBytes  = 150
		entryBytes = int(unsafe.Sizeof(Entry{})) + 64
		wordBytes  = 120
	)
	return int64(tableBytes + t.heldBytes + slotBytes*len(t.roles) + entryBytes*t.entries + wordBytes*len(t.words.lists))
}
