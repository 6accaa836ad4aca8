package dashboard

import (
	"fmt"
	"slices"
	"time"

	"gyrus/internal/text"
	"gyrus/schemas"
	"gyrus/web"
)

func (d *dashboard) addBriefings() {
	d.AddNav(web.Link{Label: "Briefings", Path: "/w/{workspace}/briefings", Icon: "briefing", Order: 30})
	d.Form("/w/{workspace}/briefings", d.showBriefing, func(r *web.Request) error {
		if _, err := web.Run(r, d.upkeep.MakeBriefing); err != nil {
			return err
		}
		return r.Redirect(r.Base() + "/briefings")
	})
}

type briefingView struct {
	schemas.Briefing
	Sections []briefingSection
	Cited    map[schemas.ID]schemas.Card
	// Earlier is the cursor of the briefing before this one, if there is one.
	Earlier string
}

type briefingSection struct {
	Heading string
	Items   []schemas.BriefingItem
}

// citation is a link to a memory that a briefing cites.
type citation struct {
	schemas.Card
	Label string
}

// Citations returns one link for each of the memories that still exist. Links that would
// read the same, such as those to a note and its correction, also give a date and then a number.
func (v briefingView) Citations(ids []schemas.ID) (links []citation) {
	const titleMax = 40
	for i, id := range ids {
		if card := v.Cited[id]; card.Title != "" && !slices.Contains(ids[:i], id) {
			links = append(links, citation{card, text.Shorten(card.Title, titleMax)})
		}
	}
	tellApart(links, func(c citation, _ int) string { return ", " + c.OccurredAt.Format("2 Jan") })
	tellApart(links, func(_ citation, number int) string { return fmt.Sprintf(" (%d)", number) })
	return links
}

// tellApart adds a suffix to the labels that several links share. Such links are numbered from 1.
func tellApart(links []citation, suffix func(c citation, number int) string) {
	sharing, seen := map[string]int{}, map[string]int{}
	for _, link := range links {
		sharing[link.Label]++
	}
	for i, link := range links {
		if seen[link.Label]++; sharing[link.Label] > 1 {
			links[i].Label += suffix(link, seen[link.Label])
		}
	}
}

// showBriefing shows one briefing a page, the latest first.
func (d *dashboard) showBriefing(r *web.Request) error {
	page, err := d.upkeep.Briefings(r.Context(), r.Caller, schemas.BriefingsArgs{WorkspaceID: r.Workspace.ID.String(), Cursor: r.FormValue("cursor"), Limit: 1})
	if err != nil {
		return err
	}
	if len(page.Briefings) == 0 {
		return r.Render(d.pages, "briefings.html", "Briefings", nil)
	}
	b := page.Briefings[0]
	view := briefingView{Briefing: b, Earlier: page.NextCursor, Sections: []briefingSection{
		{"Open commitments", b.Commitments}, {"What changed", b.Evolutions}, {"Themes", b.Themes},
		{"Connections", b.Connections}, {"Worth another look", b.Pearls},
	}}
	cited := slices.Clone(b.HeadlineIDs)
	for _, section := range view.Sections {
		for _, item := range section.Items {
			cited = append(cited, item.MemoryIDs...)
		}
	}
	if view.Cited, err = d.review.Cards(r.Context(), r.Workspace, cited, time.Time{}); err != nil {
		return err
	}
	return r.Render(d.pages, "briefings.html", "Briefings", view)
}
