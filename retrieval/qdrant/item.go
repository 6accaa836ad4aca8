package qdrant

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json/v2"
	"errors"
	"math"
	"slices"
	"strconv"
	"time"

	pb "github.com/qdrant/go-client/qdrant"

	"gyrus/internal/text"
	"gyrus/retrieval"
	"gyrus/schemas"
)

// Format changes with the points' layout and with what Derive makes of a
// memory, so that older copies are rebuilt.
const Format = "5." + text.TermsVersion

// item is one point: a passage, a claim, or both at once.
type item struct {
	// Entry is the passage's. For a claim alone it has only Memory and Kind.
	Entry retrieval.Entry
	// Slot is the item's place among its memory's.
	Slot    int
	Passage bool
	// Claim is the claim's id, or 0.
	Claim  int    `json:",omitzero"`
	Repeat uint64 `json:",omitzero"`

	terms  []int32
	vector schemas.Vector
}

// ref tells items apart.
type ref struct {
	memory schemas.ID
	slot   int
}

func (it *item) ref() ref { return ref{it.Entry.Memory, it.Slot} }

// tenant makes a workspace's hashes. They differ between workspaces, so none
// of them lengthens another's lists in Qdrant's indexes.
type tenant schemas.ID

func (t tenant) hash(parts ...string) [sha256.Size]byte {
	data := append(make([]byte, 0, 96), t[:]...)
	for _, part := range parts {
		data = append(append(data, part...), 0)
	}
	return sha256.Sum256(data)
}

func (t tenant) key(parts ...string) int64 {
	sum := t.hash(parts...)
	return int64(binary.LittleEndian.Uint64(sum[:]))
}

func (t tenant) term(text string) int32 { return int32(t.key(text)) }

func (t tenant) terms(texts []string) []int32 {
	hashes := make([]int32, len(texts))
	for i, text := range texts {
		hashes[i] = t.term(text)
	}
	return hashes
}

func (t tenant) memoryKey(id schemas.ID) int64 { return t.key("memory", string(id[:])) }

func (t tenant) memoryKeys(ids []schemas.ID) []int64 {
	keys := make([]int64, len(ids))
	for i, id := range ids {
		keys[i] = t.memoryKey(id)
	}
	return keys
}

func (t tenant) repeatKey(key uint64) int64 { return t.key("repeat", strconv.FormatUint(key, 36)) }

// place is a position in a thread.
type place struct {
	thread   schemas.ID
	position int
}

func (t tenant) placeKey(p place) int64 {
	return t.key("place", string(p.thread[:]), strconv.Itoa(p.position))
}

func (t tenant) pointID(r ref) *pb.PointId {
	sum := t.hash("point", string(r.memory[:]), strconv.Itoa(r.slot))
	return pb.NewID(schemas.ID(sum[:16]).String())
}

// items returns a memory's points.
func (t tenant) items(analyzer *text.Analyzer, m *schemas.Memory, model string) []*item {
	doc := retrieval.Derive(analyzer, m, model)
	var items []*item
	for _, p := range doc.Passages {
		items = append(items, &item{Entry: p.Entry, Slot: len(items), Passage: true, terms: t.terms(p.Terms), vector: p.Vector})
	}
	for _, claim := range doc.Claims {
		it := items[0]
		if !doc.Shared {
			it = &item{Entry: retrieval.Entry{Memory: m.ID, Kind: m.Kind}, Slot: len(items), terms: t.terms(claim.Terms), vector: claim.Vector}
			items = append(items, it)
		}
		it.Claim, it.Repeat = claim.ID, claim.RepeatKey
	}
	return items
}

// tally returns what a memory's items add to the workspace's counts.
func tally(memory schemas.ID, items []*item) schemas.TermTally {
	sum := schemas.TermTally{Memory: memory}
	for _, it := range items {
		if it.Passage {
			sum.Entries, sum.Length = sum.Entries+1, sum.Length+it.Entry.Length
			sum.Terms = append(sum.Terms, distinct(it.terms)...)
		}
	}
	return sum
}

func distinct(terms []int32) []int32 { return slices.Compact(slices.Sorted(slices.Values(terms))) }

// The labels of fieldIs.
const isCurrent, isFormer, isMark = "current", "former", "mark"

func isKind(kind schemas.Kind) string  { return "kind:" + string(kind) }
func isClaim(kind schemas.Kind) string { return "claim:" + string(kind) }

