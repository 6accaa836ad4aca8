package retrieval

import (
	"bytes"
	_ "embed"
	"encoding/binary"
	"math"
	"slices"
	"sync"

	"gyrus/internal/text"
	"gyrus/internal/text/names"
	"gyrus/internal/vec"
	"gyrus/retrieval/internal/cosine"
	"gyrus/schemas"
)

// The role map is for the vectors of one embedder.
const (
	roleEmbedder             = "intfloat/e5-small-v2+14315f9e"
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
// Its last two numbers are for replacing and isFormerValue.
type Role [roleRank + 2]float32

func (r *Role) dot(other *Role) float32 { return dot(r[:roleRank], other[:]) }

// replacing is the log odds that a fact takes the place of earlier ones in its role: the name
// has one such value, as of "lives in", or the fact tells of a change, as "now depends on" does.
func (r *Role) replacing() float32 { return r[roleRank] }

// Likeness is about 1 for two facts that say the same kind of thing of their name, and about 0 for others.
func (r *Role) Likeness(other *Role) float32 {
	return r.dot(other) / max(float32(math.Sqrt(float64(r.dot(r)*other.dot(other)))), 1e-6)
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
	var stored [3][len(Role{})][roleDimensions + 1]float32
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
		m.words[string(word)], rest = after[:len(Role{})], after[len(Role{}):]
	}
	return m
})

// KnowsRoles reports whether the role map fits the vectors of an embedder.
func KnowsRoles(embedder string) bool { return embedder == roleEmbedder }

// apply adds a vector's part to a role. A missing vector has none.
func (p *projection) apply(v schemas.Vector, role Role) Role {
	if len(v.Values) == roleDimensions {
		var products Role
		query := cosine.NewQuery(v)
		p.rows.compare(&query, products[:])
		for r := range role {
			role[r] += products[r] + p.offsets[r]
		}
	}
	return role
}

// Among the words of a hop or a fact, these stand for the name in question and for any other.
const knownName, otherName = "@", "#"

// roleFeatures returns each word with its side of the name and whether another name came first, and each pair of words. train/roles/role_map.py makes the same.
func roleFeatures(words []string) (features []string) {
	sides, last := "<>", ""
	if slices.Contains(words[:max(slices.Index(words, knownName), 0)], otherName) {
		sides = "[]"
	}
	side := sides[:1]
	for _, word := range words {
		if word == "the" || word == "a" || word == "an" {
			continue
		}
		if word == knownName {
			side = sides[1:]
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

// ofFeatures returns the part of a role that comes from the features of a hop ("h") or of a fact ("f").
func (m *roleMap) ofFeatures(kind string, features []string) (role Role) {
	for _, feature := range features {
		for r, x := range m.words[kind+feature] {
			role[r] += float32(int8(x)) * roleWordUnit //nolint:gosec // The bytes are signed.
		}
	}
	return role
}

// ofHop returns what a hop with some vector asks.
func (m *roleMap) ofHop(h hop, v schemas.Vector) Role {
	return m.hop.apply(v, m.ofFeatures("h", roleFeatures(slices.Concat(h.before, []string{knownName}, h.after))))
}

// ofFact returns what a fact with some names says of the one at a span.
func (m *roleMap) ofFact(fact string, all []names.Name, at text.Span, v schemas.Vector) Role {
	comesLater := slices.ContainsFunc(all, func(n names.Name) bool { return n.End <= at.Start })
	features := append(roleFeatures(maskNames(fact, all, at)), kindsOfNames(all, at))
	return m.fact[int(flag(comesLater))].apply(v, m.ofFeatures("f", features))
}

// isFormerValue reports whether a fact gives the name at a span as the value that no longer holds. It needs no vector.
func (m *roleMap) isFormerValue(fact string, all []names.Name, at text.Span) bool {
	return m.ofFeatures("f", roleFeatures(maskNames(fact, all, at)))[roleRank+1] > 0
}

// maskNames returns a fact's words, with knownName for the name at a span and otherName for the rest.
func maskNames(fact string, all []names.Name, at text.Span) (words []string) {
	for _, span := range text.Words(fact) {
		written := span.Of(fact)
		bare := names.WithoutPossessive(written)
		word := text.Fold(bare)
		if overlap(span, at) {
			word = knownName
		} else if slices.ContainsFunc(all, func(n names.Name) bool { return overlap(span, n.Span) }) {
			word = otherName
		}
		if len(words) == 0 || words[len(words)-1] != word {
			words = append(words, word)
		}
		if bare != written {
			words = append(words, "'s")
		}
	}
	return words
}

// kindsOfNames is the feature that tells whether the name at a span, and the first other one, may be people.
func kindsOfNames(all []names.Name, at text.Span) string {
	known, other := "thing", "none"
	for _, name := range slices.Backward(all) {
		kind := "thing"
		if name.MayBePerson() {
			kind = "person"
		}
		if overlap(name.Span, at) {
			known = kind
		} else {
			other = kind
		}
	}
	return known + ":" + other
}

func overlap(a, b text.Span) bool { return a.Start < b.End && b.Start < a.End }

// RoleOf returns what a claim says of a name, or false if it lacks the name. Its vector is of an embedder that KnowsRoles.
func RoleOf(claim ClaimQuery, key string) (role Role, found bool) {
	at, found := names.Locate(claim.Text, key)
	if found {
		role = loadRoleMap().ofFact(claim.Text, names.In(claim.Text), at, claim.Vector)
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
		for r, row := range m.fact[place].rows.all[:roleRank] {
			weight := role[r] * row.Scale
			for i, x := range row.Values[:roleDimensions] {
				sum[i] += float32(weight * float32(x))
			}
		}
		probes[place] = roleProbe{cosine.NewQuery(vec.Quantize(sum[:])), role.dot(&m.fact[place].offsets)}
	}
	return probes
}
