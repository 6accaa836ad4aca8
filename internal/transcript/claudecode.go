package transcript

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"gyrus/internal/text"
	"gyrus/internal/text/sensitive"
	"gyrus/schemas"
)

// ReflectionRequest starts the text with which the Stop hook asks for reflection. What answers it is not captured.
const ReflectionRequest = "Gyrus: before you stop, keep what this conversation taught."

// ClaudeCode reads a transcript line by line. Its JSON form lets another process go on where it stopped.
type ClaudeCode struct {
	// SessionID and Folder are the first that a line gave.
	SessionID string `json:"session_id"`
	Folder    string `json:"folder"`
	// Turn is the key of the person's latest message, and Reply that of the assistant's.
	Turn  string `json:"turn"`
	Reply string `json:"reply"`
	// Reflecting is set from Gyrus's request until the person's next message.
	Reflecting bool `json:"reflecting"`
	// Calls are the tool calls that await their results, by id.
	Calls map[string]Call `json:"calls"`
	// Work is what was done since the agent last reflected.
	Work Work      `json:"work"`
	At   time.Time `json:"at"`
	// CompactedAt is when the conversation was last summarized.
	CompactedAt time.Time `json:"compacted_at"`
	// Secrets knows what earlier messages hid.
	Secrets sensitive.Conversation `json:"secrets"`
}

// Call is an edit, which becomes an entry if it succeeds, a command, which becomes one if it fails, or a question to the person.
type Call struct {
	Kind schemas.EntryKind `json:"kind"`
	Text string            `json:"text"`
}

// Work counts what happened in a conversation. Results are the changed files and the failed commands.
type Work struct {
	Prompts   int `json:"prompts"`
	ToolCalls int `json:"tool_calls"`
	Results   int `json:"results"`
}

type line struct {
	Type, UUID, SessionID, Timestamp, Cwd                    string
	IsSidechain, IsMeta, IsCompactSummary, IsAPIErrorMessage bool
	Message                                                  struct {
		Model   string
		Content content
	}
	// Attachment holds a message that the person typed while the assistant worked.
	Attachment struct {
		Type, CommandMode string
		Prompt            content
	}
	// ToolUseResult has the person's answers by their questions.
	ToolUseResult struct{ Answers map[string]string }
}

type block struct {
	Type, Text, ID, Name string
	ToolUseID            string `json:"tool_use_id"`
	IsError              bool   `json:"is_error"`
	Content              json.RawMessage
	Input                struct {
		Command      string
		FilePath     string `json:"file_path"`
		NotebookPath string `json:"notebook_path"`
	}
}

// content is a list of blocks, or a string that stands for one block of text.
type content []block

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*c = content{{Type: "text"}}
		return json.Unmarshal(data, &(*c)[0].Text)
	}
	return ignoreUnknownTypes(json.Unmarshal(data, (*[]block)(c)))
}

// ignoreUnknownTypes passes over a field whose value is of another type than expected. The other fields are filled.
func ignoreUnknownTypes(err error) error {
	if _, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil
	}
	return err
}

func (c content) texts() (texts []string) {
	for _, b := range c {
		if b.Type == "text" {
			texts = append(texts, b.Text)
		}
	}
	return texts
}

func parseLine(data []byte) (l line, ok bool) {
	err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &l)
	return l, ignoreUnknownTypes(err) == nil
}

// Read returns the entries of the next line.
func (r *ClaudeCode) Read(data []byte) []schemas.Entry {
	l, ok := parseLine(data)
	if !ok || l.IsSidechain {
		return nil
	}
	r.SessionID, r.Folder = cmp.Or(r.SessionID, l.SessionID), cmp.Or(r.Folder, l.Cwd)
	if at, err := time.Parse(time.RFC3339, l.Timestamp); err == nil {
		r.At = at
	}
	switch {
	case l.IsCompactSummary:
		r.CompactedAt = r.At
	case l.Type == "assistant" && r.Turn == "" && r.At.Before(r.CompactedAt):
		// A fork starts with the summary and a copy of the last replies, which belong to the earlier conversation.
	case l.Type == "user":
		return append(r.readResults(l), r.readPrompt(l, l.Message.Content)...)
	case l.Type == "attachment" && l.Attachment.Type == "queued_command" && l.Attachment.CommandMode == "prompt":
		return r.readPrompt(l, l.Attachment.Prompt)
	case l.Type == "assistant" && !l.IsAPIErrorMessage && l.Message.Model != "<synthetic>":
		r.noteCalls(l)
		return r.ReadReply(strings.Join(l.Message.Content.texts(), "\n"), r.At)
	}
	return nil
}

// injected matches what Claude Code adds to a person's message.
var injected = sync.OnceValue(func() *regexp.Regexp {
	var elements []string
	for _, tag := range []string{"system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics", "user-prompt-submit-hook", "session-start-hook"} {
		elements = append(elements, "<"+tag+">.*?</"+tag+">")
	}
	return regexp.MustCompile("(?s)" + strings.Join(elements, "|"))
})

