package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"gyrus/engine/upkeep/demo"
	"gyrus/schemas"
)

type upkeepCommands struct {
	Briefing briefingCommand `cmd:"" help:"Make a briefing on the last seven days, and print it."`
	Demo     demoCommand     `cmd:"" help:"Fill a new workspace with an invented project, to see an inbox, a graph and a briefing."`
}

func (s *server) wireUpkeep(context.Context) error {
	s.mcp.AddBriefing(s.upkeep)
	s.rest.AddBriefings(s.upkeep)
	s.schedule.AddUpkeep(s.upkeep)
	return nil
}

type briefingCommand struct {
	Workspace string `placeholder:"ID" help:"The workspace's id or name. Default: the first."`
	Latest    bool   `help:"Print the latest briefing instead of making one."`
	Cite      bool   `help:"Print the ids of the memories that each item rests on."`
}

func (c *briefingCommand) Run(ctx context.Context, a *app) error {
	b, err := c.briefing(ctx, a)
	if err != nil {
		return err
	}
	return a.print(b, func(w io.Writer) { printBriefing(w, b, c.Cite) })
}

func (c *briefingCommand) briefing(ctx context.Context, a *app) (none schemas.Briefing, _ error) {
	if !c.Latest {
		return delegate(ctx, a, "POST /briefings", c.Workspace, schemas.NoArgs{}, func(workspace string) (schemas.Briefing, error) {
			return a.upkeep.MakeBriefing(ctx, a.owner, schemas.BriefingArgs{WorkspaceID: workspace})
		})
	}
	if err := a.open(ctx); err != nil {
		return none, err
	}
	workspace, err := a.engine.Authorize(ctx, a.owner, c.Workspace, schemas.Read)
	if err != nil {
		return none, err
	}
	return a.upkeep.LatestBriefing(ctx, a.owner, schemas.BriefingArgs{WorkspaceID: workspace.ID.String()})
}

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

func printBriefing(w io.Writer, b schemas.Briefing, cite bool) {
	if b.ID == (schemas.ID{}) {
		row(w, b.Headline)
		return
	}
	row(w, b.Period.From.Format("2 Jan")+" to "+b.Period.Until.AddDate(0, 0, -1).Format("2 Jan 2006"))
	row(w, b.Headline)
	row(w, b.Delta.Text)
	for _, part := range []struct {
		heading string
		items   []schemas.BriefingItem
	}{
		{"Open commitments", b.Commitments}, {"What changed", b.Evolutions}, {"Themes", b.Themes},
		{"Connections", b.Connections}, {"Worth another look", b.Pearls},
	} {
		if len(part.items) > 0 {
			row(w)
			row(w, part.heading)
		}
		for _, item := range part.items {
			if item.Title != "" {
				item.Text = item.Title + ": " + item.Text
			}
			row(w, "  - "+item.Text)
			if cite {
				row(w, "    "+strings.Trim(fmt.Sprint(item.MemoryIDs), "[]"))
			}
		}
	}
}
