package replay

import (
	"cmp"
	"context"

	"gyrus/engine"
)

// WithdrawOnForget makes forgetting a memory empty the kept answers that name it.
func WithdrawOnForget(e *engine.Engine) {
	e.OnCommit(func(ctx context.Context, c *engine.Change) (err error) {
		for _, m := range c.Forgotten() {
			err = cmp.Or(err, c.DB.WithdrawReplays(ctx, c.Workspace.ID, m.ID))
		}
		return err
	})
}
