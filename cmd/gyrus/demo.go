package main

import (
	"context"
	"fmt"
	"io"

	"gyrus/engine/upkeep/demo"
	"gyrus/schemas"
)

type demoCommand struct {
	Workspace string `default:"demo" placeholder:"NAME" help:"The workspace to create, or an unused one. Default: ${default}."`
}

func (c *demoCommand) Run(ctx context.Context, a *app) error {
	if err := a.openWithModels(ctx); err != nil {
		return err
	}
	result, err := demo.Fill(ctx, a.engine, a.upkeep, a.owner, c.Workspace)
	if err != nil {
		return err
	}
	return a.print(result, func(w io.Writer) {
		printBriefing(w, result.Briefing, false)
		row(w)
		for _, line := range a.models.Degraded() {
			row(w, line)
		}
		v := result.Verdicts
		row(w, fmt.Sprintf("A month of an invented project passed the gate: %d created, %d merged, %d discarded, %d quarantined, %d superseded.",
			v[schemas.Create], v[schemas.Merge], v[schemas.Discard], v[schemas.Quarantine], result.Superseded))
		row(w, fmt.Sprintf("With `gyrus serve` running, open %s and choose the workspace %q to see its inbox and graph.", a.publicAddress(), c.Workspace))
		row(w, "Or try:", a.commandLine("search", "--workspace", c.Workspace, "why was a customer charged twice?"))
	})
}
