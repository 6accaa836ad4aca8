package engine

import (
	"context"
	"errors"
	"slices"

	"gyrus/engine/change"
	"gyrus/schemas"
)

// revertOrRefuse reverts a decision, or names one from which an order of reverts does work. It also returns any others that it reverted.
//
// Two corrections that retired copies of one claim stand in each other's way: reverting either alone would bring
// a copy back beside the other. So it follows the refusals on trial, and decisions that lead in a circle are reverted together.
func (w *writer) revertOrRefuse(ctx context.Context, decision *schemas.Decision) (none schemas.WriteResult, also []schemas.ID, _ error) {
	// Each group of the path was refused because of the next. The first holds the decision that was asked for.
	path := [][]*schemas.Decision{{decision}}
	var refusal error
	for {
		group := path[len(path)-1]
		trial := *w
		trial.Change = change.New(w.Workspace, w.Actor, w.Now, w.DB, w.rows)
		result, err := trial.revert(ctx, group)
		blocked, isBlocked := errors.AsType[*change.InTheWay](err)
		switch {
		case len(path) == 1 && !isBlocked:
			w.Change = trial.Change
			for _, other := range group[1:] {
				also = append(also, other.ID)
			}
			return result, also, err
		case len(path) == 1:
			// Every circle has a decision that names an earlier one, so only that needs to look.
			if refusal = err; len(group) == 1 && blocked.Decision.Seq > decision.Seq {
				return none, nil, refusal
			}
		case schemas.CodeOf(err) == schemas.Internal:
			return none, nil, err
		case !isBlocked:
			return none, nil, refusal
		}
		at := slices.IndexFunc(path, func(group []*schemas.Decision) bool {
			return slices.ContainsFunc(group, func(d *schemas.Decision) bool { return d.ID == blocked.Decision.ID })
		})
		switch at {
		case -1:
			path = append(path, []*schemas.Decision{blocked.Decision})
		case len(path) - 1:
			return none, nil, refusal
		default:
			path = append(path[:at], slices.Concat(path[at:]...))
		}
	}
}
