package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"gyrus/internal/localpg"
	"gyrus/internal/models"
	"gyrus/internal/store"
)

// openDatabase connects to Postgres, starting the private one if need be.
func (a *app) openDatabase(ctx context.Context) (*store.DB, error) {
	databaseURL := a.DatabaseURL
	if databaseURL == "" {
		postgres, err := localpg.Open(ctx, localpg.Config{Dir: a.Data, Progress: os.Stderr})
		if err != nil {
			return nil, err
		}
		a.onClose(func() {
			if err := postgres.Close(); err != nil {
				a.log.Warn("Postgres did not stop cleanly", "error", err)
			}
		})
		databaseURL = postgres.URL()
	}
	db, err := store.Open(ctx, databaseURL)
	if err == nil {
		a.onClose(db.Close)
	}
	return db, err
}

// requireDatabase fails if open would have to create the database. A command that only
// reads or changes what is there calls it first, so that a mistyped folder is not taken for an empty memory.
func (a *app) requireDatabase(ctx context.Context) error {
	if a.DatabaseURL == "" {
		if localpg.Exists(a.Data) {
			return nil
		}
		return fmt.Errorf("there is no Gyrus database in %s; check --data and GYRUS_DATA, or make one with `gyrus serve`", a.Data)
	}
	exists, err := store.Exists(ctx, a.DatabaseURL)
	if err == nil && !exists {
		err = errors.New("the database at GYRUS_DATABASE_URL holds no Gyrus data; check the URL, or set it up with `gyrus serve`")
	}
	return err
}

// openExisting is open for a command that must not create the database.
func (a *app) openExisting(ctx context.Context) error {
	if err := a.requireDatabase(ctx); err != nil {
		return err
	}
	return a.open(ctx)
}

// loadModels starts loading the models in the background. Call it before open.
func (a *app) loadModels(ctx context.Context, log *slog.Logger) {
	a.models = models.Open(ctx, a.modelConfig(log))
	a.onClose(a.models.Close)
}

// openWithModels is open for a command that writes or searches memories. It
// returns once the models are loaded or given up.
func (a *app) openWithModels(ctx context.Context) error {
	a.loadModels(ctx, nil)
	if err := a.open(ctx); err != nil {
		return err
	}
	select {
	case <-a.models.Settled():
	case <-ctx.Done():
	}
	return ctx.Err()
}
