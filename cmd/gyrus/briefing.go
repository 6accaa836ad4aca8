package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"gyrus/schemas"
)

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
	if err := a.requireDatabase(ctx); err != nil {
		return none, err
	}
	if !c.Latest {
		return call[schemas.Briefing](ctx, a, "make_briefing", c.Workspace, schemas.NoArgs{})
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
