package library

import (
	"cmp"
	"strings"

	"gyrus/engine/files"
	"gyrus/engine/vault"
	"gyrus/schemas"
	"gyrus/web"
)

func (l *library) browse(r *web.Request) error {
	if strings.TrimSpace(r.FormValue("query")) != "" {
		hits, err := web.Run(r, l.vault.Search)
		if err != nil {
			return err
		}
		return r.Render(l.pages, "notes.html", "Notes", map[string]any{"Searched": true, "Hits": hits})
	}
	list, err := web.Run(r, l.vault.Folder)
	if err != nil {
		return err
	}
	return r.Render(l.pages, "notes.html", "Notes", map[string]any{"List": list})
}

func (l *library) read(r *web.Request) error {
	var mark files.Mark
	if err := r.Decode(&mark); err != nil {
		return err
	}
	page, err := l.vault.Render(r.Context(), r.Caller, schemas.NotePath{Path: r.FormValue("path")}, mark, addresses(r))
	if err != nil {
		return err
	}
	return r.Render(l.pages, "note.html", vault.Name(page.Path), page)
}

// history shows one version against another: by default the newest against the one before it.
func (l *library) history(r *web.Request) error {
	history, err := web.Run(r, l.vault.History)
	var chosen struct {
		Version int  `json:"version"`
		Against *int `json:"against"`
	}
	if err = cmp.Or(err, r.Decode(&chosen)); err != nil {
		return err
	}
	version := cmp.Or(chosen.Version, history.Version)
	against := *cmp.Or(chosen.Against, new(version-1))
	var texts [2]string
	for i, number := range []int{against, version} {
		if number == 0 {
			continue
		}
		note, err := l.vault.Whole(r.Context(), r.Caller, schemas.ReadNoteArgs{Path: history.Path, Version: number})
		if err != nil {
			return err
		}
		texts[i] = note.Content
	}
	return r.Render(l.pages, "note-history.html", "History of "+vault.Name(history.Path), map[string]any{
		"History": history, "Version": version, "Against": against, "Text": texts[1], "Comparison": differences(texts[0], texts[1]),
	})
}

// differences compares two texts, leaving out most of the lines with which both start or end.
func differences(before, after string) web.Comparison {
	const context = 3
	lines := func(text string) []string { return strings.SplitAfter(strings.ReplaceAll(text, "\r\n", "\n"), "\n") }
	a, b := lines(before), lines(after)
	head, tail := 0, 0
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for head+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	head, tail = max(head-context, 0), max(tail-context, 0)
	shown := func(all []string) string {
		return strings.Repeat("…\n", min(head, 1)) + strings.Join(all[head:len(all)-tail], "") + strings.Repeat("…", min(tail, 1))
	}
	return web.Compare(shown(a), shown(b))
}
