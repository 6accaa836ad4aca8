package transcript

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"gyrus/internal/parse"
	"gyrus/internal/text"
	"gyrus/internal/text/sensitive"
	"gyrus/schemas"
)

// RecordBytesMax is the size of the largest conversation of an export, and of the longest line of a transcript.
const RecordBytesMax = 128 << 20

// exported is a conversation in either layout.
type exported struct {
	secrets sensitive.Conversation

	// ChatGPT's.
	ID             string                 `json:"id"`
	ConversationID string                 `json:"conversation_id"`
	Title          string                 `json:"title"`
	CreateTime     float64                `json:"create_time"`
	Mapping        map[string]chatGPTNode `json:"mapping"`
	CurrentNode    string                 `json:"current_node"`
	// Claude's.
	UUID         string          `json:"uuid"`
	Name         string          `json:"name"`
	CreatedAt    string          `json:"created_at"`
	ChatMessages []claudeMessage `json:"chat_messages"`
}

type chatGPTNode struct {
	Parent  string
	Message struct {
		Author     struct{ Role string }
		CreateTime float64 `json:"create_time"`
		// Recipient is a tool's name if the message is a call of it.
		Recipient string
		Content   struct {
			Type  string `json:"content_type"`
			Parts []any
		}
		Metadata struct {
			Hidden bool `json:"is_visually_hidden_from_conversation"`
		}
	}
}

type claudeMessage struct {
	UUID, Sender, Text string
	CreatedAt          string `json:"created_at"`
	Content            []struct{ Type, Text string }
}

// readExport passes visit each conversation of a conversations.json. It holds one at a time.
func readExport(file io.Reader, visit Visit) error {
	const titleMax = 200
	limited := &io.LimitedReader{R: file, N: RecordBytesMax}
	decoder := json.NewDecoder(limited)
	if token, err := decoder.Token(); err != nil || token != json.Delim('[') {
		return ErrUnknown
	}
	read := 0
	for ; decoder.More(); read++ {
		var e exported
		if err := ignoreUnknownTypes(decoder.Decode(&e)); limited.N == 0 {
			return schemas.Errorf(schemas.Invalid, "conversation %d has more than %d bytes", read+1, RecordBytesMax)
		} else if err != nil && (read > 0 || errors.Is(err, io.ErrUnexpectedEOF)) {
			return damaged(read, err)
		}
		limited.N = RecordBytesMax
		if read == 0 && e.Mapping == nil && e.ChatMessages == nil {
			return ErrUnknown
		}
		title := cmp.Or(e.Title, e.Name)
		c := schemas.SessionPart{SessionID: cmp.Or(sessionID(cmp.Or(e.ID, e.ConversationID, e.UUID)), keyOf(title, e.CreateTime, e.CreatedAt))}
		c.Entries = append(e.chatGPTEntries(c.SessionID), e.claudeEntries(c.SessionID)...)
		c.Title = text.Shorten(e.secrets.Clean(title), titleMax) // It was made from the messages.
		if err := visit(c, ""); err != nil {
			return err
		}
	}
	if _, err := decoder.Token(); err != nil {
		return damaged(read, err)
	}
	return nil
}

func damaged(read int, cause error) error {
	return schemas.Errorf(schemas.Invalid, "it is damaged or cut short after %s (%v)", text.Count(read, "conversation", "conversations"), cause)
}

var speakers = map[string]schemas.EntryKind{"user": schemas.PersonSaid, "human": schemas.PersonSaid, "assistant": schemas.AssistantSaid}

// markup matches what a reply holds for its app alone: Claude's thinking and the tags of its artifacts, and ChatGPT's
// citations and widgets. Its group is the name of an entity, which ChatGPT shows in place of the widget.
var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)<antThinking>.*?</antThinking>\s*|</?antArtifact\b[^>]*>|【[\d:]+†[^】]*】|[\x{e203}-\x{e206}]|` +
		`\x{e200}(?:entity\x{e202}\["[^"]*", ?"([^"]*)")?[^\x{e200}\x{e201}]*\x{e201}`)
})

// shown returns the text of a message's parts as its reader saw it, without secrets.
func (e *exported) shown(kind schemas.EntryKind, parts []string) string {
	words := strings.Join(parts, "\n")
	// The search for a mark is much faster than the pattern. All of ChatGPT's private characters start with the same two bytes.
	if kind == schemas.AssistantSaid && (strings.Contains(words, "<ant") || strings.Contains(words, "†") || strings.Contains(words, "\xee\x88")) {
		words = markup().ReplaceAllString(words, "$1")
	}
	return e.secrets.Clean(words)
}

// chatGPTEntries returns the branch that was shown last.
func (e *exported) chatGPTEntries(session string) (found []schemas.Entry) {
	at := e.CreateTime
	for _, id := range e.shownBranch() {
		m := e.Mapping[id].Message
		// A reply's time can be missing, or before its question's.
		at = max(at, m.CreateTime)
		kind := speakers[m.Author.Role]
		if kind == "" || m.Metadata.Hidden || m.Recipient != "" && m.Recipient != "all" || m.Content.Type != "text" && m.Content.Type != "multimodal_text" {
			continue
		}
		var said []string
		for _, part := range m.Content.Parts {
			if spoken, ok := part.(map[string]any); ok {
				part = spoken["text"]
			}
			if words, ok := part.(string); ok {
				said = append(said, words)
			}
		}
		when := time.UnixMicro(int64(math.Round(at * 1e6)))
		found = append(found, entries(keyOf(session, id), kind, e.shown(kind, said), when)...)
	}
	return found
}

// shownBranch returns the ids from the root to the current node, or if that is missing to the latest message.
func (e *exported) shownBranch() (ids []string) {
	leaf := e.CurrentNode
	if _, known := e.Mapping[leaf]; !known {
		for id, node := range e.Mapping {
			if cmp.Or(cmp.Compare(node.Message.CreateTime, e.Mapping[leaf].Message.CreateTime), strings.Compare(id, leaf)) > 0 {
				leaf = id
			}
		}
	}
	for seen := map[string]bool{"": true}; !seen[leaf]; leaf = e.Mapping[leaf].Parent {
		ids, seen[leaf] = append(ids, leaf), true
	}
	slices.Reverse(ids)
	return ids
}

func (e *exported) claudeEntries(session string) (found []schemas.Entry) {
	at := parse.Time(e.CreatedAt)
	for i, m := range e.ChatMessages {
		at = cmp.Or(parse.Time(m.CreatedAt), at)
		// The message's own text also holds its thinking and its tool calls, so the blocks come first.
		var said []string
		for _, b := range m.Content {
			if b.Type == "text" {
				said = append(said, b.Text)
			}
		}
		if len(m.Content) == 0 {
			said = []string{m.Text}
		}
		if kind := speakers[m.Sender]; kind != "" {
			found = append(found, entries(keyOf(session, cmp.Or(m.UUID, fmt.Sprint(i))), kind, e.shown(kind, said), at)...)
		}
	}
	return found
}
