package library

import (
	"net/url"
	"strings"

	"gyrus/engine/files"
	"gyrus/internal/parse"
	"gyrus/schemas"
	"gyrus/web"
)

func notePage(r *web.Request, page, path string) string {
	return r.Base() + "/notes/" + page + "?path=" + url.QueryEscape(path)
}

// address is where a link in a note or a document leads. It is empty if that is nowhere, and the person cannot write there either.
func address(r *web.Request, to files.Destination) string {
	fragment := ""
	if to.Anchor != "" {
		fragment = "#" + url.PathEscape(to.Anchor)
	}
	switch {
	case to.Picture:
		return pictureAddress(r, to.Path)
	case to.Document:
		if page, isPage := strings.CutPrefix(to.Anchor, "page-"); isPage {
			fragment = "&page=" + page + fragment
		}
		return r.Base() + "/documents/read?name=" + url.QueryEscape(to.Path) + fragment
	case to.Exists:
		return notePage(r, "read", to.Path) + fragment
	case to.Attachment() || !r.CanWrite():
		return ""
	}
	return notePage(r, "edit", to.Path)
}

func addresses(r *web.Request) func(files.Destination) string {
	return func(to files.Destination) string { return address(r, to) }
}

// openPassage leads from a search hit or a citation to the reader that suits the memory.
func (l *library) openPassage(r *web.Request) error {
	m, workspace, err := l.engine.Memory(r.Context(), r.Caller, parse.ID(r.PathValue("id")), schemas.Read)
	if err != nil {
		return err
	}
	if workspace.ID != r.Workspace.ID {
		return schemas.Errorf(schemas.NotFound, "this belongs to another workspace")
	}
	place := "&" + url.Values{"at": {r.FormValue("at")}, "words": {r.FormValue("words")}}.Encode() + "#passage"
	switch {
	case files.Documents.Holds(m):
		return r.Redirect(r.Base() + "/documents/read?id=" + m.ID.String() + place)
	case files.Notes.Holds(m) && m.Status == schemas.Active:
		return r.Redirect(notePage(r, "read", files.Notes.KeyOf(m)) + place)
	}
	return r.Redirect("/memories/" + m.ID.String())
}
