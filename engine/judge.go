package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gyrus/engine/change"
	"gyrus/gate"
	"gyrus/internal/models"
	"gyrus/internal/text/dates"
	"gyrus/internal/wording"
	"gyrus/schemas"
)

// Why a write was checked for exact repeats only, or against part of the workspace.
const (
	modelsUnavailable = "The models are unavailable, so only exact repeats were caught. It will be judged when they arrive."
	judgedLater       = "It has too much to judge at once, so repeats and corrections may have been missed. Judging goes on in the background."
	overtaken         = "Other writes kept arriving, so it was not compared with the last of them. It will be judged again in a moment."
	partialWrite      = "Qdrant cannot answer at present, so this was compared with newer memories only. It will be judged again."
)

// judge returns a draft's case with every match judged.
func (w *writer) judge(ctx context.Context, d draft) (gate.Case, error) {
	protectedOnly := false
	if !d.isNew() {
		var err error
		if protectedOnly, err = w.mayMeetProtected(ctx, d); err != nil {
			return gate.Case{}, err
		}
		w.exactOnly = w.exactOnly && !protectedOnly
	}
	if err := w.findNearest(ctx, d); err != nil {
		return gate.Case{}, err
	}
	c, err := w.caseFor(ctx, d, nil)
	if err != nil {
		return c, err
	}
	if protectedOnly {
		w.skipUnprotected(c)
	}
	pairs, matches := pairsOf(c)
	if err := w.compare(ctx, pairs); err != nil {
		return c, err
	}
	for i, match := range matches {
		if match.Judgment = w.judgments[pairs[i]]; match.Claim.ID != 0 {
			match.Judgment = gate.StepJudgment(match.Memory, d.Memory, match.Judgment)
		}
	}
	for _, claimMatches := range c.Matches {
		gate.DoubtFartherMatches(claimMatches)
	}
	return c, w.dismissUnchanged(ctx, d, matches)
}

// judgeAhead has the models do the work of a whole batch at once, on every core.
// The drafts are then ruled on one after another, since each may change what the next one meets.
func (w *writer) judgeAhead(ctx context.Context, drafts []draft) error {
	if err := w.findNearest(ctx, drafts...); err != nil || len(drafts) == 1 || w.locked || w.exactOnly {
		return err
	}
	var all []gate.Pair
	var earlier []*schemas.Memory
	for _, d := range drafts {
		c, err := w.caseFor(ctx, d, earlier)
		if err != nil {
			return err
		}
		pairs, _ := pairsOf(c)
		if all = append(all, pairs...); d.held == "" {
			stored := d.Clone()
			stored.Status, earlier = schemas.Active, append(earlier, stored)
		}
	}
	return w.compare(ctx, all)
}

// pairsOf returns what the judge must read for a case, and the match that each pair is for.
// Each claim's candidates are adjacent, the nearest first.
func pairsOf(c gate.Case) (pairs []gate.Pair, matches []*gate.Match) {
	add := func(match *gate.Match, stored string, incoming schemas.Claim) {
		matches, pairs = append(matches, match), append(pairs, gate.Pair{
			Stored: stored, StoredTitle: gate.OwnTitle(match.Memory), StoredAt: dates.WallClock(match.Claim.From),
			Incoming: incoming.Text, IncomingTitle: gate.OwnTitle(c.Draft), IncomingAt: dates.WallClock(incoming.From),
			Routines: match.Claim.ID == 0,
		})
	}
	for i, claim := range c.Claims {
		for k := range c.Matches[i] {
			match := &c.Matches[i][k]
			if match.Finding = schemas.New; !match.Unlikely && (!gate.HasSteps(match.Memory) || !gate.HasSteps(c.Draft)) {
				add(match, match.Claim.Text, claim)
			}
		}
	}
	for i := range c.Routines {
		_, stored := wording.TextAt(c.Routines[i].Memory, time.Time{})
		incoming := gate.Whole(c.Draft).Claim
		_, incoming.Text = wording.TextAt(c.Draft, time.Time{})
		add(&c.Routines[i], stored, incoming)
	}
	return pairs, matches
}

// compare judges those pairs that have no judgment yet. Without the judge it finds exact repeats only.
func (w *writer) compare(ctx context.Context, pairs []gate.Pair) error {
	pairs = slices.DeleteFunc(slices.Clone(pairs), func(pair gate.Pair) bool {
		_, judged := w.judgments[pair]
		return judged
	})
	if len(pairs) == 0 {
		return nil
	}
	var judge gate.Judge
	if !w.exactOnly {
		judge = w.askJudge
	}
	judgments, err := w.comparer.Compare(ctx, judge, pairs)
	switch {
	case err == nil:
		for i, pair := range pairs {
			w.judgments[pair] = judgments[i]
		}
		return nil
	case ctx.Err() != nil || w.exactOnly || errors.Is(err, errPlanAgain) && !w.lastTry:
		return fmt.Errorf("judging claims: %w", err)
	case errors.Is(err, models.ErrOverLimit):
		w.degraded = judgedLater
	case w.locked:
		w.degraded = overtaken
	default:
		w.degraded = modelsUnavailable
		w.engine.noteModelFailure(ctx, err)
	}
	w.exactOnly = true
	return w.compare(ctx, pairs)
}

// askJudge runs the judge's model, but never under the workspace's lock.
func (w *writer) askJudge(ctx context.Context, pairs [][2]string) ([]gate.Logits, error) {
	if w.locked {
		return nil, errPlanAgain
	}
	if err := w.engine.awaitModels(ctx); err != nil {
		return nil, err
	}
	return w.engine.Models.Judge(models.WithLimit(ctx, w.vectors.allowance.take), pairs)
}

// dismissUnchanged clears what was found against memories that were already current
// beside a draft before it was hidden. The gate or a person has let those stand together.
func (w *writer) dismissUnchanged(ctx context.Context, d draft, matches []*gate.Match) error {
	since := d.hiddenBy
	for _, match := range matches {
		if since == nil || match.Finding == schemas.New {
			continue
		}
		if changed, err := w.changedSince(ctx, match.Memory.ID, since); err != nil {
			return err
		} else if !changed {
			match.Finding = schemas.New
		}
	}
	return nil
}

// changedSince reports whether a later decision, or a later revert, has changed which of a memory's claims are current.
func (w *writer) changedSince(ctx context.Context, memory schemas.ID, since *schemas.Decision) (bool, error) {
	history, err := w.History(ctx, memory)
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(history, func(other *schemas.Decision) bool {
		return change.ChangesClaims(other, memory) &&
			(other.Seq > since.Seq && other.RevertedAt.IsZero() || other.Seq < since.Seq && other.RevertedAt.After(since.CreatedAt))
	}), nil
}
