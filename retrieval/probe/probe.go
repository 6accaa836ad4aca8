// Package probe tells kinds of sentence apart, by their vectors and their words.
//
// A probe is fitted on model-written, model-labelled examples. Each line of their files starts
// with + for a sentence of the kind, with - for one that is not, or with ~ for one in between.
// To mend a miss, add examples like it and run `make fit-recall`.
package probe

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"gyrus/internal/vec"
	"gyrus/schemas"
)

// Set has the probes of one embedder's vectors. The zero Set rates by words alone.
type Set struct {
	Embedder string `json:"embedder"`
	Stated   Probe  `json:"stated"`
	Lasting  Probe  `json:"lasting"`
	Personal Probe  `json:"personal"`
}

// RateStated returns about 1 for a person's message that sets a standing rule or preference, and about 0 for another.
func (s *Set) RateStated(message string, v schemas.Vector) float32 {
	return rate(statedByWords(), s.Stated, message, v)
}

// RateLasting returns about 1 for a claim that matters in any conversation, such as who
// someone is, a preference or a rule, and about 0 for one that is passing or a detail.
func (s *Set) RateLasting(claim string, v schemas.Vector) float32 {
	return rate(lastingByWords(), s.Lasting, claim, v)
}

// LastingVector returns a query to which lasting claims are closest. It is empty for the zero Set.
func (s *Set) LastingVector() schemas.Vector { return vec.Quantize(s.Lasting.Weights) }

// RatePersonal returns about 1 for a claim that says who the user is, such as their home, work
// or family, about a half for a taste or habit, and about 0 for a project's rule or detail.
func (s *Set) RatePersonal(claim string, v schemas.Vector) float32 {
	return rate(personalByWords(), s.Personal, claim, v)
}

// PersonalVector returns a query to which personal claims are closest. It is empty for the zero Set.
func (s *Set) PersonalVector() schemas.Vector { return vec.Quantize(s.Personal.Weights) }

// Probe is a linear rating of vectors.
type Probe struct {
	Weights []float32 `json:"weights"`
	Bias    float32   `json:"bias"`
}

// wordsShare is how much a text's words count beside its vector.
const wordsShare = 0.3

func rate(byWords, byMeaning Probe, text string, v schemas.Vector) float32 {
	rating := byWords.Bias + dot(byWords.Weights, wordsVector(text))
	if len(v.Values) == 0 || len(v.Values) != len(byMeaning.Weights) {
		return rating
	}
	var sum float32
	for i, x := range v.Values {
		sum += float32(x) * byMeaning.Weights[i]
	}
	return wordsShare*rating + (1-wordsShare)*(sum*v.Scale+byMeaning.Bias)
}

var (
	//go:embed stated.txt
	statedExamples string
	//go:embed lasting.txt
	lastingExamples string
	//go:embed personal.txt
	personalExamples string
	// fittedJSON spares the default embedder the second that fitting takes. `make fit-recall` writes it.
	//
	//go:embed fitted.json
	fittedJSON []byte
)

var fitted = sync.OnceValues(func() (*Set, error) {
	set := new(Set)
	return set, json.Unmarshal(fittedJSON, set)
})

// Embedder makes the vectors of stored texts.
type Embedder interface {
	EmbedderName() string
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

// For returns the probes of an embedder, and fits them unless it is the default one.
func For(ctx context.Context, embedder Embedder) (*Set, error) {
	if set, err := fitted(); err != nil || set.Embedder == embedder.EmbedderName() {
		return set, err
	}
	return Fit(ctx, embedder)
}

// Fit fits the probes of an embedder.
func Fit(ctx context.Context, embedder Embedder) (*Set, error) {
	stated, err := embedExamples(ctx, embedder, schemas.PersonPrefix, statedExamples)
	if err != nil {
		return nil, err
	}
	lasting, err := embedExamples(ctx, embedder, "", lastingExamples)
	if err != nil {
		return nil, err
	}
	personal, err := embedExamples(ctx, embedder, "", personalExamples)
	if err != nil {
		return nil, err
	}
	return &Set{Embedder: embedder.EmbedderName(), Stated: regress(stated), Lasting: regress(lasting), Personal: regress(personal)}, nil
}

type example struct {
	text   string
	vector []float32
	label  float32
}

// readExamples gives each example the vector of its words.
func readExamples(prefix, lines string) (examples []example) {
	for line := range strings.Lines(lines) {
		text := prefix + strings.TrimSpace(line[1:])
		examples = append(examples, example{text, wordsVector(text), float32(strings.IndexByte("-~+", line[0])) / 2})
	}
	return examples
}

// embedExamples gives each example the embedder's vector.
func embedExamples(ctx context.Context, embedder Embedder, prefix, lines string) ([]example, error) {
	examples := readExamples(prefix, lines)
	texts := make([]string, len(examples))
	for i, e := range examples {
		texts[i] = e.text
	}
	vectors, err := embedder.Embed(ctx, texts)
	if err != nil {
		return nil, fmt.Errorf("embedding the examples of a probe: %w", err)
	}
	for i, vector := range vectors {
		examples[i].vector = vector
	}
	return examples, nil
}
