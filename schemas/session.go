package schemas

import (
	"slices"
	"time"
)

// TranscriptTag marks a Moment that is a message of a conversation, as it was said.
const TranscriptTag = "transcript"

// The body of such a Moment starts with who spoke.
const (
	PersonPrefix    = "User: "
	AssistantPrefix = "Assistant: "
)

// IsTranscript reports whether the memory is a captured or imported message.
func (m *Memory) IsTranscript() bool {
	return m.Kind == Moment && slices.Contains(m.Tags, TranscriptTag)
}

// EntryKind says what an entry of a conversation is.
type EntryKind string

// The kinds of entry.
const (
	PersonSaid    EntryKind = "user"
	AssistantSaid EntryKind = "assistant"
	FileChanged   EntryKind = "file"
	CommandFailed EntryKind = "failure"
)

// The most bytes of one entry's text, and the most entries of one call.
const (
	MaxEntryText = 50_000
	MaxEntries   = 500
)

// Entry is one thing that was said or done in a conversation.
type Entry struct {
	Key  string    `json:"key" validate:"notblank,max=200" doc:"Unique in the workspace. An entry whose key was sent before is ignored."`
	Kind EntryKind `json:"kind" validate:"required,oneof=user assistant file failure" doc:"user or assistant: a message. file: the path of a changed file. failure: a command that failed."`
	Text string    `json:"text" validate:"notblank,max=50000"`
	At   string    `json:"at,omitempty" validate:"omitempty,time" doc:"When it happened (ISO 8601). Default: now."`
}

// SessionPart is some entries of one session, in order.
type SessionPart struct {
	SessionID string  `json:"session_id" validate:"notblank,max=200"`
	Title     string  `json:"title,omitempty" validate:"max=300" doc:"The title of its Moments. Default: the start of each."`
	Entries   []Entry `json:"entries,omitempty" validate:"max=500,dive"`
}

// CaptureArgs add to a session.
type CaptureArgs struct {
	WorkspaceID string `json:"workspace_id,omitempty" validate:"max=200" doc:"Workspace id or name. Default: the selected one."`
	SessionPart
	WillReflect bool `json:"will_reflect,omitempty" doc:"The agent is about to be asked to reflect. For ten minutes, learnings without a session_id cite this session where their words fit it."`
}

// CaptureResult says what a capture stored.
type CaptureResult struct {
	WorkspaceID ID `json:"workspace_id"`
	// Moments is how many were added.
	Moments int `json:"moments"`
	// WantsReflection is false if the server draws the Facts itself, or the session was forgotten.
	WantsReflection bool `json:"wants_reflection"`
}

// SessionArgs name a session.
type SessionArgs struct {
	WorkspaceID string `json:"workspace_id" validate:"notblank,max=200" doc:"Workspace id or name."`
	SessionID   string `json:"session_id" validate:"notblank,max=200"`
	Cursor      string `json:"cursor,omitempty" validate:"omitempty,id" doc:"When reading: the next_cursor of the page before."`
}

// SessionsArgs ask for a page of sessions.
type SessionsArgs struct {
	WorkspaceID string `json:"workspace_id" validate:"notblank,max=200" doc:"Workspace id or name."`
	Cursor      string `json:"cursor,omitempty" validate:"max=200" doc:"The next_cursor of the page before."`
}

// SessionSummary describes a captured or imported conversation.
type SessionSummary struct {
	ID string `json:"id"`
	// Title and Source are those of its first Moment.
	Title     string    `json:"title"`
	Source    string    `json:"source"`
	StartedAt time.Time `json:"started_at"`
	EndedAt   time.Time `json:"ended_at"`
	Moments   int       `json:"moments"`
	// Taught counts the memories that were drawn from it.
	Taught int `json:"taught"`
}

// SessionList is a page of sessions, the latest first.
type SessionList struct {
	Sessions   []SessionSummary `json:"sessions"`
	NextCursor string           `json:"next_cursor,omitempty"`
}

// SessionDetail is a session with what it taught, and a page of its Moments.
type SessionDetail struct {
	Session    SessionSummary  `json:"session"`
	Taught     []SessionMemory `json:"taught"`
	Moments    []SessionMemory `json:"moments"`
	NextCursor string          `json:"next_cursor,omitempty"`
}

// SessionMemory is the start of one of a session's memories.
type SessionMemory struct {
	ID         ID        `json:"id"`
	Label      string    `json:"label"`
	Status     Status    `json:"status"`
	Text       string    `json:"text"`
	OccurredAt time.Time `json:"occurred_at"`
	// Personal is set for one in the caller's personal workspace.
	Personal bool `json:"personal,omitempty"`
}

// ForgottenSession says what forgetting a session erased.
type ForgottenSession struct {
	SessionID string `json:"session_id"`
	Memories  int    `json:"memories"`
}

// DrawJob has the LLM draw Facts from what is new in a session.
type DrawJob struct {
	WorkspaceID ID     `json:"workspace_id"`
	SessionID   string `json:"session_id"`
}

// Kind names the job in the queue.
func (DrawJob) Kind() string { return "draw" }

// Project names a repository, or a folder that is in none. The zero value stands for the personal workspace.
type Project struct {
	Name   string `json:"name,omitempty" validate:"max=80" doc:"The name for its workspace, if that is new."`
	Remote string `json:"remote,omitempty" validate:"max=1000" doc:"Its remote, as host/path. Projects with the same remote share a workspace."`
	Folder string `json:"folder,omitempty" validate:"max=2000" doc:"Its main folder. With neither this nor remote, the personal workspace is meant."`
}
