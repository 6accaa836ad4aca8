package documents

import (
	"context"
	"path"
	"strings"

	"gyrus/engine/files"
	"gyrus/internal/paths"
	"gyrus/internal/text"
	"gyrus/schemas"
)

// pagesShown is how many pages of a PDF the reader shows at a time.
const pagesShown = 20

// Reading is a document as a person reads it: Markdown as HTML, and any other text as Sheets.
type Reading struct {
	schemas.Document
	files.Rendered
	Sheets []Sheet
	// EarlierPage and LaterPage are pages of a PDF before and after those shown, or 0.
	EarlierPage, LaterPage int
}

// Sheet is a page of a PDF, or with no Number a whole plain text, in three parts of which the middle one is marked.
type Sheet struct {
	Number                int
	Before, Marked, After string
}

// Read returns a document with a passage marked. Of a PDF it returns the pages around
// that passage, or around the page that the arguments name. It needs Read.
func (l *Library) Read(
	ctx context.Context, caller schemas.Caller, args schemas.GetDocumentArgs, mark files.Mark, address func(files.Destination) string,
) (reading Reading, err error) {
	m, err := l.find(ctx, caller, args)
	if err != nil {
		return reading, err
	}
	reading.Document = describe(m)
	marked := mark.In(m.Body)
	switch extension := strings.ToLower(path.Ext(reading.Path)); {
	case reading.Pages > 0:
		page := args.Page
		if page == 0 {
			page = 1 + strings.Count(m.Body[:marked.Start], "\f")
		}
		reading.addPages(m.Body, min(page, reading.Pages), marked)
	case paths.IsMarkdown(reading.Path) || extension == ".docx" || extension == ".html" || extension == ".htm":
		reading.Rendered, err = files.Render(ctx, l.engine.DB.Queries, m, mark, address)
	default:
		reading.Sheets = []Sheet{sheetOf(0, m.Body, 0, marked)}
	}
	return reading, err
}

// addPages adds the group of pages that holds one.
func (r *Reading) addPages(body string, wanted int, marked text.Span) {
	first := 1 + (wanted-1)/pagesShown*pagesShown
	if first > 1 {
		r.EarlierPage = first - 1
	}
	if first+pagesShown <= r.Pages {
		r.LaterPage = first + pagesShown
	}
	start := 0
	for i, page := range strings.Split(strings.TrimSuffix(body, "\f"), "\f") {
		if number := i + 1; number >= first && number < first+pagesShown {
			r.Sheets = append(r.Sheets, sheetOf(number, page, start, marked))
		}
		start += len(page) + len("\f")
	}
}

// sheetOf cuts a text, which stands at start in its document, at the ends of a passage.
func sheetOf(number int, part string, start int, marked text.Span) Sheet {
	within := func(at int) int { return min(max(at-start, 0), len(part)) }
	from, to := within(marked.Start), within(marked.End)
	return Sheet{Number: number, Before: part[:from], Marked: part[from:to], After: part[to:]}
}

// Search returns the passages of a workspace's documents that best fit a query. It needs Read.
func (l *Library) Search(ctx context.Context, caller schemas.Caller, args schemas.SearchArgs) (schemas.SearchResult, error) {
	args.Kind, args.Tags = string(schemas.File), []string{files.Documents.Tag()}
	return l.engine.Search(ctx, caller, args)
}
