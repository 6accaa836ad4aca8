// Package library has the dashboard's pages for notes and documents.
package library

import (
	"embed"
	"html/template"
	"path"
	"strings"

	"gyrus/engine"
	"gyrus/engine/documents"
	"gyrus/engine/files"
	"gyrus/engine/vault"
	"gyrus/internal/text"
	"gyrus/schemas"
	"gyrus/web"
)

//go:embed templates
var templates embed.FS

type library struct {
	pages     *web.Pages
	engine    *engine.Engine
	vault     *vault.Vault
	documents *documents.Library
}

// Register adds the pages to a site.
func Register(site *web.Site, notes *vault.Vault, uploads *documents.Library) {
	l := &library{vault: notes, documents: uploads, engine: site.Engine, pages: site.Pages(templates, template.FuncMap{
		"name": vault.Name, "base": path.Base, "folders": folders, "isFolder": func(entry string) bool { return strings.HasSuffix(entry, "/") },
		"size": size, "address": address, "notePage": notePage, "isPicture": files.IsPicture,
		// The vault renders Markdown to HTML that is safe to show.
		"rendered": func(html string) template.HTML { return template.HTML(html) },
	})}
	const notesPath, documentsPath = web.WorkspacePath + "/notes", web.WorkspacePath + "/documents"
	site.AddNav(web.Link{Label: "Notes", Path: notesPath, Icon: "note", Order: 40})
	site.Handle("GET "+notesPath, bound(l.browse))
	site.Form(notesPath+"/read", bound(l.read), l.addPicture, web.BodyBytes(schemas.MaxPicture+1<<20))
	site.Form(notesPath+"/edit", web.ForWriters(bound(l.editor)), bound(l.save), web.BodyBytes(2*schemas.MaxFileText))
	site.Handle("POST "+notesPath+"/rename", bound(func(r *web.Request) error { return r.Retry(l.rename(r), l.read) }))
	site.Form(notesPath+"/history", bound(l.history), bound(l.restore))

	site.AddNav(web.Link{Label: "Documents", Path: documentsPath, Icon: "document", Order: 45})
	site.Form(documentsPath, l.listDocuments, l.upload, web.BodyBytes(schemas.MaxDocumentFile+1<<20))
	site.Handle("GET "+documentsPath+"/read", l.readDocument)
	site.Handle("GET "+web.WorkspacePath+"/pictures", l.servePicture)
	site.Handle("GET "+web.WorkspacePath+"/passages/{id}", l.openPassage)
}

// bound makes the request's workspace the person's vault.
func bound(handler web.Handler) web.Handler {
	return func(r *web.Request) error {
		r.Caller = vault.In(r.Caller, r.Workspace.ID)
		return handler(r)
	}
}

// folders returns the folders that a path lies in, outermost first, each with a final slash.
func folders(entry string) (above []string) {
	for i, c := range entry {
		if c == '/' {
			above = append(above, entry[:i+1])
		}
	}
	return above
}

func size(bytes int) string {
	if bytes < 1000 {
		return text.Count(bytes, "byte", "bytes")
	}
	return text.Count(bytes/1000, "kB", "kB")
}
