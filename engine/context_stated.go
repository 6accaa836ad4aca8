package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"gyrus/internal/text"
	"gyrus/internal/vec"
	"gyrus/retrieval/probe"
	"gyrus/schemas"
)

const (
	// How many of the newest Moments are read for stated preferences, how many of those are shown, and how much of each.
	statedRead, statedShown, statedTextMax = 400, 3, 200
	// A message that is longer than typedMax was pasted, and its rules may be anybody's.
	typedMax = 1500
	// sentencesMax is how many sentences are rated by their vectors, which may have to be made.
	sentencesMax = 32
	// statedFrom is the rating from which a sentence is taken for a standing preference.
	statedFrom = 0.55
)

// probeSet returns the embedder's probes, or while there is no embedder those that rate by words.
func (e *Engine) probeSet(ctx context.Context) probe.Set {
	if known := e.probes.Load(); known != nil {
		return *known
	}
	if e.awaitModels(ctx) != nil || !e.EmbedderNamed() {
		return probe.Set{}
	}
	// A caller that gives up must not leave the next to start again.
	set, err := probe.For(context.WithoutCancel(ctx), e.Models)
	if err != nil {
		e.noteModelFailure(ctx, err)
		return probe.Set{}
	}
	e.probes.Store(set)
	return *set
}

// sentence is one sentence of a person's message, with PersonPrefix before it.
type sentence struct {
	message *schemas.Memory
	text    string
	// guess is its rating by its own words and the whole message's vector.
	guess float32
}

// statedPreferences returns the latest preferences that the person gave in captured messages, from which no Fact has been drawn.
// A short conversation ends without reflection, and what was asked for in it must still reach the next one.
func (e *Engine) statedPreferences(ctx context.Context, workspace schemas.Workspace) (stated []schemas.Excerpt, _ error) {
	messages, err := e.DB.UncitedPrompts(ctx, workspace.ID, statedRead)
	if err != nil {
		return nil, fmt.Errorf("reading the latest messages: %w", err)
	}
	probes, vectors, texts := e.probeSet(ctx), e.newEmbedder(unlimited), []string{}
	sentences := likeliestSentences(messages, &probes)
	for _, s := range sentences {
		vectors.reuse(s.message)
		texts = append(texts, s.text)
	}
	vectors.embed(ctx, texts)
	said := map[*schemas.Memory][]string{}
	for _, s := range sentences {
		if probes.RateStated(s.text, vec.Of(vectors.made, s.text)) >= statedFrom {
			said[s.message] = append(said[s.message], strings.TrimPrefix(s.text, schemas.PersonPrefix))
		}
	}
	for _, m := range messages {
		own := said[m]
		slices.SortFunc(own, func(a, b string) int { return strings.Index(m.Body, a) - strings.Index(m.Body, b) })
		excerpt := schemas.Excerpt{ID: m.ID, Text: "The user said: " + text.Shorten(strings.Join(own, " "), statedTextMax), Date: m.OccurredAt.Format(time.DateOnly)}
		if len(own) > 0 && len(stated) < statedShown && !slices.ContainsFunc(stated, func(later schemas.Excerpt) bool { return later.Text == excerpt.Text }) {
			stated = append(stated, excerpt)
		}
	}
	return stated, nil
}

// likeliestSentences returns the few sentences of some messages that are worth a vector of their own.
func likeliestSentences(messages []*schemas.Memory, probes *probe.Set) (sentences []sentence) {
	const guessMin = 0.3
	for _, m := range messages {
		if len(m.Body) > typedMax {
			continue
		}
		var whole schemas.Vector
		for _, only := range m.Vectors {
			if m.VectorModel == probes.Embedder {
				whole = only
			}
		}
		for line := range strings.Lines(strings.TrimPrefix(m.Body, schemas.PersonPrefix)) {
			for _, span := range text.Sentences(line) {
				s := sentence{message: m, text: schemas.PersonPrefix + span.Trim(line).Of(line)}
				// One sentence of a long message barely moves its vector.
				s.guess = max(probes.RateStated(s.text, whole), probes.RateStated(s.text, schemas.Vector{}))
				if s.guess >= guessMin && !strings.HasSuffix(s.text, "?") {
					sentences = append(sentences, s)
				}
			}
		}
	}
	slices.SortStableFunc(sentences, func(a, b sentence) int { return cmp.Compare(b.guess, a.guess) })
	return sentences[:min(len(sentences), sentencesMax)]
}
