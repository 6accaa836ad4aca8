// Package chat answers a user's questions from a workspace's memory, with citations.
// A conversation is private to its user.
package chat

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gyrus/engine"
	"gyrus/internal/llm"
	"gyrus/internal/markdown"
	"gyrus/internal/parse"
	"gyrus/internal/store"
	"gyrus/internal/text"
	"gyrus/internal/text/sensitive"
	"gyrus/internal/validate"
	"gyrus/internal/wording"
	"gyrus/schemas"
)

const (
	conversationsShown = 30
	exchangesShown     = 3
	titleShown         = 80
	snippetShown       = 160
)

// Chat runs the commands. It is safe for concurrent use.
type Chat struct {
	engine *engine.Engine
	model  *llm.Client
}

// New returns a chat, whose model may be nil.
func New(e *engine.Engine, model *llm.Client) *Chat {
	return &Chat{engine: e, model: model}
}

// Create starts a conversation. It needs Write.
func (c *Chat) Create(ctx context.Context, caller schemas.Caller, args schemas.CreateConversationArgs) (schemas.Conversation, error) {
	workspace, err := c.engine.Open(ctx, caller, args, args.WorkspaceID, schemas.Write)
	if err != nil {
		return schemas.Conversation{}, err
	}
	conversation := schemas.Conversation{ID: schemas.NewID(), WorkspaceID: workspace.ID, Title: sensitive.Mask(strings.TrimSpace(args.Title)), CreatedAt: c.engine.Now()}
	return conversation, c.engine.DB.CreateConversation(ctx, conversation, caller.UserID)
}

// List returns a page of the user's conversations in a workspace. It needs Read.
func (c *Chat) List(ctx context.Context, caller schemas.Caller, args schemas.NewestArgs) (list schemas.ConversationList, err error) {
	workspace, err := c.engine.Open(ctx, caller, args, args.WorkspaceID, schemas.Read)
	if err != nil {
		return list, err
	}
	found, err := c.engine.DB.Conversations(ctx, workspace.ID, caller.UserID, parse.ID(args.Before), conversationsShown+1)
	list.Conversations, list.NextBefore = engine.CutPage(found, conversationsShown, func(c schemas.Conversation) schemas.ID { return c.ID })
	for i := range list.Conversations {
		list.Conversations[i].Title = text.Shorten(list.Conversations[i].Title, titleShown)
	}
	return list, err
}

// locate checks a command's arguments, and returns the caller's conversation with its workspace.
func (c *Chat) locate(ctx context.Context, caller schemas.Caller, args any, id string, needed schemas.Level) (conversation schemas.Conversation, workspace schemas.Workspace, err error) {
	if err := validate.Struct(args); err != nil {
		return conversation, workspace, err
	}
	if conversation, err = c.engine.DB.Conversation(ctx, parse.ID(id), caller.UserID); err == nil {
		workspace, err = c.engine.Authorize(ctx, caller, conversation.WorkspaceID.String(), needed)
	}
	if schemas.CodeOf(err) == schemas.NotFound {
		err = schemas.Errorf(schemas.NotFound, "conversation %s was not found; use an id from create_conversation", id)
	}
	return conversation, workspace, err
}

// Read returns a conversation with a page of its exchanges. It needs Read.
func (c *Chat) Read(ctx context.Context, caller schemas.Caller, args schemas.ReadConversationArgs) (schemas.Transcript, error) {
	conversation, workspace, err := c.locate(ctx, caller, args, args.ConversationID, schemas.Read)
	if err != nil {
		return schemas.Transcript{}, err
	}
	limit := *cmp.Or(args.Limit, new(exchangesShown))
	stored, err := c.engine.DB.Exchanges(ctx, conversation.ID, parse.ID(args.Before), limit+1)
	if err != nil {
		return schemas.Transcript{}, err
	}
	transcript := schemas.Transcript{Conversation: conversation}
	stored, transcript.NextBefore = engine.CutPage(stored, limit, func(e store.Exchange) schemas.ID { return e.ID })
	slices.Reverse(stored)
	transcript.Exchanges, err = c.present(ctx, workspace.ID, stored...)
	return transcript, err
}

// Delete removes a conversation. It needs Write.
func (c *Chat) Delete(ctx context.Context, caller schemas.Caller, args schemas.ConversationArgs) (schemas.Deleted, error) {
	conversation, workspace, err := c.locate(ctx, caller, args, args.ConversationID, schemas.Write)
	if err != nil {
		return schemas.Deleted{}, err
	}
	// Once its exchanges are gone, forgetting could no longer find the kept answers that quote them.
	return schemas.Deleted{Deleted: true}, c.engine.DB.InTx(ctx, func(q store.Queries) error {
		return cmp.Or(q.DeleteConversation(ctx, conversation.ID), q.WithdrawReplays(ctx, workspace.ID, conversation.ID))
	})
}

// HTML renders what an LLM wrote, or passages of memories, as HTML that is safe to show.
func HTML(answer string) string { return markdown.RenderText(answer) }

// present looks the citations up, so that no copy of a memory is kept for them.
func (c *Chat) present(ctx context.Context, workspace schemas.ID, stored ...store.Exchange) ([]schemas.Exchange, error) {
	var ids []schemas.ID
	for _, e := range stored {
		for _, number := range e.Cited {
			ids = append(ids, e.Sources[number-1])
		}
	}
	memories, err := c.engine.DB.Memories(ctx, workspace, ids)
	exchanges := make([]schemas.Exchange, len(stored))
	for i, e := range stored {
		exchanges[i] = schemas.Exchange{
			ID: e.ID, ConversationID: e.ConversationID, Message: e.Message, Answer: e.Answer,
			Citations: []schemas.Citation{}, Generated: e.Generated, Note: e.Note, CreatedAt: e.CreatedAt,
		}
		if e.Answer == "" && e.Note == "" {
			if exchanges[i].Pending = c.engine.Now().Sub(e.CreatedAt) < answerTimeMax; !exchanges[i].Pending {
				exchanges[i].Note = "The server stopped before it had an answer. Ask again."
			}
		}
		for _, number := range e.Cited {
			if at := slices.IndexFunc(memories, func(m *schemas.Memory) bool { return m.ID == e.Sources[number-1] }); at >= 0 {
				citation := schemas.Citation{Number: number, Summary: wording.Summarize(memories[at], snippetShown)}
				if number <= len(e.Places) && !memories[at].UpdatedAt.After(e.CreatedAt) {
					citation.Place = e.Places[number-1]
				}
				exchanges[i].Citations = append(exchanges[i].Citations, citation)
			}
		}
	}
	return exchanges, err
}

// WorkspaceOf returns the workspace of a conversation, if the caller has a level there.
func (c *Chat) WorkspaceOf(ctx context.Context, caller schemas.Caller, conversation string, needed schemas.Level) (schemas.Workspace, error) {
	_, workspace, err := c.locate(ctx, caller, schemas.NoArgs{}, conversation, needed)
	return workspace, err
}