// notSaid are the starts of texts that have the person's role, and are not the person's words.
var notSaid = []string{
	"<command-", "<local-command-", "<bash-", "<task-notification>", "<teammate-message", "[Request interrupted by user",
	"Caveat: The messages below were generated", "This session is being continued from a previous conversation", "Stop hook feedback:",
}

func (r *ClaudeCode) readPrompt(l line, c content) []schemas.Entry {
	var said []string
	for _, words := range c.texts() {
		words = strings.TrimSpace(injected().ReplaceAllString(words, ""))
		if strings.Contains(words, ReflectionRequest) {
			r.Reflecting = true
		} else if words != "" && !slices.ContainsFunc(notSaid, func(start string) bool { return strings.HasPrefix(words, start) }) {
			said = append(said, words)
		}
	}
	if len(said) == 0 || l.IsMeta {
		return nil
	}
	// The key has no session in it, since a resumed conversation repeats its lines under a new one.
	words := r.Secrets.Clean(strings.Join(said, "\n"))
	r.Turn, r.Reflecting = keyOf(l.UUID, l.Timestamp, words), false
	r.Work.Prompts++
	return entries(r.Turn, schemas.PersonSaid, words, r.At)
}

// ReadReply returns the entries of something that the assistant said in the present turn. They have
// the same keys whether the text comes from a line, or from an event that was ahead of the transcript.
func (r *ClaudeCode) ReadReply(reply string, at time.Time) []schemas.Entry {
	reply = r.Secrets.Clean(reply)
	key := keyOf(r.Turn, reply)
	if reply == "" || r.Reflecting || key == r.Reply {
		return nil
	}
	r.Reply = key
	return entries(key, schemas.AssistantSaid, reply, at)
}

func (r *ClaudeCode) noteCalls(l line) {
	const callMax = 300
	for _, b := range l.Message.Content {
		if b.Type != "tool_use" {
			continue
		}
		r.Work.ToolCalls++
		var call Call
		switch b.Name {
		case "Edit", "MultiEdit", "Write", "NotebookEdit":
			call = Call{schemas.FileChanged, cmp.Or(b.Input.FilePath, b.Input.NotebookPath)}
			if relative, err := filepath.Rel(r.Folder, call.Text); err == nil && filepath.IsLocal(relative) {
				call.Text = relative
			}
		case "Bash":
			call = Call{schemas.CommandFailed, b.Input.Command}
		case "AskUserQuestion", "ExitPlanMode":
			call = Call{schemas.PersonSaid, b.Name}
		}
		if strings.HasSuffix(b.Name, "__reflect_session") {
			r.Work = Work{}
		}
		if call.Text != "" {
			if r.Calls == nil {
				r.Calls = map[string]Call{}
			}
			r.Calls[b.ID] = Call{call.Kind, text.Shorten(r.Secrets.Clean(call.Text), callMax)}
		}
	}
}

func (r *ClaudeCode) readResults(l line) (found []schemas.Entry) {
	for _, b := range l.Message.Content {
		call, awaited := r.Calls[b.ToolUseID]
		if b.Type != "tool_result" || !awaited {
			continue
		}
		delete(r.Calls, b.ToolUseID)
		declined := b.IsError && bytes.Contains(b.Content, []byte("The user doesn't want to"))
		switch {
		case declined:
			found = append(found, r.readObjection(b)...)
		case call.Kind == schemas.PersonSaid:
			answers := l.ToolUseResult.Answers
			for _, question := range slices.Sorted(maps.Keys(answers)) {
				key := keyOf(b.ToolUseID, question)
				found = append(found, entries(key+"?", schemas.AssistantSaid, r.Secrets.Clean(question), r.At)...)
				found = append(found, entries(key, schemas.PersonSaid, r.Secrets.Clean(answers[question]), r.At)...)
			}
		case b.IsError == (call.Kind == schemas.CommandFailed):
			r.Work.Results++
			found = append(found, entries(keyOf(r.Turn, call), call.Kind, call.Text, r.At)...)
		}
	}
	return found
}

// readObjection returns what the person typed when declining a call.
func (r *ClaudeCode) readObjection(result block) []schemas.Entry {
	var whole string
	// A command's output may quote such a refusal, but does not start with it.
	if json.Unmarshal(result.Content, &whole) != nil || !strings.HasPrefix(whole, "The user doesn't want to") {
		return nil
	}
	_, words, _ := strings.Cut(whole, "the user said:\n")
	words, _, _ = strings.Cut(injected().ReplaceAllString(words, ""), "\n\nNote: The user's next message")
	return entries(keyOf(result.ToolUseID), schemas.PersonSaid, r.Secrets.Clean(words), r.At)
}
