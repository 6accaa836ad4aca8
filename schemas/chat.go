package schemas

import "time"

// Conversation is one user's chat with a workspace's memory.
type Conversation struct {
	ID          ID `json:"id"`
	WorkspaceID ID `json:"workspace_id"`
	// Title is the one that it was given, else the start of its first message.
	Title     string    `json:"title"`
	CreatedAt time.Time `json:"created_at"`
}

// Exchange is a message with its answer.
type Exchange struct {
	ID             ID     `json:"id"`
	ConversationID ID     `json:"conversation_id"`
	Message        string `json:"message"`
	// Answer refers to its citations as [1], [2] and so on.
	Answer    string     `json:"answer"`
	Citations []Citation `json:"citations"`
	// Generated is set if an LLM wrote the answer. Otherwise it is the best passages.
	Generated bool `json:"generated"`
	// Pending is set while the answer is being written.
	Pending   bool      `json:"pending,omitempty"`
	Note      string    `json:"note,omitempty"`
	CreatedAt time.Time `json:"created_at"`
}

// Citation is a memory that an answer used, as it now stands.
type Citation struct {
	Number int `json:"number"`
	Summary
	// Place is where the cited words stand in a File that has not changed since.
	Place *Place `json:"place,omitempty"`
}

// CreateConversationArgs are the arguments of create_conversation.
type CreateConversationArgs struct {
	WorkspaceID string `json:"workspace_id,omitempty" validate:"max=200" doc:"Workspace id or name. Default: the selected one."`
	Title       string `json:"title,omitempty" validate:"max=200" doc:"Default: the start of the first message."`
}

// NewestArgs ask for a page of a workspace's list, newest first.
type NewestArgs struct {
	WorkspaceID string `json:"workspace_id,omitempty" validate:"max=200" doc:"Workspace id or name. Default: the selected one."`
	Before      string `json:"before,omitempty" validate:"omitempty,id" doc:"The next_before of the page before."`
}

// ConversationList is the result of list_conversations.
type ConversationList struct {
	Conversations []Conversation `json:"conversations"`
	NextBefore    ID             `json:"next_before,omitzero"`
}

// ConversationArgs name a conversation.
type ConversationArgs struct {
	ConversationID string `json:"conversation_id" validate:"notblank,id" doc:"The id from create_conversation."`
}

// ReadConversationArgs are the arguments of get_conversation.
type ReadConversationArgs struct {
	ConversationArgs
	Limit  *int   `json:"limit,omitempty" validate:"omitnil,min=1,max=50" doc:"How many of the latest exchanges. Default: 3."`
	Before string `json:"before,omitempty" validate:"omitempty,id" doc:"The next_before of the page before, for earlier exchanges."`
}

// Transcript is the result of get_conversation. Its exchanges are oldest first.
type Transcript struct {
	Conversation
	Exchanges  []Exchange `json:"exchanges"`
	NextBefore ID         `json:"next_before,omitzero"`
}

// SendArgs are the arguments of send_message.
type SendArgs struct {
	ConversationArgs
	Message string `json:"message" validate:"notblank,max=4000" doc:"A question, as plain text."`
}
