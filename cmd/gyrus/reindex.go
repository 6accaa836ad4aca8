package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"

	"gyrus/engine/mirror"
	"gyrus/schemas"
)

type reindexCommand struct {
	Workspace string `placeholder:"ID" xor:"extent" help:"Only this workspace, by id or name."`
	Recreate  bool   `xor:"extent" help:"Delete Qdrant's collection first, so that new settings for shards and replicas apply."`
}

func (c *reindexCommand) Run(ctx context.Context, a *app) error {
	if a.Scale.QdrantURL == "" && a.Scale.Neo4jURL == "" {
		return errors.New("neither GYRUS_QDRANT_URL nor GYRUS_NEO4J_URL is set; the in-process index needs no command, since every start rebuilds it")
	}
	if err := a.requireDatabase(ctx); err != nil {
		return err
	}
	a.loadModels(ctx, nil) // For the embedder's name.
	if err := a.open(ctx); err != nil {
		return err
	}
	workspaces, err := c.workspaces(ctx, a)
	if err != nil {
		return err
	}
	for _, m := range a.stores.mirrors {
		if err := m.Ping(ctx); err != nil {
			return fmt.Errorf("%s does not answer: %w", m.Name, err)
		}
	}
	if c.Recreate && a.stores.qdrant != nil {
		if err := a.stores.qdrant.Drop(ctx); err != nil {
			return err
		}
	}
	for _, m := range a.stores.mirrors {
		if err := rebuild(ctx, m, workspaces); err != nil {
			return fmt.Errorf("rebuild %s: %w", m.Name, err)
		}
	}
	return nil
}

func (c *reindexCommand) workspaces(ctx context.Context, a *app) ([]schemas.Workspace, error) {
	if c.Workspace == "" {
		return a.engine.DB.WorkspaceStamps(ctx)
	}
	workspace, err := a.engine.Authorize(ctx, a.owner, c.Workspace, schemas.Read)
	return []schemas.Workspace{workspace}, err
}

// rebuild shows its progress in stamps, with one more for each workspace's end.
func rebuild(ctx context.Context, m *mirror.Mirror, workspaces []schemas.Workspace) error {
	var total, done int64
	for _, workspace := range workspaces {
		total += workspace.Stamp + 1
	}
	bar := progressbar.NewOptions64(max(total, 1), progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(m.Name),
		progressbar.OptionSetRenderBlankState(true), progressbar.OptionThrottle(100*time.Millisecond))
	defer fmt.Fprintln(os.Stderr)
	for _, workspace := range workspaces {
		if err := m.Rebuild(ctx, workspace.ID, func(stamp int64) { _ = bar.Set64(done + min(stamp, workspace.Stamp)) }); err != nil {
			return err
		}
		done += workspace.Stamp + 1
		_ = bar.Set64(done)
	}
	return nil
}
