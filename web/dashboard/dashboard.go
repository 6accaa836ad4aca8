// Package dashboard has the pages for reviewing and browsing memories, and the settings of people, workspaces and keys.
package dashboard

import (
	"embed"
	"html/template"

	"gyrus/engine/review"
	"gyrus/engine/upkeep"
	"gyrus/internal/parse"
	"gyrus/schemas"
	"gyrus/web"
)

//go:embed templates
var files embed.FS

type dashboard struct {
	*web.Site
	review *review.Service
	upkeep *upkeep.Service
	pages  *web.Pages
}

// Register adds the pages to a site.
func Register(site *web.Site, r *review.Service, u *upkeep.Service) {
	d := &dashboard{Site: site, review: r, upkeep: u}
	d.pages = site.Pages(files, template.FuncMap{
		"action": describeAction, "finding": describeFinding, "tone": tone, "itemCount": itemCount, "workspaceName": workspaceName,
		"decisionLabel": decisionLabel, "undoing": describeUndo,
		"isSet": func(id schemas.ID) bool { return id != schemas.ID{} }, "list": func(items ...string) []string { return items },
	})
	d.addInbox()
	d.addMemories()
	d.addDecisions()
	d.addBriefings()
	d.addSettings()
}

// memory returns the memory whose id is in the path, and moves the request to its workspace.
func (d *dashboard) memory(r *web.Request, needed schemas.Level) (*schemas.Memory, error) {
	m, workspace, err := d.Engine.Memory(r.Context(), r.Caller, parse.ID(r.PathValue("id")), needed)
	if schemas.CodeOf(err) == schemas.NotFound {
		err = schemas.Errorf(schemas.NotFound, "this memory has been forgotten, or is in a workspace that you are not a member of")
	}
	if err == nil {
		r.Workspace = workspace
	}
	return m, err
}

func memoryPath(id schemas.ID) string { return "/memories/" + id.String() }
