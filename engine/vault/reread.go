package vault

import (
	"context"
	"fmt"

	"gyrus/engine"
	"gyrus/schemas"
)

// rereadAtOnce is how many notes are read under one hold of a workspace's lock.
const rereadAtOnce = 100

// RereadStale reads the names and links of the notes that an earlier version of Gyrus read in another way.
func (v *Vault) RereadStale(ctx context.Context) error {
	for {
		stale, err := v.engine.DB.StaleNotes(ctx, rereadAtOnce)
		if err != nil || len(stale) == 0 {
			return err
		}
		workspace, err := v.engine.OpenWorkspace(ctx, stale[0].WorkspaceID)
		if err != nil {
			return fmt.Errorf("opening a workspace: %w", err)
		}
		var ids []schemas.ID
		for _, note := range stale {
			if note.WorkspaceID == workspace.ID {
				ids = append(ids, note.ID)
			}
		}
		err = v.engine.Update(ctx, workspace, engine.Worker("upgrade"), func(c *engine.Change) error {
			err := c.Load(ctx, ids...)
			for _, id := range ids {
				if c.Peek(id) != nil {
					c.Edit(id) // A File that a change holds is read again.
				}
			}
			return err
		})
		if err != nil {
			return fmt.Errorf("reading notes again: %w", err)
		}
	}
}
