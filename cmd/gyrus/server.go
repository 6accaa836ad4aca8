package main

import (
	"context"
	"fmt"
	"net/http"

	"gyrus/engine/agents"
	"gyrus/engine/commands"
	"gyrus/engine/grants"
	"gyrus/engine/hub"
	"gyrus/internal/brave"
	outside "gyrus/internal/hub"
	"gyrus/internal/limits"
	"gyrus/internal/oauth"
	"gyrus/internal/outbound"
	"gyrus/internal/registry"
	"gyrus/internal/secrets"
	"gyrus/mcp"
	"gyrus/web"
	agentpages "gyrus/web/agents"
	"gyrus/web/dashboard"
	graphpages "gyrus/web/graph"
	"gyrus/web/library"
	oauthweb "gyrus/web/oauth"
	"gyrus/web/rest"
	sessionpages "gyrus/web/sessions"
	toolpages "gyrus/web/tools"
	"gyrus/workers"
)

// server holds the parts that only `gyrus serve` adds to those of app.
type server struct {
	*app
	*serveCommand

	limiter  *limits.Limiter
	agents   *agents.Agents
	commands *commands.Table

	// The transports, and the mux that leads to them.
	mcp   *mcp.Server
	rest  *rest.API
	site  *web.Site
	oauth oauthweb.Endpoints
	mux   *http.ServeMux

	schedule *workers.Schedule
}

// newServer builds the parts on an app that is open. Streams end with the context.
func newServer(ctx context.Context, a *app, c *serveCommand) (*server, error) {
	s := &server{app: a, serveCommand: c, limiter: limits.New(c.Limits.config(), a.engine.Now)}
	if err := s.buildCommands(); err != nil {
		return nil, err
	}
	if err := s.buildTransports(); err != nil {
		return nil, err
	}
	s.mux = s.routes(ctx)
	s.buildSchedule()
	return s, nil
}

// parts are those that the commands run on, apart from the agents.
func (a *app) parts() commands.Parts {
	return commands.Parts{
		Engine: a.engine, Accounts: a.accounts, Review: a.review, Sessions: a.sessions, Upkeep: a.upkeep,
		Vault: a.vault, Documents: a.documents, Objects: a.objects, Chat: a.chat, Hub: a.hub,
	}
}

func (s *server) buildCommands() error {
	s.commands = new(commands.Table)

	box, err := secrets.New(s.Hub.SecretKey, s.Data)
	if err != nil {
		return err
	}
	pool := outside.NewPool(outside.Config{AllowStdio: s.Hub.AllowStdio, AllowPrivate: s.AllowPrivateNetworks, Timeout: s.Hub.HubTimeout, Version: version})
	s.onClose(pool.Close)
	services := outbound.NewClient(true) // The operator sets their addresses, so they may be private.
	s.buildHub(hub.Config{
		Pool: pool, Secrets: box, Builtin: s.commands.Tools, BraveKey: s.Hub.BraveKey,
		Brave:    brave.Client{URL: s.Hub.BraveURL.String(), HTTP: services},
		Registry: registry.Client{URL: s.Hub.RegistryURL.String(), HTTP: services},
	})
	if s.agents, err = agents.New(s.engine, agents.Config{Model: s.llm, Toolbox: s.commands, Limiter: s.limiter, Disabled: s.hub.Disabled}); err != nil {
		return fmt.Errorf("set up the agents: %w", err)
	}

	parts := s.parts()
	parts.Agents = s.agents
	s.commands.Fill(parts)
	return nil
}

func (s *server) buildTransports() (err error) {
	s.mcp = mcp.New(mcp.Config{Engine: s.engine, Commands: s.commands, Version: version, SwitchedOff: s.hub.Disabled, CountCall: s.metrics.Call})
	s.rest = rest.New(s.commands, version)
	s.oauth = oauthweb.Endpoints{Log: s.log, Server: grants.New(s.engine, oauth.Config{
		Paths: mcpPaths, AppSchemes: s.OAuth.AppSchemes, Documents: s.OAuth.Documents, AllowPrivate: s.AllowPrivateNetworks,
		AccessLifetime: s.OAuth.AccessLifetime, Grace: s.OAuth.Grace,
	})}

	if s.site, err = web.New(s.engine, s.accounts, s.limiter); err != nil {
		return fmt.Errorf("set up the dashboard: %w", err)
	}
	s.site.CommandLine = s.commandLine
	dashboard.Register(s.site, s.review, s.upkeep)
	library.Register(s.site, s.vault, s.documents)
	graphpages.Register(s.site, s.objects)
	agentpages.Register(s.site, s.chat, s.agents)
	toolpages.Register(s.site, s.hub)
	oauthweb.Register(s.site, s.oauth.Server, program())
	sessionpages.Register(s.site, s.sessions)
	return nil
}

func (s *server) buildSchedule() {
	s.schedule = workers.NewSchedule(s.engine)
	s.schedule.AddUpkeep(s.upkeep)
	s.schedule.AddAgents(s.agents)
	if len(s.stores.mirrors) > 0 {
		s.schedule.AddMirrors(s.stores.mirrors)
	}
}
