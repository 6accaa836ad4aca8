package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"gyrus/schemas"
)

const credentialColumns = `id, user_id, kind, name, hint, level, workspaces, toolsets,
	no_rate_limit, mcp_off, selected, created_at, revoked_at`

var scanCredential = pgx.RowToStructByName[schemas.Credential]

// Token is a secret that opens a credential.
type Token struct {
	Hash         []byte
	CredentialID schemas.ID
	// Audience is the only resource that accepts the token; nil means any.
	Audience *string
	// ExpiresAt is nil for a token that lasts until its credential is revoked.
	ExpiresAt *time.Time
}

// CreateCredential adds a credential, which no token opens yet.
func (q Queries) CreateCredential(ctx context.Context, c schemas.Credential) error {
	_, err := q.Exec(ctx, `INSERT INTO credentials (`+credentialColumns+`) VALUES (`+placeholders(credentialColumns)+`)`,
		c.ID, c.UserID, c.Kind, c.Name, c.Hint, c.Level, c.Workspaces, c.Toolsets,
		c.NoRateLimit, c.MCPOff, c.Selected, c.CreatedAt, c.RevokedAt)
	return err
}

// CreateToken adds a token.
func (q Queries) CreateToken(ctx context.Context, t Token) error {
	_, err := q.Exec(ctx, `INSERT INTO tokens (hash, credential_id, audience, expires_at) VALUES ($1, $2, $3, $4)`,
		t.Hash, t.CredentialID, t.Audience, t.ExpiresAt)
	return err
}

// CredentialByToken returns the credential that a token opens for an audience, or NotFound.
func (q Queries) CredentialByToken(ctx context.Context, hash []byte, audience string, now time.Time) (schemas.Credential, error) {
	return one(ctx, q, "credential", scanCredential, `
		SELECT `+credentialColumns+` FROM tokens JOIN credentials ON id = credential_id
		WHERE hash = $1 AND coalesce(audience = $2, true) AND coalesce(expires_at > $3, true) AND revoked_at = $4`,
		hash, audience, now, time.Time{})
}

// Credentials returns a user's credentials of one kind, revoked ones too, newest first.
func (q Queries) Credentials(ctx context.Context, user schemas.ID, kind schemas.CredentialKind) ([]schemas.Credential, error) {
	return collect(ctx, q, scanCredential,
		`SELECT `+credentialColumns+` FROM credentials WHERE user_id = $1 AND (kind = $2 OR kind = 'person' AND $2 = 'key') ORDER BY id DESC`, user, kind)
}

// RevokeCredential ends one of a user's credentials, or fails with NotFound.
func (q Queries) RevokeCredential(ctx context.Context, user, id schemas.ID, now time.Time) (schemas.Credential, error) {
	return one(ctx, q, "key", scanCredential,
		`UPDATE credentials SET revoked_at = $3 WHERE user_id = $1 AND id = $2 RETURNING `+credentialColumns, user, id, now)
}

// SwitchMCP sets whether one of a user's credentials is kept from the MCP endpoint.
func (q Queries) SwitchMCP(ctx context.Context, user, id schemas.ID, off bool) (schemas.Credential, error) {
	return one(ctx, q, "key", scanCredential,
		`UPDATE credentials SET mcp_off = $3 WHERE user_id = $1 AND id = $2 RETURNING `+credentialColumns, user, id, off)
}

// SelectWorkspace keeps a selection on a credential.
func (q Queries) SelectWorkspace(ctx context.Context, credential, workspace schemas.ID) error {
	_, err := q.Exec(ctx, `UPDATE credentials SET selected = $2 WHERE id = $1`, credential, workspace)
	return err
}
