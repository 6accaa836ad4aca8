package documents_test

import (
	"encoding/base64"
	"strings"
	"testing"

	. "gyrus/engine/enginetest"
	"gyrus/engine/files/filestest"
	"gyrus/internal/doctext/doctexttest"
	"gyrus/schemas"
)

func TestDocuments(t *testing.T) {
	f := filestest.New(t)
	upload := func(name string, data []byte) (schemas.SavedDocument, error) {
		return f.Documents.Save(t.Context(), f.Agent, schemas.SaveDocumentArgs{Name: name, ContentBase64: base64.StdEncoding.EncodeToString(data)})
	}
	filler := strings.Repeat("The office opens at nine and the canteen serves soup until two.\n", 25)
	// This is the text of a PDF, so that the test need not compile PDFium.
	handbook := Must(upload("handbook.txt", []byte(filler+"\f"+filler+"\fParental leave lasts sixteen weeks.\n"+filler+"\f")))(t)
	Must(f.Documents.Save(t.Context(), f.Agent, schemas.SaveDocumentArgs{Name: "faq.html", Content: "<h1>Office</h1><p>" + filler + "</p><h2>Parking</h2><p>Bicycles go in the cellar.</p>"}))(t)

	t.Run("a hit gives the passage and its place", func(t *testing.T) {
		hit := f.Hits(schemas.SearchArgs{Query: "how long is parental leave"})[0]
		if hit.ID != handbook.ID || !strings.Contains(hit.Snippet, "sixteen weeks") || hit.Place.Page != 3 {
			t.Errorf("got %+v at %+v", hit, hit.Place)
		}
		page := Must(f.Documents.Get(t.Context(), f.Agent, schemas.GetDocumentArgs{ID: hit.ID.String(), Page: hit.Place.Page, Limit: 14}))(t)
		if page.Content != "Parental leave" || page.Pages != 3 {
			t.Errorf("the page is %+v", page)
		}
	})
	t.Run("a packet cites it as evidence", func(t *testing.T) {
		evidence := Must(f.Retrieve(t.Context(), f.Agent, schemas.RetrieveArgs{Intent: schemas.IntentAnswer, Query: "where do bicycles go"}))(t).Evidence[0]
		if evidence.Title != "faq.html" || !strings.Contains(evidence.Text, "cellar") || evidence.Place.Section != "Parking" {
			t.Errorf("got %+v at %+v", evidence, evidence.Place)
		}
	})
	t.Run("a file that cannot be read is named with the cause", func(t *testing.T) {
		for name, test := range map[string]struct {
			data  []byte
			cause string
		}{"blank.docx": {doctexttest.DOCX(""), "no text"}, "photo.png": {[]byte("\x89PNG\x00"), "not Markdown"}, "empty.txt": {nil, "empty"}} {
			if message := filestest.Refused(upload(name, test.data))(t, schemas.Invalid).Message; !strings.HasPrefix(message, name) || !strings.Contains(message, test.cause) {
				t.Errorf("%s: got %q", name, message)
			}
		}
	})
	t.Run("a name that exists gets a new version", func(t *testing.T) {
		Must(upload("faq.html", []byte("<p>Nothing.</p>")))(t)
		list := Must(f.Documents.List(t.Context(), f.Agent, schemas.ListDocumentsArgs{}))(t).Documents
		if len(list) != 2 || list[0].Path != "faq.html" || list[0].Version != 2 || len(f.Paths()) > 0 {
			t.Errorf("got %+v", list)
		}
	})
	t.Run("another workspace's is absent", func(t *testing.T) {
		filestest.Refused(f.Documents.Get(t.Context(), f.Fresh(t, schemas.Autonomous).Agent, schemas.GetDocumentArgs{ID: handbook.ID.String()}))(t, schemas.NotFound)
	})
}
