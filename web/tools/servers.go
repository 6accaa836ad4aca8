package tools

import (
	"strings"

	"gyrus/internal/fault"
	"gyrus/internal/text"
	"gyrus/schemas"
	"gyrus/web"
)

func (p *pages) servers(r *web.Request) error {
	servers, err := p.hub.Servers(r.Context(), r.Caller, project(r))
	if err != nil {
		return err
	}
	return r.Render(p.Pages, "servers.html", "Servers", servers[1:]) // The built-in one has its own page.
}

func (p *pages) newServer(r *web.Request) error {
	if _, err := p.hub.Server(r.Context(), r.Caller, builtinServer(r)); err != nil {
		return err
	}
	return r.Render(p.Pages, "new.html", "Add a server", schemas.MCPServer{Type: schemas.HTTP})
}

func (p *pages) createServer(r *web.Request) error {
	fields, err := postedServer(r)
	if err != nil {
		return err
	}
	server, err := p.hub.CreateServer(r.Context(), r.Caller, schemas.CreateServerArgs{ProjectArgs: project(r), ServerFields: fields})
	if err != nil {
		return err
	}
	tools, err := p.hub.Sync(r.Context(), r.Caller, schemas.ServerArgs{ID: server.ID.String()})
	if err != nil {
		return r.Done(serverPath(r, server), "Added, but not synced. "+web.Reword(fault.Public(err).Message))
	}
	return r.Done(serverPath(r, server), "Added, with "+text.Count(len(tools), "tool", "tools")+".")
}

func serverPath(r *web.Request, server schemas.MCPServer) string {
	return r.Base() + section + "/servers/" + server.ID.String()
}

func named(r *web.Request) schemas.ServerArgs {
	return schemas.ServerArgs{ProjectArgs: project(r), ID: r.PathValue("id")}
}

func (p *pages) server(r *web.Request) error {
	server, err := p.hub.Server(r.Context(), r.Caller, named(r))
	if err != nil {
		return err
	}
	if server.Type == schemas.Builtin {
		return r.Redirect(r.Base() + section + "/builtin")
	}
	tools, err := p.hub.Tools(r.Context(), r.Caller, named(r))
	if err != nil {
		return err
	}
	return r.Render(p.Pages, "server.html", server.Name, map[string]any{"Server": server, "Tools": tools})
}

// testServer tries the settings that are in the form, saved or not.
func (p *pages) testServer(r *web.Request) error {
	fields, err := postedServer(r)
	if err != nil {
		return err
	}
	tools, err := p.hub.Try(r.Context(), r.Caller, schemas.UpdateServerArgs{ServerArgs: named(r), ServerFields: fields})
	if err != nil {
		return err
	}
	return r.Report("The server answers with these settings, and offers "+text.Count(len(tools), "tool", "tools")+". Nothing was saved.", p.server)
}

func (p *pages) changeServer(r *web.Request) error {
	if r.PostFormValue("action") == "test" {
		return p.testServer(r)
	}
	message, err := p.act(r, r.PostFormValue("action"))
	if err != nil {
		return err
	}
	if r.PostFormValue("action") == "delete" {
		return r.Done(r.Base()+section, message)
	}
	return r.Done(r.URL.Path, message)
}

// act does what a button of a server's page asks, and returns the message for its success.
func (p *pages) act(r *web.Request, action string) (string, error) {
	ctx, update := r.Context(), schemas.UpdateServerArgs{ServerArgs: named(r)}
	var err error
	switch action {
	case "sync":
		tools, err := p.hub.Sync(ctx, r.Caller, named(r))
		return "Synced " + text.Count(len(tools), "tool", "tools") + ".", err
	case "delete":
		_, err := p.hub.DeleteServer(ctx, r.Caller, named(r))
		return "The server is deleted.", err
	case "enable", "disable":
		if update.Enabled = new(action == "enable"); r.PostForm.Has("tool") {
			tool, err := p.hub.UpdateTool(ctx, r.Caller, schemas.UpdateToolArgs{
				ServerArgs: named(r), ToolID: r.PostFormValue("tool"), SettingFields: schemas.SettingFields{Enabled: update.Enabled},
			})
			return "Saved " + tool.ToolName + ".", err
		}
	default:
		update.ServerFields, err = postedServer(r)
	}
	if err == nil {
		_, err = p.hub.UpdateServer(ctx, r.Caller, update)
	}
	return "Saved.", err
}

func postedServer(r *web.Request) (fields schemas.ServerFields, err error) {
	fields = schemas.ServerFields{
		Name: new(r.PostFormValue("name")), Type: schemas.ServerType(r.PostFormValue("type")),
		Command: new(r.PostFormValue("command")), URL: new(r.PostFormValue("url")), Args: []string{},
	}
	for line := range strings.Lines(r.PostFormValue("args")) {
		if line = strings.TrimSpace(line); line != "" {
			fields.Args = append(fields.Args, line)
		}
	}
	if fields.Env, err = pairs("variables", r.PostFormValue("env"), "="); err == nil {
		fields.Headers, err = pairs("headers", r.PostFormValue("headers"), ":")
	}
	return fields, err
}

func (p *pages) registry(r *web.Request) error {
	show := func(found []schemas.RegistryServer) error {
		return r.Render(p.Pages, "registry.html", "Registry", found)
	}
	if _, err := p.hub.Server(r.Context(), r.Caller, builtinServer(r)); err != nil {
		return err
	}
	if !r.Form.Has("q") {
		return show(nil)
	}
	found, err := p.hub.SearchRegistry(r.Context(), r.Caller, schemas.RegistrySearchArgs{ProjectArgs: project(r), Query: r.FormValue("q")})
	if err != nil {
		return r.Retry(err, func(*web.Request) error { return show(nil) })
	}
	return show(found)
}

func (p *pages) entry(r *web.Request) error {
	server, err := p.hub.RegistryServer(r.Context(), r.Caller, schemas.RegistryServerArgs{ProjectArgs: project(r), Name: r.PathValue("name")})
	if err != nil {
		return err
	}
	return r.Render(p.Pages, "entry.html", server.Name, server)
}

func (p *pages) install(r *web.Request) error {
	args := schemas.InstallArgs{ProjectArgs: project(r), ServerName: r.PathValue("name"), Config: schemas.InstallConfig{Env: map[string]string{}}}
	args.Name, args.Config.Type = r.PostFormValue("as"), schemas.ServerType(r.PostFormValue("type"))
	for field := range r.PostForm {
		if name, isInput := strings.CutPrefix(field, "env."); isInput {
			args.Config.Env[name] = strings.TrimSpace(r.PostFormValue(field))
		}
	}
	server, err := p.hub.Install(r.Context(), r.Caller, args)
	if err != nil {
		return err
	}
	return r.Done(serverPath(r, server), "Installed.")
}
