package text

import (
	"hash/maphash"
	"strings"
	"sync/atomic"
)

// WordCache keeps what was made of recent words, each at the place of its hash. The zero value is ready, and safe for concurrent use.
type WordCache[V any] struct {
	places [1 << 14]atomic.Pointer[cached[V]]
}

type cached[V any] struct {
	word  string
	value V
}

var wordSeed = maphash.MakeSeed()

// Get returns what compute makes of a word. Other callers get the same value, so it must not be changed.
func (c *WordCache[V]) Get(word string, compute func(word string) V) V {
	const wordMax = 64
	if len(word) > wordMax {
		return compute(word)
	}
	place := &c.places[maphash.String(wordSeed, word)%uint64(len(c.places))]
	known := place.Load()
	if known == nil || known.word != word {
		word = strings.Clone(word) // The copy lets go of the text around it.
		known = &cached[V]{word, compute(word)}
		place.Store(known)
	}
	return known.value
}
