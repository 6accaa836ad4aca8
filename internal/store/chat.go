package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"gyrus/schemas"
)

// olderThan completes "WHERE ... AND" for a page that ends before the id $2, or anywhere if that is zero.
const olderThan = `id < coalesce(nullif($2, '00000000-0000-0000-0000-000000000000'::uuid), 'ffffffff-ffff-ffff-ffff-ffffffffffff')`

const conversations = `SELECT id, workspace_id,
	coalesce(nullif(title, ''), (SELECT left(message, 200) FROM exchanges WHERE conversation_id = c.id AND message <> '' ORDER BY id LIMIT 1), '') AS title, created_at
	FROM conversations c `

var scanConversation = pgx.RowToStructByName[schemas.Conversation]

// CreateConversation adds a user's conversation.
func (q Queries) CreateConversation(ctx context.Context, c schemas.Conversation, user schemas.ID) error {
	_, err := q.Exec(ctx, `INSERT INTO conversations (id, workspace_id, user_id, title, created_at) VALUES ($1, $2, $3, $4, $5)`,
		c.ID, c.WorkspaceID, user, c.Title, c.CreatedAt)
	return err
}

// Conversation returns one of a user's conversations, or NotFound.
func (q Queries) Conversation(ctx context.Context, id, user schemas.ID) (schemas.Conversation, error) {
	return one(ctx, q, "conversation", scanConversation, conversations+`WHERE id = $1 AND user_id = $2`, id, user)
}

// Conversations returns a page of a user's conversations in a workspace, newest first.
func (q Queries) Conversations(ctx context.Context, workspace, user, before schemas.ID, limit int) ([]schemas.Conversation, error) {
	return collect(ctx, q, scanConversation,
		conversations+`WHERE workspace_id = $1 AND `+olderThan+` AND user_id = $3 ORDER BY id DESC LIMIT $4`, workspace, before, user, limit)
}

// DeleteConversation removes a conversation with its exchanges.
func (q Queries) DeleteConversation(ctx context.Context, id schemas.ID) error {
	_, err := q.Exec(ctx, `DELETE FROM conversations WHERE id = $1`, id)
	return err
}

// Exchange is a message with its answer, as it is stored. It has neither Answer nor Note until it is answered.
type Exchange struct {
	ID, ConversationID schemas.ID
	Message, Answer    string
	Generated          bool
	Note               string
	// Sources are the memories that were given for the answer, with the zero id for one that it did not draw on.
	// Places has the place of each that is a File, and Cited holds numbers, from 1, of Sources.
	Sources []schemas.ID
	Places  []*schemas.Place
	Cited   []int
	// Echoes are the memories behind the earlier answers that this one repeats.
	Echoes    []schemas.ID
	CreatedAt time.Time
}

const exchangeColumns = `id, conversation_id, message, answer, generated, note, sources, places, cited, echoes, created_at`

// SaveExchange adds to a conversation, unless that has been deleted, or gives an exchange its answer.
func (q Queries) SaveExchange(ctx context.Context, e Exchange) error {
	_, err := q.Exec(ctx, `INSERT INTO exchanges (`+exchangeColumns+`) SELECT `+placeholders(exchangeColumns)+` FROM conversations WHERE id = $2 FOR KEY SHARE
		ON CONFLICT (conversation_id, id) DO UPDATE SET answer = $4, generated = $5, note = $6, sources = $7, places = $8, cited = $9, echoes = $10`,
		e.ID, e.ConversationID, e.Message, e.Answer, e.Generated, e.Note, e.Sources, e.Places, e.Cited, e.Echoes, e.CreatedAt)
	return err
}

// DeleteExchange removes one exchange of a conversation.
func (q Queries) DeleteExchange(ctx context.Context, conversation, id schemas.ID) error {
	_, err := q.Exec(ctx, `DELETE FROM exchanges WHERE conversation_id = $1 AND id = $2`, conversation, id)
	return err
}

// Exchanges returns a page of a conversation, newest first.
func (q Queries) Exchanges(ctx context.Context, conversation, before schemas.ID, limit int) ([]Exchange, error) {
	return collect(ctx, q, pgx.RowToStructByName[Exchange],
		`SELECT `+exchangeColumns+` FROM exchanges WHERE conversation_id = $1 AND `+olderThan+` ORDER BY id DESC LIMIT $3`, conversation, before, limit)
}

// ForgottenSince returns the memories of a workspace that were forgotten after a stamp.
func (q Queries) ForgottenSince(ctx context.Context, workspace schemas.ID, stamp int64) ([]schemas.ID, error) {
	return collect(ctx, q, pgx.RowTo[schemas.ID], `SELECT id FROM tombstones WHERE workspace_id = $1 AND stamp > $2`, workspace, stamp)
}
