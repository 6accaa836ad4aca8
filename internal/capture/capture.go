// Package capture is the client's side of storing Claude Code's conversations. It reads what is new in a
// transcript into an outbox on disk, sends the outbox when the server answers, and asks the agent to reflect.
package capture

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"gyrus/internal/transcript"
	"gyrus/internal/vec"
	"gyrus/schemas"
)

// Target is where a conversation goes: to its project's workspace if it has a Project, else to Workspace or the key's own.
type Target struct {
	Workspace string           `json:"workspace,omitempty"`
	Project   *schemas.Project `json:"project,omitempty"`
}

// Conversation is how far one transcript has been read.
type Conversation struct {
	Session    string `json:"session"`
	Transcript string `json:"transcript"`
	Target     Target `json:"target"`
	// Offset is where the next line starts, and Mark a hash of the bytes before it.
	Offset int64                 `json:"offset"`
	Mark   uint64                `json:"mark"`
	Reader transcript.ClaudeCode `json:"reader"`
	// Stopped is the turn that the latest Stop ended.
	Stopped string `json:"stopped"`
	// Asked counts the requests to reflect.
	Asked int `json:"asked"`
}

// readNew moves the transcript's new lines to the outbox. If the context ends first, it keeps its place and reports false.
func (o Outbox) readNew(ctx context.Context, c *Conversation) (complete bool, _ error) {
	file, err := os.Open(c.Transcript)
	if errors.Is(err, os.ErrNotExist) {
		return false, nil // A conversation in which nothing was said has none.
	} else if err != nil {
		return false, fmt.Errorf("opening the transcript: %w", err)
	}
	defer file.Close()
	if c.Offset > 0 && markAt(file, c.Offset) != c.Mark {
		// The file was rewritten. The server ignores the entries that it has.
		c.Offset, c.Reader = 0, transcript.ClaudeCode{}
	}
	var batch []schemas.Entry
	lines := bufio.NewReader(io.NewSectionReader(file, c.Offset, 1<<62))
	for !complete && ctx.Err() == nil {
		line, err := lines.ReadBytes('\n')
		if complete = errors.Is(err, io.EOF); complete && !json.Valid(line) {
			break // The rest of the line is still being written.
		} else if err != nil && !complete {
			return false, fmt.Errorf("reading the transcript: %w", err)
		}
		c.Offset += int64(len(line))
		for _, entry := range c.Reader.Read(line) {
			if batch = append(batch, entry); transcript.IsFull(batch) {
				if err := o.put(c, batch); err != nil {
					return false, err
				}
				batch = nil
			}
		}
	}
	c.Mark = markAt(file, c.Offset)
	return complete, o.put(c, batch)
}

func markAt(file *os.File, offset int64) uint64 {
	before := make([]byte, min(offset, 256))
	n, _ := file.ReadAt(before, offset-int64(len(before))) // Of a file that has become shorter, the mark differs.
	return vec.Key(string(before[:n]))
}

// Event is what Claude Code tells a hook.
type Event struct {
	Name       string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Folder     string `json:"cwd"`
	// LastReply may not be in the transcript yet.
	LastReply string `json:"last_assistant_message"`
	// Continued is set on a Stop if a hook had made the agent go on.
	Continued bool `json:"stop_hook_active"`
}

// Captures reports whether the event is one on which the transcript is read.
func (e Event) Captures() bool {
	return e.Name == "Stop" || e.Name == "PreCompact" || e.Name == "SessionEnd"
}

// Collect puts what is new in an event's conversation into the outbox, or as much as it reads before the context ends.
// It reports whether the agent should now reflect.
func (o Outbox) Collect(ctx context.Context, event Event, target Target) (reflectionDue bool, _ error) {
	if event.Session == "" || event.Transcript == "" {
		return false, errors.New("the event lacks session_id or transcript_path")
	}
	err := o.update(ctx, event.Session, func(c *Conversation) error {
		c.Transcript, c.Target = event.Transcript, target
		complete, err := o.readNew(ctx, c)
		if err != nil || !complete || event.Name != "Stop" {
			return err
		}
		reflectionDue = !event.Continued && !c.Reader.Reflecting && isSubstantial(c.Reader.Work, c.Asked)
		// Without a new message of the person's, the transcript is too far behind to say what the reply answers.
		if c.Reader.Turn != c.Stopped {
			c.Stopped = c.Reader.Turn
			return o.put(c, c.Reader.ReadReply(event.LastReply, cmp.Or(c.Reader.At, time.Now())))
		}
		return nil
	})
	return reflectionDue && err == nil, err
}

// ReadRest puts into the outbox what Collect had no time for.
func (o Outbox) ReadRest(ctx context.Context, session string) error {
	return o.update(ctx, session, func(c *Conversation) error {
		_, err := o.readNew(ctx, c)
		return err
	})
}
