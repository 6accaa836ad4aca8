package retrieval

import (
	"bytes"
	_ "embed"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"sync"

	"gyrus/internal/text"
	"gyrus/internal/text/names"
	"gyrus/internal/vec"
	"gyrus/retrieval/internal/cosine"
	"gyrus/schemas"
)

// The role map is for the vectors of one embedder.
const (
	roleEmbedder             = "intfloat/e5-small-v2"
	roleDimensions, roleRank = 384, 48
	// roleWordUnit is what 1 stands for in a word's part of a Role.
	roleWordUnit = 1.0 / 32
)

// roleMapBytes is written by train/roles/role_map.py.
//
//go:embed follow_roles.bin
var roleMapBytes []byte

// Role stands for what a fact says of one of its names, or what a hop asks of one. To the embedder
// alone, "the boss of" Ana is as close to "Ana manages Omar" as to "Ana reports to Lena".
type Role [roleRank]float32

// Likeness is about 1 for two facts that say the same kind of thing of their name, and about 0 for others.
func (r *Role) Likeness(other *Role) float32 {
	return dot(r[:], other[:]) / max(float32(math.Sqrt(float64(dot(r[:], r[:])*dot(other[:], other[:])))), 1e-6)
}

// roleMap makes a Role from a text's vector and the words around the name.
type roleMap struct {
	hop projection
	// fact is for a fact in which the name comes first, and for one in which it comes later.
	fact [2]projection
	// words has the part that each of roleFeatures adds, as signed bytes.
	words map[string][]byte
}

// projection takes a vector to a Role.
type projection struct {
	rows    vectorList
	offsets Role
}

var loadRoleMap = sync.OnceValue(func() *roleMap {
	var stored [3][roleRank][roleDimensions + 1]float32
	size, err := binary.Decode(roleMapBytes, binary.LittleEndian, &stored)
	if err != nil {
		panic("retrieval: follow_roles.bin: " + err.Error())
	}
	m := &roleMap{words: map[string][]byte{}}
	for i, p := range []*projection{&m.hop, &m.fact[0], &m.fact[1]} {
		for r, row := range stored[i] {
			p.rows.add(vec.Quantize(row[:roleDimensions]))
			p.offsets[r] = row[roleDimensions]
		}
	}
	for rest := roleMapBytes[size:]; len(rest) > 0; {
		word, after, _ := bytes.Cut(rest, []byte{0})
		m.words[string(word)], rest = after[:roleRank], after[roleRank:]
	}
	return m
})

// KnowsRoles reports whether the role map fits the vectors of an embedder.
func KnowsRoles(embedder string) bool {
	name, _, _ := strings.Cut(embedder, "@")
	return name == roleEmbedder
}

// apply adds a vector's part to a role. A missing vector has none.
func (p *projection) apply(v schemas.Vector, role Role) Role {
	if len(v.Values) == roleDimensions {
		var products Role
		query := cosine.NewQuery(v)
		query.Scan(p.rows.all, p.rows.places, products[:])
		for r := range role {
			role[r] += products[r] + p.offsets[r]
		}
	}
	return role
}

// Among the words of a hop or a fact, these stand for the name in question and for any other.
const knownName, otherName = "@", "#"

// roleFeatures returns each word with its side of the name, and each pair of words. train/roles/role_map.py makes the same.
func roleFeatures(words []string) (features []string) {
	side, last := "<", ""
	for _, word := range words {
		if word == "the" || word == "a" || word == "an" {
			continue
		}
		if word == knownName {
			side = ">"
		} else {
			features = append(features, side+word)
		}
		if last != "" {
			features = append(features, last+" "+word)
		}
		last = word
	}
	return features
}

// ofWords returns the part of a role that comes from the words of a hop ("h") or of a fact ("f").
func (m *roleMap) ofWords(kind string, words []string) (role Role) {
	for _, feature := range roleFeatures(words) {
		for r, x := range m.words[kind+feature] {
			role[r] += float32(int8(x)) * roleWordUnit //nolint:gosec // The bytes are signed.
		}
	}
	return role
}

// ofHop returns what a hop with some vector asks.
func (m *roleMap) ofHop(h hop, v schemas.Vector) Role {
	return m.hop.apply(v, m.ofWords("h", slices.Concat(h.before, []string{knownName}, h.after)))
}

// ofFact returns what a fact with some names says of the one at a span, and the part of that which comes from its words.
func (m *roleMap) ofFact(fact string, all []names.Name, at text.Span, v schemas.Vector) (role, ofWords Role) {
	var words []string
	later := 0
	for _, span := range text.Words(fact) {
		written := span.Of(fact)
		bare := names.WithoutPossessive(written)
		word := text.Fold(bare)
		if overlap(span, at) {
			word = knownName
		} else if slices.ContainsFunc(all, func(n names.Name) bool { return overlap(span, n.Span) }) {
			word, later = otherName, max(later, int(flag(span.Start < at.Start)))
		}
		if len(words) == 0 || words[len(words)-1] != word {
			words = append(words, word)
		}
		if bare != written {
			words = append(words, "'s")
		}
	}
	ofWords = m.ofWords("f", words)
	return m.fact[later].apply(v, ofWords), ofWords
}

func overlap(a, b text.Span) bool { return a.Start < b.End && b.Start < a.End }

// RoleOf returns what a claim says of a name, or false if it lacks the name. Its vector is of an embedder that KnowsRoles.
func RoleOf(claim ClaimQuery, key string) (role Role, found bool) {
	at, found := names.Locate(claim.Text, key)
	if found {
		role, _ = loadRoleMap().ofFact(claim.Text, names.In(claim.Text), at, claim.Vector)
	}
	return role, found
}

// roleProbe gives the product of a role with the part of a fact's role that comes from its vector, without projecting each fact.
type roleProbe struct {
	vector cosine.Query
	offset float32
}

// probesFor returns a role's probes: for facts in which the name comes first, and later.
func (m *roleMap) probesFor(role *Role) (probes [2]roleProbe) {
	for place := range probes {
		var sum [roleDimensions]float32
		for r, row := range m.fact[place].rows.all {
			weight := role[r] * row.Scale
			for i, x := range row.Values[:roleDimensions] {
				sum[i] += float32(weight * float32(x))
			}
		}
		probes[place] = roleProbe{cosine.NewQuery(vec.Quantize(sum[:])), dot(role[:], m.fact[place].offsets[:])}
	}
	return probes
}
