package engine

import (
	"context"
	"slices"
	"sync"

	"gyrus/engine/files"
	"gyrus/internal/vec"
	"gyrus/schemas"
)

// phrasesKept bounds phraseVectors, which starts afresh when it is full.
const phrasesKept = 2048

// phraseVectors has the vectors of phrases such as "the owner of", which questions repeat.
type phraseVectors struct {
	sync.Mutex
	known map[uint64]schemas.Vector
}

// embedPhrase returns a phrase's vector. If the embedder fails, the search goes on without one.
func (e *Engine) embedPhrase(ctx context.Context, phrase string) (schemas.Vector, error) {
	key := vec.Key(phrase)
	e.phrases.Lock()
	vector, known := e.phrases.known[key]
	e.phrases.Unlock()
	if known {
		return vector, nil
	}
	embedding, err := e.Models.EmbedQuery(ctx, phrase)
	if err != nil {
		e.noteModelFailure(ctx, err)
		return vector, ctx.Err()
	}
	e.phrases.Lock()
	defer e.phrases.Unlock()
	if e.phrases.known == nil || len(e.phrases.known) == phrasesKept {
		e.phrases.known = map[uint64]schemas.Vector{}
	}
	e.phrases.known[key] = vec.Quantize(embedding)
	return e.phrases.known[key], nil
}

// objectAliases returns the other names of each name's object, if it has one.
func (e *Engine) objectAliases(ctx context.Context, workspace schemas.ID, names []string) (map[string][]string, error) {
	keys := make([]string, len(names))
	for i, name := range names {
		keys[i] = files.Fold(name)
	}
	objects, err := e.DB.ObjectNames(ctx, workspace, keys)
	aliases := map[string][]string{}
	for i, key := range keys {
		if at := slices.IndexFunc(objects, func(all []string) bool { return slices.Contains(all, key) }); at >= 0 {
			aliases[names[i]] = slices.DeleteFunc(slices.Clone(objects[at]), func(name string) bool { return name == key })
		}
	}
	return aliases, err
}
