package retrieval

import (
	"context"
	_ "embed"
	"math"
	"slices"
	"sync"
	"unicode"

	"gyrus/schemas"
)

// HelpSignals are the measures by which a hit is offered for a prompt unasked. Unlike
// Signals, they compare between searches, since the choice is also whether to say anything.
type HelpSignals = map[string]float32

// HelpWeights turn HelpSignals into log odds against silence.
type HelpWeights struct {
	Usual HelpSignals `json:"usual"`
	// WordsOnly is for a prompt without a vector.
	WordsOnly HelpSignals `json:"words_only"`
}

// helpWeightsJSON is written by `make fit-recall`.
//
//go:embed help_weights.json
var helpWeightsJSON []byte

var helpWeights = sync.OnceValue(func() *HelpWeights { return mustDecode[HelpWeights]("help_weights.json", helpWeightsJSON) })

const (
	// offeredMax is the most hits that are offered unasked.
	offeredMax = 3
	// oddsMin is the odds, against silence, from which anything is offered. Words alone mislead more often, so they need more.
	oddsMin, wordsOnlyOddsMin = 0.6, 1.5
	// offeredShare is the least that a further hit is likely to help, as a share of the first one's chance.
	offeredShare = 0.1
)

// Offers returns the hits that might be offered for a prompt, each with its signals. It is what their weights are fitted on.
func (s *Searcher) Offers(ctx context.Context, req Request) (ids []schemas.ID, signals []HelpSignals, _ error) {
	req.Unasked = true
	run := s.begin(req, searchLimit)
	defer run.end()
	hits, err := run.hits(ctx, "")
	for i := 0; i < len(hits) && !run.overview; i++ {
		ids, signals = append(ids, hits[i].Memory.ID), append(signals, run.helpSignals(&hits[i]))
	}
	return ids, signals, err
}

// refersBack finds the words by which a prompt such as "fix it" leans on the conversation.
var refersBack = pattern(` (it|that|this|them|those|these|again) `)

func (s *search) helpSignals(h *Hit) HelpSignals {
	c, scorer := h.scored, &s.scorer
	closeness, rule := c.closeness, float32(0)
	if h.claim != nil {
		closeness, rule = max(closeness, s.claimCloseness(h.Memory, h.claim)), s.rateLasting(h.Memory, h.claim)
	}
	// These are the rarity of the prompt's words that no memory has, that some memory has, and that this one has.
	unknown := scorer.rarity / max(scorer.findable, 0.01) * (1 - scorer.findable)
	known, shared := max(scorer.rarity-unknown/2, 0), c.coverage*scorer.rarity
	return HelpSignals{
		"any":       1,
		"closeness": closeness,
		"note":      c.closeness,
		"typical":   scorer.typical,
		"size":      log1p(float32(min(s.pool.Entries, 2000))),
		"length":    log1p(float32(min(len(h.Title)+len(h.Body), 1000)) / 100),
		"rarity":    log1p(shared),
		"shared":    min(shared, 40) / 10,
		"phrase":    log1p(c.Signals[sigPhrase] * scorer.rarity),
		"known":     log1p(known),
		"unknown":   log1p(unknown),
		"pasted":    looksPasted(s.Query),
		"follow_up": flag(len(s.question.terms) < 3 && refersBack().MatchString(s.question.words)),
		"gained":    min(max(float32(h.points)-c.Score, -5), 5),
		"rule":      rule,
		"routine":   flag(h.Memory.Kind == schemas.Routine),
		"moment":    flag(h.Memory.Kind == schemas.Moment),
	}
}

func log1p(x float32) float32 { return float32(math.Log1p(float64(x))) }

// looksPasted is about 0 for prose, and 1 for text of which a tenth is digits and signs, such as
// code or an error. To the embedder, all such text is somewhat close to any note about an error.
func looksPasted(prompt string) float32 {
	var signs, all float32
	for _, r := range prompt {
		signs, all = signs+flag(!unicode.IsLetter(r) && !unicode.IsMark(r) && !unicode.IsSpace(r)), all+1
	}
	// A few words with a question mark are no paste.
	share := min(10*signs/max(all, 40), 1)
	return share * share
}

// keepHelpful keeps the few hits that are likeliest to help with a prompt, or none if silence is likelier to be right.
func (s *search) keepHelpful(hits []Hit) []Hit {
	if s.overview {
		return hits[:min(len(hits), offeredMax)]
	}
	weights, needed := helpWeights().Usual, oddsMin
	if len(s.Vector.Values) == 0 {
		weights, needed = helpWeights().WordsOnly, wordsOnlyOddsMin
	}
	// Silence has odds of 1. A hit that may be outdated gives a share of its odds to the newer one.
	odds, total := map[schemas.ID]float64{}, 0.0
	for i := range hits {
		var points float32
		for name, x := range s.helpSignals(&hits[i]) {
			points += x * weights[name]
		}
		own, h := math.Exp(float64(points)), &hits[i]
		odds[h.Memory.ID] += own * (1 - h.handsOver)
		odds[h.NewerID] += own * h.handsOver
		total += own
	}
	if total < needed {
		return nil
	}
	var best []float64
	for _, x := range odds {
		best = append(best, x)
	}
	slices.Sort(best)
	least := max(offeredShare*best[len(best)-1], best[max(len(best)-offeredMax, 0)])
	return slices.DeleteFunc(hits, func(h Hit) bool { return odds[h.Memory.ID] < least })
}
