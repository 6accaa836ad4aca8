package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"gyrus/schemas"
)

// OAuthCode is what a person allowed a client, until the client redeems it.
type OAuthCode struct {
	Hash                             []byte
	GrantID, UserID                  schemas.ID
	ClientID, ClientName             string
	RedirectURI, Challenge, Resource string
	Level                            schemas.Level
	Workspaces                       []schemas.ID
	ExpiresAt                        time.Time
	Redeemed                         bool
}

const oauthCodeColumns = `hash, grant_id, user_id, client_id, client_name, redirect_uri, challenge, resource, level, workspaces, expires_at, redeemed`

// CreateOAuthCode adds a code, and removes those that have expired.
func (q Queries) CreateOAuthCode(ctx context.Context, c OAuthCode, now time.Time) error {
	if _, err := q.Exec(ctx, `DELETE FROM oauth_codes WHERE expires_at <= $1`, now); err != nil {
		return err
	}
	_, err := q.Exec(ctx, `INSERT INTO oauth_codes (`+oauthCodeColumns+`) VALUES (`+placeholders(oauthCodeColumns)+`)`,
		c.Hash, c.GrantID, c.UserID, c.ClientID, c.ClientName, c.RedirectURI, c.Challenge, c.Resource, c.Level, c.Workspaces, c.ExpiresAt, c.Redeemed)
	return err
}

// LockOAuthCode returns a code that has not expired, or NotFound, and holds it until the transaction ends.
func (q Queries) LockOAuthCode(ctx context.Context, hash []byte, now time.Time) (OAuthCode, error) {
	return one(ctx, q, "code", pgx.RowToStructByName[OAuthCode],
		`SELECT `+oauthCodeColumns+` FROM oauth_codes WHERE hash = $1 AND expires_at > $2 FOR UPDATE`, hash, now)
}

// RedeemOAuthCode marks a code as used, and binds its credential, which must exist, to its client.
func (q Queries) RedeemOAuthCode(ctx context.Context, hash []byte, now time.Time) error {
	_, err := q.Exec(ctx, `
		WITH code AS (UPDATE oauth_codes SET redeemed = true WHERE hash = $1 RETURNING *)
		INSERT INTO oauth_grants (credential_id, client_id, redirect_uri, resource, refreshed_at)
		SELECT grant_id, client_id, redirect_uri, resource, $2 FROM code`, hash, now)
	return err
}

// OAuthGrant is a credential with the client that holds it.
type OAuthGrant struct {
	schemas.Credential
	ClientID, RedirectURI, Resource string
	RefreshedAt                     time.Time
}

// liveGrants selects the grants that are not revoked, given the zero time as $1.
const liveGrants = `SELECT ` + credentialColumns + `, client_id, redirect_uri, resource, refreshed_at
	FROM oauth_grants JOIN credentials ON id = credential_id WHERE revoked_at = $1`

// OAuthGrants returns a user's live grants that were refreshed after a time, newest first.
func (q Queries) OAuthGrants(ctx context.Context, user schemas.ID, after time.Time) ([]OAuthGrant, error) {
	return collect(ctx, q, pgx.RowToStructByName[OAuthGrant],
		liveGrants+` AND user_id = $2 AND refreshed_at > $3 ORDER BY id DESC`, time.Time{}, user, after)
}

// LockOAuthGrant returns the live grant of an access or refresh token, or
// NotFound, and holds it until the transaction ends.
func (q Queries) LockOAuthGrant(ctx context.Context, hash []byte) (OAuthGrant, error) {
	return one(ctx, q, "grant", pgx.RowToStructByName[OAuthGrant], liveGrants+` AND id IN (
		SELECT credential_id FROM oauth_refresh_tokens WHERE hash = $2 UNION ALL SELECT credential_id FROM tokens WHERE hash = $2)
		FOR UPDATE OF oauth_grants`, time.Time{}, hash)
}

// UseRefreshToken returns when a refresh token was first used, which may be now. One that has expired is NotFound.
func (q Queries) UseRefreshToken(ctx context.Context, hash []byte, now time.Time) (time.Time, error) {
	return one(ctx, q, "token", pgx.RowTo[time.Time], `
		UPDATE oauth_refresh_tokens SET used_at = coalesce(used_at, $2) WHERE hash = $1 AND expires_at > $2 RETURNING used_at`, hash, now)
}

// CreateRefreshToken adds a token to a grant. Of the grant's access tokens, and
// of its refresh tokens, it keeps only the newest that have not expired.
func (q Queries) CreateRefreshToken(ctx context.Context, grant schemas.ID, hash []byte, now, expires time.Time, keep int) error {
	batch := &pgx.Batch{}
	batch.Queue(`INSERT INTO oauth_refresh_tokens (hash, credential_id, expires_at) VALUES ($1, $2, $3)`, hash, grant, expires)
	batch.Queue(`UPDATE oauth_grants SET refreshed_at = $2 WHERE credential_id = $1`, grant, now)
	for _, table := range []string{"tokens", "oauth_refresh_tokens"} {
		batch.Queue(`DELETE FROM `+table+` WHERE credential_id = $1 AND hash NOT IN (
			SELECT hash FROM `+table+` WHERE credential_id = $1 AND expires_at > $2 ORDER BY expires_at DESC LIMIT $3)`, grant, now, keep)
	}
	return q.SendBatch(ctx, batch).Close()
}
