package retrieval

import (
	_ "embed"
	"encoding/binary"
	"strings"
	"sync"

	"gyrus/internal/vec"
	"gyrus/retrieval/internal/cosine"
	"gyrus/schemas"
)

// The role map is for the vectors of one embedder.
const (
	roleEmbedder             = "intfloat/e5-small-v2"
	roleDimensions, roleRank = 384, 48
)

// roleMapBytes is written by train/hops.py.
//
//go:embed follow_roles.bin
var roleMapBytes []byte

// roleMap tells whether a fact answers a hop that is worded otherwise, and the right way round. To the
// embedder alone, "the boss of" Ana is as close to "Ana manages Omar" as to "Ana reports to Lena".
type roleMap struct {
	MeanHop, MeanFact [roleDimensions]float32
	Hop               [roleRank][roleDimensions]float32
	// Fact is for a fact in which the known name comes first, and for one in which it comes later.
	Fact [2][roleRank][roleDimensions]float32
}

var loadRoleMap = sync.OnceValue(func() *roleMap {
	m := new(roleMap)
	if _, err := binary.Decode(roleMapBytes, binary.LittleEndian, m); err != nil {
		panic("retrieval: follow_roles.bin: " + err.Error())
	}
	return m
})

// KnowsRoles reports whether the role map fits the vectors of an embedder.
func KnowsRoles(embedder string) bool {
	name, _, _ := strings.Cut(embedder, "@")
	return name == roleEmbedder
}

// roleProbe scores facts for one hop, with the known name in one place: by their product with vector, less usual.
type roleProbe struct {
	vector cosine.Query
	usual  float32
}

// probesFor returns a hop's probes: for facts in which the known name comes first, and later.
func (m *roleMap) probesFor(hop schemas.Vector) (probes [2]roleProbe) {
	if len(hop.Values) != roleDimensions {
		return probes
	}
	var centred [roleDimensions]float32
	for i, x := range hop.Values {
		centred[i] = float32(float32(x)*hop.Scale) - m.MeanHop[i]
	}
	var wanted [2][roleDimensions]float32
	for r := range roleRank {
		weight := dot(centred[:], m.Hop[r][:])
		for i := range roleDimensions {
			wanted[0][i] += float32(weight * m.Fact[0][r][i])
			wanted[1][i] += float32(weight * m.Fact[1][r][i])
		}
	}
	for place := range probes {
		probe := vec.Quantize(wanted[place][:])
		for i, x := range probe.Values {
			probes[place].usual += float32(float32(x) * probe.Scale * m.MeanFact[i])
		}
		probes[place].vector = cosine.NewQuery(probe)
	}
	return probes
}
