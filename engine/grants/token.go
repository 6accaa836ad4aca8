package grants

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"net/url"
	"regexp"
	"time"

	"gyrus/internal/auth"
	"gyrus/internal/oauth"
	"gyrus/internal/store"
	"gyrus/schemas"
)

const (
	accessPrefix  = "gya_"
	refreshPrefix = "gyf_"
	// refreshLifetime is how long an app may stay away before it has to ask again.
	refreshLifetime = 90 * 24 * time.Hour
	// tokensMax bounds a grant's access tokens, and its refresh tokens.
	tokensMax = 1000
)

var verifierForm = regexp.MustCompile(`^[A-Za-z0-9._~-]{43,128}$`)

// Tokens is the token endpoint's answer.
type Tokens struct {
	Access    string `json:"access_token"`
	Type      string `json:"token_type"`
	ExpiresIn int    `json:"expires_in"`
	Refresh   string `json:"refresh_token"`
	Scope     string `json:"scope"`
}

// replayed is the failure of a code or token that was used before. It may have been stolen, so its grant must end.
type replayed struct{ user, grant schemas.ID }

func (replayed) Error() string {
	return "it was already used, so the app's access is revoked; connect it again"
}

// Exchange answers a request to the token endpoint.
func (s *Server) Exchange(ctx context.Context, params url.Values) (tokens Tokens, err error) {
	err = cmp.Or(oauth.Require(params, "grant_type", "client_id"), s.CheckResources(params),
		oauth.CheckOnce(params, "grant_type", "client_id", "code", "code_verifier", "redirect_uri", "refresh_token"))
	if err != nil {
		return tokens, err
	}
	exchange, what := s.redeem, "code"
	switch params.Get("grant_type") {
	case "authorization_code":
	case "refresh_token":
		exchange, what = s.refresh, "refresh_token"
	default:
		return tokens, oauth.Refuse("unsupported_grant_type", "grant_type must be authorization_code or refresh_token")
	}
	if err := oauth.Require(params, what); err != nil {
		return tokens, err
	}
	err = s.engine.DB.InTx(ctx, func(q store.Queries) error {
		credential, err := exchange(ctx, q, auth.Hash(params.Get(what)), params)
		if err == nil {
			tokens, err = s.issue(ctx, q, credential)
		}
		return err
	})
	if again, ok := errors.AsType[replayed](err); ok {
		s.engine.Log.WarnContext(ctx, "an OAuth grant was revoked because its "+what+" was used again", "grant", again.grant)
		_, err = s.engine.DB.RevokeCredential(ctx, again.user, again.grant, s.engine.Now())
		return Tokens{}, cmp.Or(err, oauth.Refuse("invalid_grant", "%s: %v", what, again))
	}
	if schemas.CodeOf(err) == schemas.NotFound {
		err = oauth.Refuse("invalid_grant", "%s is unknown, expired or revoked", what)
	}
	return tokens, err
}

// redeem turns a code into a credential.
func (s *Server) redeem(ctx context.Context, q store.Queries, hash []byte, params url.Values) (none schemas.Credential, _ error) {
	now, verifier := s.engine.Now(), params.Get("code_verifier")
	code, err := q.LockOAuthCode(ctx, hash, now)
	if err == nil {
		err = s.checkHolder(params, code.ClientID, code.Resource)
	}
	switch {
	case err != nil:
		return none, err
	case cmp.Or(params.Get("redirect_uri"), code.RedirectURI) != code.RedirectURI:
		return none, oauth.Refuse("invalid_grant", "redirect_uri differs from that of the authorization request")
	case !verifierForm.MatchString(verifier) || base64.RawURLEncoding.EncodeToString(auth.Hash(verifier)) != code.Challenge:
		return none, oauth.Refuse("invalid_grant", "code_verifier must have 43 to 128 characters and match the code_challenge")
	case code.Redeemed:
		return none, replayed{code.UserID, code.GrantID}
	}
	credential := schemas.Credential{
		ID: code.GrantID, UserID: code.UserID, Kind: schemas.Grant, Name: code.ClientName,
		Level: code.Level, Workspaces: code.Workspaces, Toolsets: []string{"memory"}, CreatedAt: now,
	}
	if err := q.CreateCredential(ctx, credential); err != nil {
		return none, err
	}
	return credential, q.RedeemOAuthCode(ctx, hash, now)
}

// refresh uses up a refresh token. Within the grace period it may be used
// again, and each user gets a pair of its own that leaves the others' working.
func (s *Server) refresh(ctx context.Context, q store.Queries, hash []byte, params url.Values) (schemas.Credential, error) {
	grant, err := q.LockOAuthGrant(ctx, hash)
	if err == nil {
		err = s.checkHolder(params, grant.ClientID, grant.Resource)
	}
	if err != nil {
		return schemas.Credential{}, err
	}
	now := s.engine.Now()
	firstUsed, err := q.UseRefreshToken(ctx, hash, now)
	if err == nil && now.Sub(firstUsed) > s.Grace {
		err = replayed{grant.UserID, grant.ID}
	}
	return grant.Credential, err
}

func (s *Server) checkHolder(params url.Values, clientID, resource string) error {
	if params.Get("client_id") != clientID {
		return oauth.Refuse("invalid_grant", "the grant belongs to another client")
	}
	if resource != s.Audience() {
		return oauth.Refuse("invalid_grant", "the server's address has changed; connect the app again")
	}
	return nil
}

func (s *Server) issue(ctx context.Context, q store.Queries, credential schemas.Credential) (Tokens, error) {
	now := s.engine.Now()
	tokens := Tokens{
		Access: auth.NewSecret(accessPrefix), Refresh: auth.NewSecret(refreshPrefix),
		Type: "Bearer", ExpiresIn: int(s.AccessLifetime.Seconds()), Scope: oauth.ScopeOf(credential.Level),
	}
	access := store.Token{Hash: auth.Hash(tokens.Access), CredentialID: credential.ID, Audience: new(s.Audience()), ExpiresAt: new(now.Add(s.AccessLifetime))}
	if err := q.CreateToken(ctx, access); err != nil {
		return Tokens{}, err
	}
	return tokens, q.CreateRefreshToken(ctx, credential.ID, auth.Hash(tokens.Refresh), now, now.Add(refreshLifetime), tokensMax)
}

// Revoke ends the grant of a client's own access or refresh token (RFC 7009). An unknown token is no failure.
func (s *Server) Revoke(ctx context.Context, params url.Values) error {
	if err := cmp.Or(oauth.Require(params, "token", "client_id"), oauth.CheckOnce(params, "token", "client_id")); err != nil {
		return err
	}
	grant, err := s.engine.DB.LockOAuthGrant(ctx, auth.Hash(params.Get("token")))
	switch {
	case schemas.CodeOf(err) == schemas.NotFound:
		return nil
	case err != nil:
		return err
	case grant.ClientID != params.Get("client_id"):
		return oauth.Refuse("invalid_grant", "the token belongs to another client")
	}
	_, err = s.engine.DB.RevokeCredential(ctx, grant.UserID, grant.ID, s.engine.Now())
	return err
}
