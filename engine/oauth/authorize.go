package oauth

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"gyrus/internal/auth"
	"gyrus/internal/store"
	"gyrus/internal/validate"
	"gyrus/schemas"
)

const (
	codePrefix   = "gyo_"
	codeLifetime = 5 * time.Minute
	stateMax     = 4000
)

// Request is a sound authorization request, which awaits a person's answer.
type Request struct {
	// Name is what the client calls itself. Only Publisher, the host of its metadata document, is verified.
	Name, Publisher string
	Destination
	// Most is the highest level that the client asks for.
	Most schemas.Level

	clientID, redirectURI, challenge, state, issuer string
}

// Review checks an authorization request. Call it only for a signed-in person,
// so that strangers can neither make the server fetch nor use it to redirect.
// A refusal has a Redirect once the client and its redirect URI are known to be sound.
func (s *Server) Review(ctx context.Context, params url.Values) (Request, error) {
	if err := cmp.Or(require(params, "client_id"), checkOnce(params, "client_id", "redirect_uri")); err != nil {
		return Request{}, err
	}
	client, err := s.client(ctx, params.Get("client_id"))
	if err != nil {
		return Request{}, err
	}
	uri := params.Get("redirect_uri")
	if uri == "" && len(client.RedirectURIs) == 1 {
		uri = client.RedirectURIs[0]
	}
	if !slices.ContainsFunc(client.RedirectURIs, func(registered string) bool { return matches(registered, uri) }) {
		return Request{}, refuse("invalid_request", "redirect_uri is not one that the app registered")
	}
	request := Request{
		Name: client.Name, Publisher: publisherOf(client.ClientID), Destination: destinationOf(uri), Most: schemas.Write,
		clientID: client.ClientID, redirectURI: uri, challenge: params.Get("code_challenge"), state: params.Get("state"), issuer: s.Issuer(),
	}
	if scopes := strings.Fields(params.Get("scope")); slices.Contains(scopes, ScopeRead) && !slices.Contains(scopes, ScopeWrite) {
		request.Most = schemas.Read
	}
	err = s.checkAuthorization(params)
	if refusal, ok := errors.AsType[*Error](err); ok {
		refusal.Redirect = request.answer(url.Values{"error": {refusal.Code}, "error_description": {refusal.Description}})
	}
	return request, err
}

func (s *Server) checkAuthorization(params url.Values) error {
	challenge, err := base64.RawURLEncoding.DecodeString(params.Get("code_challenge"))
	switch {
	case params.Get("response_type") != "code":
		return refuse("unsupported_response_type", "response_type must be code")
	case params.Get("code_challenge_method") != "S256" || err != nil || len(challenge) != sha256.Size:
		return refuse("invalid_request", "PKCE is required: send a code_challenge with code_challenge_method S256")
	case len(params.Get("state")) > stateMax:
		return refuse("invalid_request", "state must have at most %d bytes", stateMax)
	}
	return cmp.Or(checkOnce(params, "response_type", "code_challenge", "code_challenge_method", "state", "scope"), s.checkResources(params))
}

func (s *Server) checkResources(params url.Values) error {
	for _, resource := range params["resource"] {
		if err := s.checkResource(resource); err != nil {
			return err
		}
	}
	return nil
}

func publisherOf(clientID string) string {
	if u, ok := parsePlain(clientID); ok {
		return u.Host
	}
	return ""
}

// answer returns the address that takes an answer to the client.
func (r Request) answer(params url.Values) string {
	params.Set("iss", r.issuer)
	if r.state != "" {
		params.Set("state", r.state)
	}
	if strings.Contains(r.redirectURI, "?") {
		return r.redirectURI + "&" + params.Encode()
	}
	return r.redirectURI + "?" + params.Encode()
}

// Deny returns where to send a person who said no.
func (r Request) Deny() string {
	return r.answer(url.Values{"error": {"access_denied"}, "error_description": {"the person did not allow it"}})
}

// Consent is what a person allows a client.
type Consent struct {
	// Access defaults to Read.
	Access     schemas.Level `json:"access" validate:"omitempty,oneof=read write"`
	Workspaces []string      `json:"workspaces" validate:"max=100,dive,notblank,max=200"`
}

// Allow records a person's consent, and returns where to send them with the code.
func (s *Server) Allow(ctx context.Context, caller schemas.Caller, request Request, consent Consent) (string, error) {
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
		Hash: auth.Hash(secret), GrantID: schemas.NewID(), UserID: caller.UserID, ClientID: request.clientID, ClientName: request.Name,
		RedirectURI: request.redirectURI, Challenge: request.challenge, Resource: s.Audience(), Level: level, ExpiresAt: now.Add(codeLifetime),
	}
	for _, name := range consent.Workspaces {
		workspace, err := s.engine.Authorize(ctx, caller, name, schemas.Read)
		if err != nil {
			return "", err
		}
		code.Workspaces = append(code.Workspaces, workspace.ID)
	}
	return request.answer(url.Values{"code": {secret}}), s.engine.DB.CreateOAuthCode(ctx, code, now)
}
