package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"gyrus/engine"
	"gyrus/engine/mirror"
	"gyrus/internal/text/sensitive"
	"gyrus/schemas"
)

type doctorCommand struct{}

// diagnosis is what `gyrus doctor --json` prints.
type diagnosis struct {
	engine.Health
	Stores []storeDiagnosis `json:"stores"`
	// Secrets are the memories that hold one, as those from an older version or a backup may.
	Secrets []schemas.ID `json:"secrets,omitempty"`
}

type storeDiagnosis struct {
	Name string `json:"name"`
	// Error says why the store could not be compared.
	Error      string              `json:"error,omitempty"`
	Workspaces []mirror.Comparison `json:"workspaces"`
}

// remedies says what to do about each state other than Agrees.
var remedies = map[mirror.State]string{
	mirror.Behind:   "A running server catches up; then compare again.",
	mirror.Lost:     "A running server rebuilds it, and so does `gyrus reindex`.",
	mirror.Differs:  "Run `gyrus reindex --workspace` with its id.",
	mirror.LeftOver: "The workspace was deleted. A running server removes its copy.",
}

func (*doctorCommand) Run(ctx context.Context, a *app) error {
	if err := a.requireDatabase(ctx); err != nil {
		return err
	}
	if err := a.openWithModels(ctx); err != nil {
		return err
	}
	found, sound := diagnosis{Health: a.engine.Health(ctx), Stores: []storeDiagnosis{}}, true
	for _, m := range a.stores.mirrors {
		store := storeDiagnosis{Name: m.Name}
		var err error
		if store.Workspaces, err = m.Compare(ctx); err != nil {
			store.Error, sound = err.Error(), false
		}
		for _, c := range store.Workspaces {
			sound = sound && c.State != mirror.Lost && c.State != mirror.Differs
		}
		found.Stores = append(found.Stores, store)
	}
	var err error
	if found.Secrets, err = storedSecrets(ctx, a); err != nil {
		return fmt.Errorf("looking for stored secrets: %w", err)
	}
	if err := cmp.Or(ctx.Err(), a.print(found, found.print)); err != nil {
		return err
	}
	if !sound || !found.Ready {
		return errors.New("a store does not answer, or does not agree with Postgres")
	}
	return nil
}

func storedSecrets(ctx context.Context, a *app) (found []schemas.ID, _ error) {
	workspaces, err := a.engine.DB.WorkspaceStamps(ctx)
	for _, workspace := range workspaces {
		err = cmp.Or(err, a.engine.DB.EachMemory(ctx, workspace.ID, func(m *schemas.Memory) error {
			if len(sensitive.Find(m.Title))+len(sensitive.Find(m.Body)) > 0 {
				found = append(found, m.ID)
			}
			return nil
		}))
	}
	return found, err
}

func (d diagnosis) print(w io.Writer) {
	if len(d.Degraded) == 0 {
		row(w, "Postgres answers, and the models are loaded.")
	}
	for _, line := range d.Degraded {
		row(w, line)
	}
	for _, id := range d.Secrets {
		row(w, fmt.Sprintf("Memory %s holds what looks like a secret. Forget it, and replace the secret.", id))
	}
	if len(d.Stores) == 0 {
		row(w, "Neither Qdrant nor Neo4j is set, so there is nothing to compare.")
	}
	for _, store := range d.Stores {
		if store.Error != "" {
			row(w, store.Name+" could not be compared: "+store.Error)
			continue
		}
		agreeing := 0
		for _, c := range store.Workspaces {
			if c.State == mirror.Agrees {
				agreeing++
				continue
			}
			row(w, store.Name, c.Workspace, c.Name, c.State, fmt.Sprintf("holds %d of %d, %d wrong", c.Held, c.Expected, c.Wrong), remedies[c.State])
		}
		row(w, fmt.Sprintf("%s agrees with Postgres on %d of %d workspaces.", store.Name, agreeing, len(store.Workspaces)))
	}
}
