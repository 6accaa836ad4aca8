package web

import (
	"fmt"
	"html/template"
)

// icons are outlines on a grid of 24.
var icons = map[string]string{
	"agent":    "M6 8h12a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2v-8a2 2 0 0 1 2-2zM12 8V4M9 13v2M15 13v2",
	"alert":    "M12 4l9 16H3zM12 10v4M12 17v.1",
	"briefing": "M5 4h14v16H5zM8.5 8h7M8.5 12h7M8.5 16h4",
	"chat":     "M4 5h16v11h-9l-4 4v-4H4z",
	"check":    "M5 12.5l4.5 4.5L19 7.5",
	"chevron":  "M7 10l5 5 5-5",
	"decision": "M4.5 12a7.5 7.5 0 1 0 2.5-5.6L4.5 8.5M4.5 4.5v4h4M12 8v4l3 2",
	"document": "M6 3h8l4 4v14H6zM14 3v4h4M9 12h6M9 16h6",
	"graph":    "M4 7a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0M15 8a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0M9 18a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0M9 7.2l6 .6M7.5 9.3l3 6.4M16.2 10.1l-3.4 5.8",
	"inbox":    "M4 13l2.5-8h11l2.5 8v6H4zM4 13h5l1 2.5h4l1-2.5h5",
	"key":      "M4 15a4 4 0 1 0 8 0 4 4 0 1 0-8 0M11 12l8-8M16 7l3 3",
	"memory":   "M12 4l8 4-8 4-8-4zM4 12l8 4 8-4M4 16l8 4 8-4",
	"folder":   "M3 6h6l2 2.5h10V19H3z",
	"note":     "M5 4h14v10l-6 6H5zM13 20v-6h6M8.5 8.5h7",
	"pin":      "M9 4h6M10 4v6l-3 4h10l-3-4V4M12 14v6",
	"plug":     "M9 3v5M15 3v5M6 8h12v3a6 6 0 0 1-12 0zM12 17v4",
	"plus":     "M12 5v14M5 12h14",
	"search":   "M4 10.5a6.5 6.5 0 1 0 13 0 6.5 6.5 0 1 0-13 0M15.5 15.5L20 20",
	"server":   "M4 5h16v6H4zM4 13h16v6H4zM7.5 8h.1M7.5 16h.1",
	"settings": "M4 8h9M17 8h3M4 16h3M11 16h9M13 8a2 2 0 1 0 4 0 2 2 0 1 0-4 0M7 16a2 2 0 1 0 4 0 2 2 0 1 0-4 0",
	"tool":     "M4 9h16v10H4zM9 9V6h6v3M4 14h16M12 13v2",
	"undo":     "M8 5L4 9l4 4M4 9h10a5 5 0 0 1 0 10h-4",
}

func icon(name string) (template.HTML, error) {
	outline, found := icons[name]
	if !found {
		return "", fmt.Errorf("there is no icon named %q", name)
	}
	return template.HTML(`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="` + outline + `"/></svg>`), nil
}
