package cosine

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"gyrus/internal/vec"
	"gyrus/schemas"
)

func randomVector(rng *rand.Rand, size int, extreme bool) schemas.Vector {
	v := schemas.Vector{Scale: rng.Float32() / 100, Values: make([]int8, size)}
	for i := range v.Values {
		if v.Values[i] = int8(rng.IntN(255) - 127); extreme {
			v.Values[i] = -127
		}
	}
	return v
}

// Run it with GODEBUG=cpu.avx512f=off for the AVX2 kernel.
func TestEveryKernelGivesThePlainResult(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		size := rapid.SampledFrom([]int{0, 3, 100, 128, 384, 3072}).Draw(t, "size")
		extreme := rapid.Bool().Draw(t, "extreme")
		vectors := []schemas.Vector{{}, randomVector(rng, size+128, false)}
		for range 5 {
			vectors = append(vectors, randomVector(rng, size, extreme))
		}
		picks := make([]int32, rapid.IntRange(0, 600).Draw(t, "picks"))
		want := make([]float32, len(picks))
		query := NewQuery(randomVector(rng, size, extreme))
		for i := range picks {
			picks[i], want[i] = rng.Int32N(int32(len(vectors))), Missing
			if picks[i] >= 2 && size > 0 {
				want[i] = vec.Cosine(vectors[picks[i]], query.Vector)
			}
		}
		got := make([]float32, len(picks))
		if query.Scan(vectors, picks, got); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
