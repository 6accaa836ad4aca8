package digest_test

import (
	"encoding/json"
	"testing"
	"time"
	"unicode/utf8"

	"gyrus/internal/digest"
	"gyrus/schemas"
)

// FuzzCompose checks that any three texts give a briefing of valid text and bounded size, whose items cite memories.
func FuzzCompose(f *testing.F) {
	f.Add("Title", "Ana: I joined the choir last week!", "The choir moved to Leeds instead of York.", "Never skip the choir, because it counts.")
	f.Add("", "部署前必须备份数据库", "备份数据库", "```\ncode\n```")
	f.Add("…", "!!!", "# \n- [ ] ", "C++ (a/b) -x:\"y")
	f.Fuzz(func(t *testing.T, title, a, b, c string) {
		if !utf8.ValidString(title) || !utf8.ValidString(a) || !utf8.ValidString(b) || !utf8.ValidString(c) {
			t.Skip()
		}
		now := time.Date(2026, time.March, 8, 0, 0, 0, 0, time.UTC)
		notes := func(daysAgo int) (notes []*digest.Note) {
			for _, body := range []string{a, b, c} {
				m := schemas.Memory{ID: schemas.NewID(), Kind: schemas.Moment, Title: title, Body: body, OccurredAt: now.AddDate(0, 0, -daysAgo), Confidence: 1}
				notes = append(notes, digest.NoteOf(&m, ""))
			}
			return notes
		}
		w := digest.Week{Period: schemas.Period{From: now.AddDate(0, 0, -7), Until: now}, Now: now, Notes: notes(1), Before: notes(9), Older: notes(40)}
		for i, n := range w.Notes {
			w.Links = append(w.Links, schemas.Edge{From: n.ID, To: w.Older[(i+1)%3].ID})
		}
		briefing := digest.Compose(w)
		for _, items := range [][]schemas.BriefingItem{briefing.Themes, briefing.Connections, briefing.Pearls, briefing.Evolutions} {
			for _, item := range items {
				if len(item.MemoryIDs) == 0 || !utf8.ValidString(item.Title+item.Text) {
					t.Errorf("the item is %+v", item)
				}
			}
		}
		if text, _ := json.Marshal(briefing); utf8.RuneCount(text) > 30_000 {
			t.Errorf("the briefing has %d bytes", len(text))
		}
		if heading, body := w.Pattern(w.Notes); !utf8.ValidString(heading + body) {
			t.Errorf("the pattern is %q: %q", heading, body)
		}
	})
}
