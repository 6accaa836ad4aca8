package files

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"gyrus/internal/markdown"
	"gyrus/internal/paths"
	"gyrus/internal/store"
	"gyrus/internal/text"
	"gyrus/internal/wording"
	"gyrus/schemas"
)

// Destination is where a link leads: a note, a document or a picture that exists, or else the path that it names.
type Destination struct {
	Path                      string
	Exists, Document, Picture bool
	// Anchor is the id of a heading, a block or a page there, or empty.
	Anchor string
}

// attachmentTypes are the extensions of what a vault holds beside its notes.
var attachmentTypes = text.Set(`.avif .bmp .gif .heic .jpeg .jpg .png .svg .webp .flac .m4a .mp3 .ogg .wav .mkv .mov .mp4 .webm
	.base .canvas .csv .docx .htm .html .pdf .pptx .txt .xlsx .zip`)

// Attachment reports whether the path is that of a picture or another file that cannot be written as a note.
func (d Destination) Attachment() bool { return attachmentTypes[strings.ToLower(path.Ext(d.Path))] }

// Mark asks a reader to mark the passage that a search found. The zero Mark marks nothing.
type Mark struct {
	// At is the offset of the hit's place, and Words are the query.
	At    *int   `json:"at"`
	Words string `json:"words"`
}

// In returns what to mark in a text: from the place on, the sentence that best fits the words, or with none a snippet's worth.
func (m Mark) In(body string) text.Span {
	const searched, snippet = 1000, 400
	if m.At == nil || *m.At < 0 || *m.At >= len(body) {
		return text.Span{}
	}
	window, _ := wording.Window(body, schemas.WindowArgs{Offset: *m.At}, searched) // The offset is within the text.
	best := text.BestSentence(window.Content, m.Words)
	if best.End == 0 {
		for _, sentence := range text.Sentences(window.Content) {
			if best.End < snippet {
				best.End = sentence.End
			}
		}
	}
	return text.Span{Start: window.Offset + best.Start, End: window.Offset + best.End}
}

// Rendered is a File's Markdown as HTML that is safe to show. The values of Properties are HTML too.
type Rendered struct {
	Properties []markdown.Property
	HTML       string
	// Destinations are where its links lead, by path, each once.
	Destinations []Destination
}

// Render renders a File's text with a passage marked. A link gets the address that a function gives, or none if that is empty.
func Render(
	ctx context.Context, db store.Queries, m *schemas.Memory, mark Mark, address func(Destination) string,
) (rendered Rendered, err error) {
	destinations, err := resolveText(ctx, db, m)
	if err != nil {
		return rendered, fmt.Errorf("resolving the links: %w", err)
	}
	for _, destination := range destinations {
		rendered.Destinations = append(rendered.Destinations, destination)
	}
	slices.SortFunc(rendered.Destinations, func(a, b Destination) int { return strings.Compare(a.Path, b.Path) })
	rendered.Destinations = slices.Compact(rendered.Destinations)

	rendered.Properties, rendered.HTML = markdown.Render(m.Body, mark.In(m.Body), func(link markdown.Link, anchor string) markdown.Target {
		destination := cmp.Or(destinations[link], Destination{Path: link.Target})
		if destination.Anchor = anchor; !destination.Exists && destination.Attachment() {
			return markdown.Target{Hint: "not stored in Gyrus"}
		}
		return markdown.Target{Href: address(destination), Exists: destination.Exists, Picture: destination.Picture}
	})
	return rendered, nil
}

// resolveText returns where each link in a File's text leads.
func resolveText(ctx context.Context, db store.Queries, m *schemas.Memory) (map[markdown.Link]Destination, error) {
	key := CategoryOf(m).KeyOf(m)
	var links []store.Link
	for _, link := range markdown.Parse(m.Body).Links {
		links = append(links, paths.NewLink(m.ID, key, link))
	}
	if err := Resolve(ctx, db, m.WorkspaceID, links); err != nil {
		return nil, err
	}
	destinations, err := Destinations(ctx, db, links)
	for link, destination := range destinations {
		if !destination.Exists && (link.Relative || strings.HasPrefix(link.Target, ".")) && !path.IsAbs(link.Target) {
			destination.Path = path.Join(path.Dir(key), link.Target)
		}
		destination.Path = strings.TrimPrefix(destination.Path, "/")
		destinations[link] = destination
	}
	return destinations, err
}

// Destinations returns where some resolved links lead. The Path of one that leads nowhere is its target.
func Destinations(ctx context.Context, db store.Queries, links []store.Link) (map[markdown.Link]Destination, error) {
	targets := make([]schemas.ID, len(links))
	for i, link := range links {
		targets[i] = link.TargetID
	}
	places, err := db.Files(ctx, targets)
	destinations := map[markdown.Link]Destination{}
	for _, link := range links {
		place, exists := places[link.TargetID]
		destinations[markdown.Link{Target: link.Target, Relative: link.Relative}] = Destination{
			Path: cmp.Or(place.Key, link.Target), Exists: exists, Document: place.Category == Documents.Name, Picture: place.Category == Pictures.Name,
		}
	}
	return destinations, err
}
