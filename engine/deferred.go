package engine

import (
	"context"
	"fmt"

	"gyrus/gate"
	"gyrus/internal/models"
	"gyrus/schemas"
)

// A call with very many claims is answered before all of them are judged, and the backfill job does the rest.
// Even so, no claim is current before it has been compared with those that are protected from it:
//
//   - a new draft stays pending until it is judged;
//   - stored claims that an approval, an edit, a restore or a revert makes current are judged at once, against the protected ones only.

// judgedAtOnce is how many claims a caller waits to have judged.
const judgedAtOnce = 150

const awaitsJudge = "It is too large to judge at once, and the workspace has protected memories. " +
	"It needs no approval: it takes effect once it is judged in the background."

// deferIfLarge leaves the judging of very many claims to the backfill job.
func (p *plan) deferIfLarge(claims int) {
	if claims > judgedAtOnce {
		p.exactOnly, p.degraded = true, judgedLater
	}
}

// isNew reports whether a draft is an incoming text on which the gate has not ruled before.
func (d draft) isNew() bool { return d.learning != nil && d.action == "" }

// mayMeetProtected reports whether a draft's judging is deferred in a workspace that has claims which are protected from it.
func (w *writer) mayMeetProtected(ctx context.Context, d draft) (bool, error) {
	if w.degraded != judgedLater || len(d.claims) == 0 || d.held != "" || d.released {
		return false, nil
	}
	found, err := w.DB.HasProtected(ctx, d.Memory)
	if err != nil {
		return false, fmt.Errorf("looking for protected memories: %w", err)
	}
	return found, nil
}

// holdUntilJudged has a new draft wait for the backfill job, if its ruling would add claims that may contradict protected ones.
// Without the models nothing waits, since no write is judged then.
func (w *writer) holdUntilJudged(ctx context.Context, d *draft, r *gate.Ruling) error {
	if !d.isNew() || r.Verdict != schemas.Create && r.Verdict != schemas.Merge {
		return nil
	}
	if risky, err := w.mayMeetProtected(ctx, *d); err != nil || !risky {
		return err
	}
	if !w.locked {
		w.vectors.probe(ctx)
	}
	if w.vectors.failed {
		return nil
	}
	d.held, d.AwaitsJudge = awaitsJudge, true
	if earlier := d.waiting; earlier != nil && len(d.replaces) == 0 && (earlier.AwaitsJudge || earlier.Status == schemas.Quarantined) {
		*r = exactRepeatOf(earlier)
	}
	return nil
}

// skipUnprotected leaves to the backfill job those of a case's matches that are neither protected nor exact repeats.
func (w *writer) skipUnprotected(c gate.Case) {
	for i, matches := range c.Matches {
		for k, match := range matches {
			if !c.Protects(match) && w.comparer.Key(match.Claim.Text) != w.comparer.Key(c.Claims[i].Text) {
				matches[k].Unlikely = true
			}
		}
	}
}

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
