package main

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"gyrus/internal/limits"
)

// serveCommand holds the settings that only a server has.
type serveCommand struct {
	Listen         string   `env:"GYRUS_LISTEN" default:"127.0.0.1:7437" placeholder:"HOST:PORT" help:"The address to listen on. Default: ${default}."`
	AllowedHosts   []string `env:"GYRUS_ALLOWED_HOSTS" placeholder:"NAME" help:"Host names to answer to, besides localhost and that of GYRUS_PUBLIC_URL."`
	AllowedOrigins []string `env:"GYRUS_ALLOWED_ORIGINS" hidden:"" help:"Origins that MCP clients may send, such as https://chat.example.com, besides the server's own and Claude's."`

	Limits limitSettings `embed:""`
	OAuth  oauthSettings `embed:""`
	Hub    hubSettings   `embed:""`
}

type limitSettings struct {
	KeyRequests   uint32 `env:"GYRUS_KEY_REQUESTS" hidden:"" default:"12000" help:"Requests a minute for each key; 0 is no limit."`
	KeyConcurrent uint32 `env:"GYRUS_KEY_CONCURRENT" hidden:"" default:"128" help:"Requests of one key under way at once, of which half may be writes; 0 is no limit."`
	KeyWrites     uint32 `env:"GYRUS_KEY_WRITES" hidden:"" default:"6000" help:"Writes a minute for each key; 0 is no limit."`
	KeyWriteBurst uint32 `env:"GYRUS_KEY_WRITE_BURST" hidden:"" help:"How many of a key's writes may come at once. Default: a minute's worth."`
	OrgReads      uint32 `env:"GYRUS_ORG_READS" hidden:"" default:"120000" help:"Reads a minute for each organization; 0 is no limit."`
	OrgWrites     uint32 `env:"GYRUS_ORG_WRITES" hidden:"" default:"60000" help:"Writes a minute for each organization; 0 is no limit."`
	OrgBurst      uint32 `env:"GYRUS_ORG_BURST" hidden:"" help:"How many of an organization's reads, and of its writes, may come at once. Default: a minute's worth."`
}

func (l limitSettings) config() limits.Config {
	rate := func(perMinute, burst uint32) limits.Rate {
		return limits.Rate{PerMinute: int(perMinute), Burst: int(burst)}
	}
	return limits.Config{
		KeyRequests: rate(l.KeyRequests, 0), KeyWrites: rate(l.KeyWrites, l.KeyWriteBurst), KeyConcurrent: int(l.KeyConcurrent),
		OrganizationReads: rate(l.OrgReads, l.OrgBurst), OrganizationWrites: rate(l.OrgWrites, l.OrgBurst),
	}
}

type oauthSettings struct {
	Documents      bool          `env:"GYRUS_OAUTH_DOCUMENTS" name:"oauth-documents" hidden:"" default:"true" help:"Let OAuth clients name themselves by the address of a metadata document. Set it to false on a server without outbound access."`
	AppSchemes     []string      `env:"GYRUS_OAUTH_APP_SCHEMES" name:"oauth-app-schemes" hidden:"" default:"cursor,vscode,vscode-insiders" help:"Schemes of apps that may be an OAuth redirect URI, besides HTTPS and loopback HTTP."`
	AccessLifetime time.Duration `env:"GYRUS_OAUTH_ACCESS_LIFETIME" name:"oauth-access-lifetime" hidden:"" default:"8h" help:"How long an OAuth access token lasts."`
	Grace          time.Duration `env:"GYRUS_OAUTH_GRACE" name:"oauth-grace" hidden:"" default:"30m" help:"How long a used refresh token still works. Using it after that revokes the app."`
}

type hubSettings struct {
	AllowStdio  bool          `env:"GYRUS_ALLOW_STDIO" help:"Let workspace admins add stdio MCP servers, which run programs on this host as this user."`
	HubTimeout  time.Duration `env:"GYRUS_HUB_TIMEOUT" hidden:"" default:"30s" help:"How long an outside MCP server has to connect and answer one call, at most 2m."`
	SecretKey   string        `env:"GYRUS_SECRET_KEY" hidden:"" help:"At least 32 random characters that encrypt stored API keys, headers and env. Replicas must share it. Default: secret.key in the data folder, made when first needed."`
	BraveKey    string        `env:"BRAVE_SEARCH_API_KEY,GYRUS_BRAVE_KEY" hidden:"" help:"The key of brave_web_search where neither the workspace nor its organization has one."`
	BraveURL    *url.URL      `env:"GYRUS_BRAVE_URL" hidden:"" default:"https://api.search.brave.com" help:"Where the Brave Search API is."`
	RegistryURL *url.URL      `env:"GYRUS_REGISTRY_URL" hidden:"" default:"https://registry.modelcontextprotocol.io" help:"The MCP registry to search and install from."`
}

// hubTimeoutMax lets a call finish within one job of an agent's run.
const hubTimeoutMax = 2 * time.Minute

// check refuses bad settings, before anything is started or created.
func (c *serveCommand) check() error {
	if c.Hub.HubTimeout <= 0 || c.Hub.HubTimeout > hubTimeoutMax {
		return errors.New("GYRUS_HUB_TIMEOUT must be above 0s and at most 2m")
	}
	if c.OAuth.AccessLifetime < time.Second || c.OAuth.Grace < 0 {
		return errors.New("GYRUS_OAUTH_ACCESS_LIFETIME must be at least 1s, and GYRUS_OAUTH_GRACE at least 0s")
	}
	for i, origin := range c.AllowedOrigins {
		origin = strings.TrimRight(strings.TrimSpace(origin), "/")
		if u, err := url.Parse(origin); err != nil || u.Host == "" || !strings.EqualFold(origin, u.Scheme+"://"+u.Host) {
			return fmt.Errorf("each of GYRUS_ALLOWED_ORIGINS must be a scheme and a host, such as https://chat.example.com, not %q", origin)
		}
		c.AllowedOrigins[i] = origin
	}
	return nil
}
