// Package sessions has the dashboard's pages for captured and imported conversations.
package sessions

import (
	"embed"
	"errors"

	"gyrus/engine/sessions"
	"gyrus/internal/text"
	"gyrus/schemas"
	"gyrus/web"
)

//go:embed templates
var templates embed.FS

const uploadBytesMax = 2 << 30

// Register adds the pages to a site.
func Register(site *web.Site, service *sessions.Service) {
	const path = web.WorkspacePath + "/sessions"
	pages := site.Pages(templates, nil)
	list := func(r *web.Request) error {
		found, err := web.Run(r, service.List)
		if err != nil {
			return err
		}
		return r.Render(pages, "sessions.html", "Sessions", found)
	}
	site.AddNav(web.Link{Label: "Sessions", Path: path, Icon: "chat", Order: 35})
	site.Form(path, list, func(r *web.Request) error { return upload(r, service) }, web.BodyBytes(uploadBytesMax))
	site.Handle("GET "+path+"/read", func(r *web.Request) error {
		found, err := web.Run(r, service.Get)
		if err != nil {
			return err
		}
		return r.Render(pages, "session.html", "Session", found)
	})
	site.Handle("POST "+path+"/forget", func(r *web.Request) error {
		gone, err := web.Run(r, service.Forget)
		if err != nil {
			return err
		}
		return r.Done(r.Base()+"/sessions", "Forgot the session, with "+text.Count(gone.Memories, "memory", "memories")+".")
	})
}

// upload imports the form's files into the page's workspace, or those of Claude Code's projects folder each into its project's.
func upload(r *web.Request, service *sessions.Service) error {
	if r.MultipartForm == nil {
		return errNoFile
	}
	parts, args, where := r.MultipartForm.File["files"], sessions.ImportArgs{WorkspaceID: r.Workspace.ID.String()}, ""
	isFolder := len(parts) == 0
	if isFolder {
		parts, args.ProjectOf, where = r.MultipartForm.File["projects"], service.ProjectFinder(r.Caller), " Each is in its project's workspace."
	}
	var added, unchanged int
	for _, part := range parts {
		file, err := part.Open()
		if err != nil {
			return err
		}
		args.File, args.Size = file, part.Size
		counts, err := service.Import(r.Context(), r.Caller, args)
		_ = file.Close() // It was only read.
		switch {
		case isFolder && (errors.Is(err, sessions.ErrNoMessages) || errors.Is(err, sessions.ErrNotChats)):
		case schemas.CodeOf(err) == schemas.Invalid:
			return schemas.Errorf(schemas.Invalid, "the file %s cannot be imported: %v", part.Filename, err)
		case err != nil:
			return err
		}
		added, unchanged = added+counts.Conversations, unchanged+counts.Unchanged
	}
	if added+unchanged == 0 {
		return errNoFile
	}
	return r.Done(r.Base()+"/sessions", "Imported "+text.Count(added, "conversation", "conversations")+"; "+text.Count(unchanged, "was", "were")+" here already."+where)
}

var errNoFile = schemas.Errorf(schemas.Invalid, "choose a file, or a folder that holds transcripts")
