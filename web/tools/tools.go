// Package tools has the pages for outside servers, the registry, built-in tools and an organization's defaults.
package tools

import (
	"embed"
	"html/template"
	"slices"

	"gyrus/engine/hub"
	"gyrus/schemas"
	"gyrus/web"
)

//go:embed templates
var files embed.FS

const section = "/tools"

type pages struct {
	*web.Pages
	hub *hub.Hub
}

// Register adds the pages to a site.
func Register(site *web.Site, h *hub.Hub) {
	p := &pages{hub: h, Pages: site.Pages(files, template.FuncMap{"secretLines": secretLines})}
	const base = web.WorkspacePath + section
	site.AddNav(web.Link{Label: "Tools", Path: base, Icon: "tool", Order: 80, Shown: func(r *web.Request) bool { return r.Workspace.Role.Administers() }})
	site.Handle("GET "+base, p.servers)
	site.Form(base+"/new", p.newServer, p.createServer)
	site.Form(base+"/servers/{id}", p.server, p.changeServer)
	site.Handle("GET "+base+"/registry", p.registry)
	site.Form(base+"/registry/{name...}", p.entry, p.install)
	site.Form(base+"/builtin", p.builtin, p.changeBuiltin)
	site.Form(base+"/defaults", p.defaults, p.changeDefault)
}

func project(r *web.Request) schemas.ProjectArgs {
	return schemas.ProjectArgs{ProjectID: r.Workspace.ID.String()}
}

func builtinServer(r *web.Request) schemas.ServerArgs {
	return schemas.ServerArgs{ProjectArgs: project(r), ID: r.Workspace.ID.String()}
}

// setting is a row of the pages on built-in tools.
type setting struct {
	// Key is how a form names the tool.
	Key, Name, Description, Source string
	Enabled, TakesKey, HasKey      bool
	// Own is set if the row has a setting of the page's own level, which can be dropped.
	Own bool
}

var sources = map[schemas.SettingLevel]string{schemas.FromProject: "Set for this workspace", schemas.FromOrganization: "Set for the organization"}

// settings lists the tools, the one that takes a key first.
func (p *pages) settings(r *web.Request, adjust func(schemas.MCPTool, *setting)) ([]setting, error) {
	tools, err := p.hub.Tools(r.Context(), r.Caller, builtinServer(r))
	var rows []setting
	for _, tool := range tools {
		row := setting{Name: tool.ToolName, Description: tool.Description, Enabled: true, TakesKey: tool.ToolName == hub.WebSearchTool}
		if adjust(tool, &row); row.TakesKey {
			rows = slices.Insert(rows, 0, row)
		} else {
			rows = append(rows, row)
		}
	}
	return rows, err
}

func (p *pages) builtin(r *web.Request) error {
	rows, err := p.settings(r, func(tool schemas.MCPTool, row *setting) {
		row.Key, row.Enabled, row.HasKey = tool.ID.String(), tool.Enabled, len(tool.Config) > 0
		row.Source, row.Own = sources[tool.InheritedFrom], tool.InheritedFrom == schemas.FromProject
	})
	if err != nil {
		return err
	}
	return r.Render(p.Pages, "builtin.html", "Built-in tools", rows)
}

func (p *pages) defaults(r *web.Request) error {
	own, err := p.hub.OrgSettings(r.Context(), r.Caller, schemas.OrgArgs{OrgID: r.Workspace.OrganizationID.String()})
	if err != nil {
		return err
	}
	rows, err := p.settings(r, func(tool schemas.MCPTool, row *setting) {
		row.Key = tool.ToolName
		if at := slices.IndexFunc(own, func(s schemas.ToolSetting) bool { return s.ToolName == tool.ToolName }); at >= 0 {
			row.Enabled, row.HasKey, row.Source, row.Own = own[at].Enabled, len(own[at].Config) > 0, sources[schemas.FromOrganization], true
		}
	})
	if err != nil {
		return err
	}
	return r.Render(p.Pages, "defaults.html", "Organization defaults", rows)
}

// postedSetting reads the button that was pressed in a row.
func postedSetting(r *web.Request) (fields schemas.SettingFields, reset bool) {
	switch action := r.PostFormValue("action"); action {
	case "enable", "disable":
		fields.Enabled = new(action == "enable")
	case "key":
		if key := r.PostFormValue("api_key"); key != "" {
			fields.Config = map[string]string{hub.APIKeyEntry: key}
		}
	}
	return fields, r.PostFormValue("action") == "reset"
}

func (p *pages) changeBuiltin(r *web.Request) error {
	args := schemas.UpdateToolArgs{ServerArgs: builtinServer(r), ToolID: r.PostFormValue("tool")}
	args.SettingFields, args.Inherit = postedSetting(r)
	tool, err := p.hub.UpdateTool(r.Context(), r.Caller, args)
	if err != nil {
		return err
	}
	return r.Done(r.URL.Path, "Saved "+tool.ToolName+".")
}

func (p *pages) changeDefault(r *web.Request) (err error) {
	args := schemas.OrgToolArgs{OrgArgs: schemas.OrgArgs{OrgID: r.Workspace.OrganizationID.String()}, ToolName: r.PostFormValue("tool")}
	if fields, reset := postedSetting(r); reset {
		_, err = p.hub.DeleteOrgSetting(r.Context(), r.Caller, args)
	} else {
		_, err = p.hub.SetOrgSetting(r.Context(), r.Caller, schemas.SetOrgToolArgs{OrgToolArgs: args, SettingFields: fields})
	}
	if err != nil {
		return err
	}
	return r.Done(r.URL.Path, "Saved "+args.ToolName+".")
}
