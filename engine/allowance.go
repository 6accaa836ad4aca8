package engine

import "gyrus/internal/models"

// The models' time goes by the tokens that they read. A new write waits for so many, about two
// seconds' worth on two AVX2 cores, and leaves the rest of its judging and embedding to the backfill job.
const (
	tokensAtOnce = 28_000
	// claimTokensAtOnce is the part for embedding claims, each of which the judge then reads several times.
	claimTokensAtOnce = 8_000
)

// allowance is how many tokens the models may still read for a command.
type allowance int

// take reports whether some tokens fit, and if so counts them.
func (a *allowance) take(tokens int) bool {
	if tokens > int(*a) {
		return false
	}
	*a -= allowance(tokens)
	return true
}

func tokensOf(texts []string) (tokens int) {
	for _, text := range texts {
		tokens += models.EstimateTokens(text)
	}
	return tokens
}

func tokensOfPairs(pairs [][2]string) (tokens int) {
	for _, pair := range pairs {
		tokens += models.EstimatePairTokens(pair[0], pair[1])
	}
	return tokens
}

// limitModelWork gives the plan of some new drafts its allowance.
func (p *plan) limitModelWork(drafts []draft) {
	var claims []string
	for _, d := range drafts {
		for _, claim := range d.claims {
			claims = append(claims, claim.Text)
		}
	}
	p.vectors.allowance, p.vectors.momentMax = tokensAtOnce, embeddedOfMoment
	p.deferIfLarge(len(claims))
	if tokens := tokensOf(claims); tokens > claimTokensAtOnce {
		p.exactOnly, p.degraded = true, judgedLater
	} else if !p.exactOnly {
		p.vectors.allowance.take(tokens)
	}
}