func (t tenant) tagKey(tag string) int64 { return t.key("tag", tag) }

// instant is a time as the ranged fields hold it.
func instant(at time.Time) int64 { return at.UnixMicro() }

// point returns an item as Qdrant stores it. The sparse vector has BM25's
// factor for each term, and a query's has their rarities.
func (t tenant) point(it *item, meanLength float32) (*pb.PointStruct, error) {
	packed, err := it.pack()
	if err != nil {
		return nil, err
	}
	e := &it.Entry
	labels, keys := []any{}, []any{t.memoryKey(e.Memory)}
	payload := map[string]any{fieldWorkspace: schemas.ID(t).String(), fieldItem: packed}
	if it.Claim != 0 {
		labels, keys = append(labels, isClaim(e.Kind)), append(keys, t.repeatKey(it.Repeat))
	}
	if it.Passage {
		if labels = append(labels, isKind(e.Kind)); e.Current {
			labels = append(labels, isCurrent)
		} else if e.Former {
			labels = append(labels, isFormer)
		}
		for _, tag := range e.Tags {
			keys = append(keys, t.tagKey(tag))
		}
		if e.Thread != (schemas.ID{}) {
			keys = append(keys, t.placeKey(place{e.Thread, e.Position}))
		}
		payload[fieldFrom], payload[fieldOccurred], payload[fieldInstant] = instant(e.From), instant(e.OccurredAt), instant(e.Instant())
		if !e.Until.IsZero() {
			payload[fieldUntil] = instant(e.Until)
		}
	}
	payload[fieldIs], payload[fieldKeys] = labels, keys

	vectors := map[string]*pb.Vector{}
	if len(it.vector.Values) > 0 {
		vectors[denseVector] = pb.NewVectorDense(floats(it.vector))
	}
	if len(it.terms) > 0 {
		factors := map[int32]float32{}
		for _, term := range it.terms {
			factors[term]++
		}
		for term, count := range factors {
			factors[term] = retrieval.Saturate(count, float32(len(it.terms)), meanLength)
		}
		vectors[sparseVector] = pb.NewVectorSparse(sparse(factors))
	}
	values, err := pb.TryValueMap(payload)
	return &pb.PointStruct{Id: t.pointID(it.ref()), Vectors: pb.NewVectorsMap(vectors), Payload: values}, err
}

func floats(v schemas.Vector) []float32 {
	values := make([]float32, len(v.Values))
	for i, x := range v.Values {
		values[i] = float32(x) * v.Scale
	}
	return values
}

func sparse(weights map[int32]float32) (indices []uint32, values []float32) {
	for term, weight := range weights {
		indices, values = append(indices, uint32(term)), append(values, weight)
	}
	return indices, values
}

// packedItem is an item as fieldItem holds it. With its own terms and vector
// at hand, a candidate is scored exactly as the in-process index would score it.
type packedItem struct {
	item
	Terms, Vector []byte
	Scale         uint32
}

func (it *item) pack() (string, error) {
	packed := packedItem{item: *it, Scale: math.Float32bits(it.vector.Scale)}
	var termsErr, vectorErr error
	packed.Terms, termsErr = binary.Append(nil, binary.LittleEndian, it.terms)
	packed.Vector, vectorErr = binary.Append(nil, binary.LittleEndian, it.vector.Values)
	text, err := json.Marshal(packed, json.OmitZeroStructFields(true))
	return string(text), errors.Join(termsErr, vectorErr, err)
}

func unpack(payload map[string]*pb.Value) (*item, error) {
	var packed packedItem
	if err := json.Unmarshal([]byte(payload[fieldItem].GetStringValue()), &packed); err != nil {
		// The decoder's message could quote a tag.
		return nil, errors.New("a point is damaged; run gyrus reindex")
	}
	it := &packed.item
	it.terms = make([]int32, len(packed.Terms)/4)
	it.vector = schemas.Vector{Scale: math.Float32frombits(packed.Scale), Values: make([]int8, len(packed.Vector))}
	_, termsErr := binary.Decode(packed.Terms, binary.LittleEndian, it.terms)
	_, vectorErr := binary.Decode(packed.Vector, binary.LittleEndian, it.vector.Values)
	return it, errors.Join(termsErr, vectorErr)
}
