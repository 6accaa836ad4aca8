package oauth

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"gyrus/internal/text"
	"gyrus/internal/validate"
)

const (
	clientPrefix = "gyc_"
	// clientIDMax keeps an authorization request within what browsers and proxies carry.
	clientIDMax = 2000
	nameMax     = 100
)

// Metadata is what a client says of itself, on registering or in its document. Other fields are ignored.
type Metadata struct {
	ClientID      string   `json:"client_id"`
	Name          string   `json:"client_name"`
	RedirectURIs  []string `json:"redirect_uris" validate:"min=1,max=20,dive,max=1000"`
	GrantTypes    []string `json:"grant_types"`
	ResponseTypes []string `json:"response_types"`
	AuthMethod    string   `json:"token_endpoint_auth_method"`
}

// GrantTypes are those that the token endpoint takes.
var GrantTypes = []string{"authorization_code", "refresh_token"}

// checkMetadata returns the metadata as the server will honour it.
func (s *Server) checkMetadata(m Metadata) (Metadata, error) {
	if err := validate.Struct(m); err != nil {
		return m, Refuse("invalid_client_metadata", "%v", err)
	}
	for _, uri := range m.RedirectURIs {
		if err := s.checkRedirect(uri); err != nil {
			return m, err
		}
	}
	if len(m.GrantTypes) > 0 && !slices.Contains(m.GrantTypes, GrantTypes[0]) || len(m.ResponseTypes) > 0 && !slices.Contains(m.ResponseTypes, "code") {
		return m, Refuse("invalid_client_metadata", "grant_types must include authorization_code, and response_types code")
	}
	// The name is a stranger's, and is shown to people: nothing invisible stays in it.
	visible := strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, m.Name)
	m.Name = cmp.Or(text.Shorten(visible, nameMax), "Unnamed app")
	m.GrantTypes, m.ResponseTypes, m.AuthMethod = GrantTypes, []string{"code"}, "none"
	return m, nil
}

// Register gives a client its id (RFC 7591). The id itself holds the name and
// the redirect URIs, so strangers can fill no table and no registration lapses.
// It needs no signature: anyone may register anything that checkMetadata accepts.
func (s *Server) Register(m Metadata) (Metadata, error) {
	m, err := s.checkMetadata(m)
	if err != nil {
		return m, err
	}
	fields, err := json.Marshal(append([]string{rand.Text()[:12], m.Name}, m.RedirectURIs...))
	m.ClientID = clientPrefix + base64.RawURLEncoding.EncodeToString(fields)
	if len(m.ClientID) > clientIDMax {
		return m, Refuse("invalid_client_metadata", "client_name and redirect_uris are too long together; keep them under 1,400 bytes")
	}
	return m, err
}

// client returns the metadata that an id stands for.
func (s *Server) client(ctx context.Context, id string) (Metadata, error) {
	if len(id) > clientIDMax {
		return Metadata{}, Refuse("invalid_client", "client_id must have at most %d characters", clientIDMax)
	}
	if strings.HasPrefix(id, "https://") {
		return s.document(ctx, id)
	}
	var fields []string
	encoded, ours := strings.CutPrefix(id, clientPrefix)
	decoded, err := base64.RawURLEncoding.DecodeString(encoded)
	if !ours || err != nil || json.Unmarshal(decoded, &fields) != nil || len(fields) < 3 {
		return Metadata{}, Refuse("invalid_client", "client_id is not one that this server gave out; remove the server from the app and add it again")
	}
	return s.checkMetadata(Metadata{ClientID: id, Name: fields[1], RedirectURIs: fields[2:]})
}
