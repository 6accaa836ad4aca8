package main

import (
	"context"
	"errors"
	"net/url"
	"time"

	"gyrus/engine/agents"
	"gyrus/engine/hub"
	"gyrus/internal/brave"
	outside "gyrus/internal/hub"
	"gyrus/internal/outbound"
	"gyrus/internal/registry"
	"gyrus/internal/secrets"
	"gyrus/mcp"
	agentpages "gyrus/web/agents"
	toolpages "gyrus/web/tools"
)

type hubSettings struct {
	AllowStdio  bool          `env:"GYRUS_ALLOW_STDIO" help:"Let workspace admins add stdio MCP servers, which run programs on this host as this user."`
	HubTimeout  time.Duration `env:"GYRUS_HUB_TIMEOUT" hidden:"" default:"30s" help:"How long an outside MCP server has to connect and answer one call, at most 2m."`
	SecretKey   string        `env:"GYRUS_SECRET_KEY" hidden:"" help:"At least 32 random characters that encrypt stored API keys, headers and env. Replicas must share it. Default: secret.key in the data folder, made when first needed."`
	BraveKey    string        `env:"BRAVE_SEARCH_API_KEY,GYRUS_BRAVE_KEY" hidden:"" help:"The key of brave_web_search where neither the workspace nor its organization has one."`
	BraveURL    *url.URL      `env:"GYRUS_BRAVE_URL" hidden:"" default:"https://api.search.brave.com" help:"Where the Brave Search API is."`
	RegistryURL *url.URL      `env:"GYRUS_REGISTRY_URL" hidden:"" default:"https://registry.modelcontextprotocol.io" help:"The MCP registry to search and install from."`
}

// hubTimeoutMax fits a call into one stint of an agent's job.
const hubTimeoutMax = 2 * time.Minute

func (s *server) wireHub(ctx context.Context) error {
	set := s.Hub
	if set.HubTimeout <= 0 || set.HubTimeout > hubTimeoutMax {
		return errors.New("GYRUS_HUB_TIMEOUT must be above 0s and at most 2m")
	}
	box, err := secrets.New(set.SecretKey, s.Data)
	if err != nil {
		return err
	}
	pool := outside.NewPool(outside.Config{AllowStdio: set.AllowStdio, AllowPrivate: s.AllowPrivateNetworks, Timeout: set.HubTimeout, Version: version})
	s.onClose(pool.Close)
	services := outbound.NewClient(true) // The operator sets their addresses.
	s.buildHub(hub.Config{
		Pool: pool, Secrets: box, Builtin: s.mcp.Tools, BraveKey: set.BraveKey,
		Brave: brave.Client{URL: set.BraveURL.String(), HTTP: services}, Registry: registry.Client{URL: set.RegistryURL.String(), HTTP: services},
	})
	tools := s.hub
	runs, err := agents.New(s.engine, agents.Config{Model: s.llm, Toolbox: s.mcp, Limiter: s.limiter, Disabled: tools.Disabled})
	if err != nil {
		return err
	}
	s.schedule.AddAgents(runs)
	s.rest.AddHub(tools)
	s.rest.AddAgents(s.chat, runs)
	s.mcp.AddHub(tools)
	s.mcp.AddAgents(s.chat, runs)
	s.mcp.AddPrompts()
	toolpages.Register(s.site, tools)
	agentpages.Register(s.site, s.chat, runs)
	s.mux.Handle(mcp.SSEPath, s.protect(s.mcp.SSEHandler(ctx)))
	return nil
}
