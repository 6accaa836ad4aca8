package engine

import (
	"context"
	"slices"

	"gyrus/gate"
	"gyrus/internal/parse"
	"gyrus/internal/validate"
	"gyrus/schemas"
)

var settleReasons = map[string]string{
	"both": "Both claims are true, and both are kept.",
	"new":  "The newer claim is right, and supersedes the stored one.",
	"old":  "The stored claim is right, and the newer one is retired.",
}

// Settle answers a possible contradiction. Both claims stay, or the one that is kept supersedes the other. It needs Manage.
func (e *Engine) Settle(ctx context.Context, caller schemas.Caller, args schemas.SettleArgs) (schemas.ManageResult, error) {
	if err := validate.Struct(args); err != nil {
		return schemas.ManageResult{}, err
	}
	edge := schemas.Edge{From: parse.ID(args.From), To: parse.ID(args.To), Relation: schemas.Contradicts, Open: true}
	return e.manage(ctx, caller, edge.From, func(w *writer, _ *schemas.Memory) (schemas.WriteResult, error) {
		return schemas.WriteResult{}, w.settle(ctx, edge, args.Keep)
	})
}

func (w *writer) settle(ctx context.Context, edge schemas.Edge, keep string) error {
	if !w.Actor.Manages {
		return needsPerson("settling a conflict")
	}
	edges, err := w.Edges(ctx, edge.From, schemas.Contradicts)
	if err != nil {
		return err
	}
	disputes, err := w.Disputes(ctx, edge)
	if err != nil {
		return err
	}
	if !slices.Contains(edges, edge) || len(disputes) == 0 && keep != "both" {
		return schemas.Errorf(schemas.Conflict, "these memories have no open conflict")
	}
	decision := w.Decide("settle", edge.From, settleReasons[keep])
	if w.Unrelate(edge); keep == "both" {
		return nil
	}
	w.Relate(schemas.Edge{From: edge.From, To: edge.To, Relation: schemas.Contradicts})
	loser := edge.To
	for _, pair := range disputes {
		newer, older := w.summarize(pair[0]), w.summarize(pair[1])
		decision.Findings = append(decision.Findings, schemas.ClaimFinding{
			Claim: newer.Text, ClaimID: pair[0].ClaimID, Finding: schemas.Contradiction, Match: pair[1], MatchText: older.Text,
		})
		at := gate.Whole(w.Peek(edge.From)).Claim.From
		if claim := w.Claim(pair[0]); claim != nil {
			at = claim.From
		}
		right, wrong := pair[0], pair[1]
		if keep == "old" {
			right, wrong, loser = wrong, right, edge.From
		}
		for _, id := range append([]int{wrong.ClaimID}, gate.Dependents(w.Peek(loser), wrong.ClaimID)...) {
			w.Retire(schemas.ClaimRef{MemoryID: loser, ClaimID: id}, at, right)
		}
		if w.giveAuthority(right); w.Peek(loser).Pinned {
			w.SetPinned(right.MemoryID, true)
		}
	}
	return w.CloseLapsedConflicts(ctx, loser)
}
