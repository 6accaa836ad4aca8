package probe

import (
	"math"
	"sync"

	"gyrus/internal/text"
	"gyrus/internal/vec"
	"gyrus/schemas"
)

// The probes of words need no embedder, and take milliseconds to fit.
var (
	statedByWords   = sync.OnceValue(func() Probe { return regress(readExamples(schemas.PersonPrefix, statedExamples)) })
	lastingByWords  = sync.OnceValue(func() Probe { return regress(readExamples("", lastingExamples)) })
	personalByWords = sync.OnceValue(func() Probe { return regress(readExamples("", personalExamples)) })
)

// wordsVector hashes the first words of a text into a vector of about unit length.
func wordsVector(s string) []float32 {
	const size, lengthMax = 2048, 300
	vector, words := make([]float32, size), text.FoldedWords(text.Shorten(s, lengthMax))
	for _, word := range words {
		vector[vec.Key(text.Stem(word))%size] = float32(1 / math.Sqrt(float64(len(words))))
	}
	return vector
}
