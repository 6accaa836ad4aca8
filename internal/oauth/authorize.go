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

	"gyrus/schemas"
)

// StateMax is the size in bytes of the longest state.
const StateMax = 4000

// Request is a sound authorization request, which awaits a person's answer.
type Request struct {
	// Name is what the client calls itself. Only Publisher, the host of its metadata document, is verified.
	Name, Publisher string
	Destination
	// Most is the highest level that the client asks for.
	Most schemas.Level

	ClientID, RedirectURI, Challenge string

	state, issuer string
}

// Review checks an authorization request. Call it only for a signed-in person,
// so that strangers can neither make the server fetch nor use it to redirect.
// A refusal has a Redirect once the client and its redirect URI are known to be sound.
func (s *Server) Review(ctx context.Context, params url.Values) (Request, error) {
	if err := cmp.Or(Require(params, "client_id"), CheckOnce(params, "client_id", "redirect_uri")); err != nil {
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
		return Request{}, Refuse("invalid_request", "redirect_uri is not one that the app registered")
	}
	request := Request{
		Name: client.Name, Publisher: PublisherOf(client.ClientID), Destination: DestinationOf(uri), Most: schemas.Write,
		ClientID: client.ClientID, RedirectURI: uri, Challenge: params.Get("code_challenge"), state: params.Get("state"), issuer: s.Issuer,
	}
	if scopes := strings.Fields(params.Get("scope")); slices.Contains(scopes, ScopeRead) && !slices.Contains(scopes, ScopeWrite) {
		request.Most = schemas.Read
	}
	err = s.checkAuthorization(params)
	if refusal, ok := errors.AsType[*Error](err); ok {
		refusal.Redirect = request.Answer(url.Values{"error": {refusal.Code}, "error_description": {refusal.Description}})
	}
	return request, err
}

func (s *Server) checkAuthorization(params url.Values) error {
	challenge, err := base64.RawURLEncoding.DecodeString(params.Get("code_challenge"))
	switch {
	case params.Get("response_type") != "code":
		return Refuse("unsupported_response_type", "response_type must be code")
	case params.Get("code_challenge_method") != "S256" || err != nil || len(challenge) != sha256.Size:
		return Refuse("invalid_request", "PKCE is required: send a code_challenge with code_challenge_method S256")
	case len(params.Get("state")) > StateMax:
		return Refuse("invalid_request", "state must have at most %d bytes", StateMax)
	}
	return cmp.Or(CheckOnce(params, "response_type", "code_challenge", "code_challenge_method", "state", "scope"), s.CheckResources(params))
}

// CheckResources refuses a request for any resource but the MCP endpoint.
func (s *Server) CheckResources(params url.Values) error {
	for _, resource := range params["resource"] {
		if err := s.checkResource(resource); err != nil {
			return err
		}
	}
	return nil
}

// PublisherOf returns the host of a client's metadata document, if it has one.
func PublisherOf(clientID string) string {
	if u, ok := parsePlain(clientID); ok {
		return u.Host
	}
	return ""
}

// Answer returns the address that takes an answer to the client.
func (r Request) Answer(params url.Values) string {
	params.Set("iss", r.issuer)
	if r.state != "" {
		params.Set("state", r.state)
	}
	if strings.Contains(r.RedirectURI, "?") {
		return r.RedirectURI + "&" + params.Encode()
	}
	return r.RedirectURI + "?" + params.Encode()
}

// Deny returns where to send a person who said no.
func (r Request) Deny() string {
	return r.Answer(url.Values{"error": {"access_denied"}, "error_description": {"the person did not allow it"}})
}
