package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"gyrus/schemas"
)

type briefingCommand struct {
	Target target `embed:""`
	Latest bool   `help:"Print the latest briefing instead of making one."`
	Cite   bool   `help:"Print the ids of the memories that each item rests on."`
}

func (c *briefingCommand) Run(ctx context.Context, a *app) error {
	b, err := c.briefing(ctx, a)
	if err != nil {
		return err
	}
	return a.print(b, func(w io.Writer) { printBriefing(w, b, c.Cite) })
}

func (c *briefingCommand) briefing(ctx context.Context, a *app) (none schemas.Briefing, _ error) {
	if err := c.Target.requireDatabase(ctx, a); err != nil {
		return none, err
	}
	name := "make_briefing"
	if c.Latest {
		name = latestBriefing
	}
	return call[schemas.Briefing](ctx, a, c.Target, name, schemas.NoArgs{})
}

// latestBriefing is the one command that needs no models.
const latestBriefing = "get_latest_briefing"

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
