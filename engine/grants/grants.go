// Package grants has the commands by which a person connects an OAuth app, and the app gets
// its tokens: the code grant with PKCE, and refresh. Every token is a random secret that is stored as a hash.
package grants

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"time"

	"gyrus/engine"
	"gyrus/internal/auth"
	"gyrus/internal/oauth"
	"gyrus/internal/store"
	"gyrus/internal/validate"
	"gyrus/schemas"
)

const (
	codePrefix   = "gyo_"
	codeLifetime = 5 * time.Minute
)

// Server runs the commands. It is safe for concurrent use.
type Server struct {
	*oauth.Server
	engine *engine.Engine
}

// New returns a server whose issuer is the engine's public URL.
func New(e *engine.Engine, config oauth.Config) *Server {
	config.Issuer = e.PublicURL
	return &Server{oauth.New(config, e.Now, e.Log), e}
}

// Consent is what a person allows a client.
type Consent struct {
	// Access defaults to Read.
	Access     schemas.Level `json:"access" validate:"omitempty,oneof=read write"`
	Workspaces []string      `json:"workspaces" validate:"max=100,dive,notblank,max=200"`
}

// Allow records a person's consent, and returns where to send them with the code.
func (s *Server) Allow(ctx context.Context, caller schemas.Caller, request oauth.Request, consent Consent) (string, error) {
	level := cmp.Or(consent.Access, schemas.Read)
	switch err := validate.Struct(consent); {
	case !caller.Person:
		return "", schemas.Errorf(schemas.Forbidden, "only a person can connect an app")
	case err != nil:
		return "", err
	case len(consent.Workspaces) == 0:
		return "", schemas.Errorf(schemas.Invalid, "choose at least one workspace")
	case !auth.Allows(request.Most, level):
		return "", schemas.Errorf(schemas.Invalid, "access must be read, which is all that the app asked for")
	}
	secret, now := auth.NewSecret(codePrefix), s.engine.Now()
	code := store.OAuthCode{
		Hash: auth.Hash(secret), GrantID: schemas.NewID(), UserID: caller.UserID, ClientID: request.ClientID, ClientName: request.Name,
		RedirectURI: request.RedirectURI, Challenge: request.Challenge, Resource: s.Audience(), Level: level, ExpiresAt: now.Add(codeLifetime),
	}
	for _, name := range consent.Workspaces {
		workspace, err := s.engine.Authorize(ctx, caller, name, schemas.Read)
		if err != nil {
			return "", err
		}
		code.Workspaces = append(code.Workspaces, workspace.ID)
	}
	return request.Answer(url.Values{"code": {secret}}), s.engine.DB.CreateOAuthCode(ctx, code, now)
}

// App is a client that a person has connected. The engine's Revoke ends it.
type App struct {
	schemas.Credential
	oauth.Destination
	Publisher string
	// Reaches names the workspaces that it can still use.
	Reaches []string
	// RefreshedAt is when it last got tokens.
	RefreshedAt time.Time
}

// Apps lists the calling person's connected apps, newest first.
func (s *Server) Apps(ctx context.Context, caller schemas.Caller) ([]App, error) {
	if !caller.Person {
		return nil, schemas.Errorf(schemas.Forbidden, "only a person can list connected apps")
	}
	grants, err := s.engine.DB.OAuthGrants(ctx, caller.UserID, s.engine.Now().Add(-refreshLifetime))
	if err != nil {
		return nil, err
	}
	workspaces, err := s.engine.DB.Workspaces(ctx, caller)
	apps := make([]App, len(grants))
	for i, grant := range grants {
		apps[i] = App{
			Credential: grant.Credential, Destination: oauth.DestinationOf(grant.RedirectURI),
			Publisher: oauth.PublisherOf(grant.ClientID), RefreshedAt: grant.RefreshedAt,
		}
		for _, workspace := range workspaces {
			if slices.Contains(grant.Workspaces, workspace.ID) {
				apps[i].Reaches = append(apps[i].Reaches, workspace.Name)
			}
		}
	}
	return apps, err
}
