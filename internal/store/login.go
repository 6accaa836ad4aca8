package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"gyrus/schemas"
)

// Login is a user's password, salted and hashed.
type Login struct {
	UserID     schemas.ID
	Salt, Hash []byte
}

// LoginByName returns the login of a name in any letter case, or NotFound.
func (q Queries) LoginByName(ctx context.Context, name string) (Login, error) {
	return one(ctx, q, "user", pgx.RowToStructByName[Login], `SELECT user_id, salt, hash FROM logins WHERE name_key = $1`, NameKey(name))
}

// Accounts returns the users who have a password, oldest first.
func (q Queries) Accounts(ctx context.Context) ([]schemas.User, error) {
	return collect(ctx, q, pgx.RowToStructByName[schemas.User], `SELECT id, name FROM users JOIN logins ON user_id = id ORDER BY id`)
}

// SaveLogin sets a user's name and password, ends their sessions and password links, and lifts a lockout.
func (q Queries) SaveLogin(ctx context.Context, name string, login Login) error {
	_, err := q.Exec(ctx, `
		WITH named AS (UPDATE users SET name = $2 WHERE id = $1),
			signed_out AS (DELETE FROM sessions WHERE user_id = $1),
			unlocked AS (DELETE FROM sign_in_attempts WHERE name_hash = sha256(convert_to($3, 'UTF8'))),
			unlinked AS (DELETE FROM sign_in_links WHERE user_id = $1 AND workspace_id IS NULL)
		INSERT INTO logins (user_id, name_key, salt, hash) VALUES ($1, $3, $4, $5)
		ON CONFLICT (user_id) DO UPDATE SET name_key = $3, salt = $4, hash = $5`, login.UserID, name, NameKey(name), login.Salt, login.Hash)
	if isDuplicate(err) {
		return schemas.Errorf(schemas.Conflict, "the name %q is taken; choose another", name)
	}
	return err
}

// CreateSession adds a session, and drops the user's expired ones.
func (q Queries) CreateSession(ctx context.Context, hash []byte, user schemas.ID, now, expires time.Time) error {
	_, err := q.Exec(ctx, `
		WITH swept AS (DELETE FROM sessions WHERE user_id = $2 AND expires_at <= $3)
		INSERT INTO sessions (hash, user_id, expires_at) VALUES ($1, $2, $4)`, hash, user, now, expires)
	return err
}

// UserBySession returns who a session belongs to while it lasts, or NotFound.
func (q Queries) UserBySession(ctx context.Context, hash []byte, now time.Time) (schemas.User, error) {
	return one(ctx, q, "session", pgx.RowToStructByName[schemas.User],
		`SELECT id, name FROM sessions JOIN users ON id = user_id WHERE hash = $1 AND expires_at > $2`, hash, now)
}

// DeleteSession ends a session.
func (q Queries) DeleteSession(ctx context.Context, hash []byte) error {
	_, err := q.Exec(ctx, `DELETE FROM sessions WHERE hash = $1`, hash)
	return err
}

// attemptKey hashes a name, which may be a password typed in the wrong field, with where it was tried from.
const attemptKey = `sha256(convert_to($1::text || ' ' || $2::text, 'UTF8'))`

// CountAttempt notes a try at a name's password from a place. It returns how
// many there have been in the current window, and when that ends.
func (q Queries) CountAttempt(ctx context.Context, name, place string, now time.Time, window time.Duration) (count int, resetAt time.Time, err error) {
	if _, err := q.Exec(ctx, `DELETE FROM sign_in_attempts WHERE reset_at <= $1`, now); err != nil {
		return 0, resetAt, err
	}
	err = q.QueryRow(ctx, `
		INSERT INTO sign_in_attempts AS a (key, name_hash, count, reset_at) VALUES (`+attemptKey+`, sha256(convert_to($2, 'UTF8')), 1, $3)
		ON CONFLICT (key) DO UPDATE SET count = a.count + 1 RETURNING count, reset_at`,
		place, NameKey(name), now.Add(window)).Scan(&count, &resetAt)
	return count, resetAt, err
}

// ClearAttempts forgets the tries at a name's password from a place.
func (q Queries) ClearAttempts(ctx context.Context, name, place string) error {
	_, err := q.Exec(ctx, `DELETE FROM sign_in_attempts WHERE key = `+attemptKey, place, NameKey(name))
	return err
}

// SignInLink is a one-time link. With a workspace it is the user's invitation
// to a newcomer; without, it sets the user's own password.
type SignInLink struct {
	schemas.Invitation
	UserID      schemas.ID
	UserName    string
	WorkspaceID *schemas.ID
}

// CreateSignInLink adds a link, and drops the expired ones.
func (q Queries) CreateSignInLink(ctx context.Context, hash []byte, l SignInLink, now time.Time) error {
	_, err := q.Exec(ctx, `
		WITH swept AS (DELETE FROM sign_in_links WHERE expires_at <= $8)
		INSERT INTO sign_in_links (id, hash, user_id, workspace_id, role, note, expires_at) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		l.ID, hash, l.UserID, l.WorkspaceID, l.Role, l.Note, l.ExpiresAt, now)
	return err
}

// SignInLink returns a link while it lasts, or NotFound.
func (q Queries) SignInLink(ctx context.Context, hash []byte, now time.Time) (SignInLink, error) {
	return one(ctx, q, "link", pgx.RowToStructByName[SignInLink], `
		SELECT l.id, role, note, expires_at, user_id, name AS user_name, workspace_id
		FROM sign_in_links l JOIN users u ON u.id = user_id WHERE hash = $1 AND expires_at > $2`, hash, now)
}

// DeleteSignInLink removes a link of a workspace (nil for a password link), or fails with NotFound.
func (q Queries) DeleteSignInLink(ctx context.Context, workspace *schemas.ID, id schemas.ID) error {
	_, err := one(ctx, q, "link", pgx.RowTo[schemas.ID],
		`DELETE FROM sign_in_links WHERE id = $2 AND workspace_id IS NOT DISTINCT FROM $1 RETURNING id`, workspace, id)
	return err
}

// DeletePasswordLinks ends the links that would set a user's password.
func (q Queries) DeletePasswordLinks(ctx context.Context, user schemas.ID) error {
	_, err := q.Exec(ctx, `DELETE FROM sign_in_links WHERE user_id = $1 AND workspace_id IS NULL`, user)
	return err
}
