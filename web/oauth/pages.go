package oauth

import (
	"embed"
	"errors"
	"strings"

	"gyrus/engine/grants"
	"gyrus/internal/clients"
	"gyrus/internal/oauth"
	"gyrus/internal/parse"
	"gyrus/schemas"
	"gyrus/web"
)

//go:embed templates
var files embed.FS

const (
	appsPath    = "/settings/apps"
	connectPath = "/connect"
)

type pages struct {
	site      *web.Site
	templates *web.Pages
	server    *grants.Server
	program   string
}

// Register adds the consent page, Connected Apps and the clients' configurations
// to a site. The program is the path of gyrus on the server's machine.
func Register(site *web.Site, server *grants.Server, program string) {
	p := pages{site: site, templates: site.Pages(files, nil), server: server, program: program}
	site.Form(authorizePath, p.withRequest(p.ask), p.withRequest(p.answer))
	site.AddSetting(web.Link{Label: "Connected Apps", Path: appsPath, Order: 40})
	site.Form(appsPath, p.showApps, p.revoke)
	site.AddNav(web.Link{Label: "Connect", Path: connectPath, Icon: "plug", Order: 85})
	site.Form(connectPath, func(r *web.Request) error { return p.showClients(r, clients.Setup{}) }, p.connect)
}

// withRequest checks the authorization request in the page's address, for the question and again for the answer.
func (p pages) withRequest(handler func(*web.Request, oauth.Request) error) web.Handler {
	return func(r *web.Request) error {
		request, err := p.server.Review(r.Context(), r.URL.Query())
		if err == nil {
			return handler(r, request)
		}
		refusal, ok := errors.AsType[*oauth.Error](err)
		switch {
		case !ok:
			return err
		case refusal.Redirect == "":
		case r.Header.Get("Sec-Fetch-Site") == "same-origin":
			// The person comes from the sign-in form, whose policy stops a redirect to another site.
			r.W.Header().Set("Refresh", "0; url="+refusal.Redirect)
		default:
			return r.Redirect(refusal.Redirect)
		}
		return schemas.Errorf(schemas.Invalid, "the app's request cannot be used: %s", refusal.Description)
	}
}

func (p pages) ask(r *web.Request, request oauth.Request) error {
	r.AllowFormsToLeave()
	return r.RenderAlone(p.templates, "consent.html", "Connect "+request.Name, request)
}

func (p pages) answer(r *web.Request, request oauth.Request) error {
	if r.PostFormValue("answer") != "allow" {
		return r.Redirect(request.Deny())
	}
	// Only the form counts: the query is the app's.
	consent := grants.Consent{Access: schemas.Level(r.PostFormValue("access")), Workspaces: r.PostForm["workspaces"]}
	back, err := p.server.Allow(r.Context(), r.Caller, request, consent)
	if err != nil {
		return err
	}
	return r.Redirect(back)
}

func (p pages) showApps(r *web.Request) error {
	apps, err := p.server.Apps(r.Context(), r.Caller)
	if err != nil {
		return err
	}
	return r.Render(p.templates, "apps.html", "Connected Apps", map[string]any{"Apps": apps, "URL": p.server.Audience()})
}

func (p pages) revoke(r *web.Request) error {
	app, err := p.site.Engine.Revoke(r.Context(), r.Caller, parse.ID(r.PostFormValue("id")))
	if err != nil {
		return err
	}
	return r.Done(appsPath, app.Name+" no longer has access.")
}

func (p pages) showClients(r *web.Request, setup clients.Setup) error {
	chosen, err := clients.Find(r.FormValue("client"))
	if err != nil {
		chosen = clients.All[0]
	}
	return r.Render(p.templates, "connect.html", "Connect a client", map[string]any{
		"Clients": clients.All, "Chosen": chosen, "Setup": setup,
		"URL": p.server.Audience(), "Public": strings.HasPrefix(p.server.Issuer, "https:"),
	})
}

func (p pages) connect(r *web.Request) error {
	client, err := clients.Find(r.PostFormValue("client"))
	if err != nil {
		return err
	}
	args := schemas.CreateKeyArgs{Access: schemas.Level(r.PostFormValue("access"))}
	if workspace := r.PostFormValue("workspace"); workspace != "" {
		args.Workspaces = []string{workspace}
	}
	place := clients.Place{Address: p.server.AddressFor(r.Header.Get("Origin")), Program: p.program}
	setup, err := client.Connect(r.Context(), p.site.Engine, r.Caller, place, args)
	if err != nil {
		return err
	}
	return p.showClients(r, setup)
}
