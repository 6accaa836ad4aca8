package capture

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"gyrus/internal/vec"
	"gyrus/schemas"
)

// Outbox is a folder with the entries that one server has yet to get, and the place reached in each transcript.
// What it holds is masked already. Several processes may use it at once.
type Outbox struct{ Dir string }

// Server is what an outbox is sent to.
type Server interface {
	OpenProject(context.Context, schemas.Project) (workspace string, _ error)
	Capture(context.Context, schemas.CaptureArgs) (schemas.CaptureResult, error)
}

// parcel is one file of entries.
type parcel struct {
	Target Target `json:"target"`
	schemas.SessionPart
}

const (
	parcelSuffix = ".unsent"
	// conversationKept is how long the place in a silent conversation is kept. Without it, the transcript is read again.
	conversationKept = 30 * 24 * time.Hour
)

func (o Outbox) write(name string, value any) error {
	data, err := json.Marshal(value)
	if err == nil {
		err = renameio.WriteFile(filepath.Join(o.Dir, name), data, 0o600)
	}
	if err != nil {
		return fmt.Errorf("writing to the outbox: %w", err)
	}
	return nil
}

// put adds a parcel. Its name sorts after those before it.
func (o Outbox) put(c *Conversation, entries []schemas.Entry) error {
	if len(entries) == 0 {
		return nil
	}
	return o.write(schemas.NewID().String()+parcelSuffix, parcel{c.Target, schemas.SessionPart{SessionID: c.Session, Entries: entries}})
}

func (o Outbox) withLock(ctx context.Context, name string, work func() error) error {
	if err := os.MkdirAll(o.Dir, 0o700); err != nil {
		return fmt.Errorf("making the outbox: %w", err)
	}
	lock := flock.New(filepath.Join(o.Dir, name+".lock"))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return fmt.Errorf("locking the outbox: %w", err)
	}
	defer lock.Close()
	return work()
}

// update changes the record of a conversation, under its lock.
func (o Outbox) update(ctx context.Context, session string, change func(*Conversation) error) error {
	name := fmt.Sprintf("conversation-%016x", vec.Key(session))
	return o.withLock(ctx, name, func() error {
		var c Conversation
		if data, err := os.ReadFile(filepath.Join(o.Dir, name)); err != nil || json.Unmarshal(data, &c) != nil {
			c = Conversation{Session: session}
		}
		if err := change(&c); err != nil {
			return err
		}
		return o.write(name, c)
	})
}

// unsent returns the parcels' paths, oldest first.
func (o Outbox) unsent() (paths []string) {
	files, _ := os.ReadDir(o.Dir) // An outbox that was never made is empty.
	for _, file := range files {
		if strings.HasSuffix(file.Name(), parcelSuffix) {
			paths = append(paths, filepath.Join(o.Dir, file.Name()))
		}
	}
	return paths
}

// IsEmpty reports whether there is nothing to send.
func (o Outbox) IsEmpty() bool { return len(o.unsent()) == 0 }

// Send passes the parcels to a server in order, and removes those that it took. The others stay for the next try.
func (o Outbox) Send(ctx context.Context, server Server) error {
	return o.withLock(ctx, "sending", func() (failures error) {
		defer o.removeOldConversations()
		heldUp := map[string]bool{}
		for _, path := range o.unsent() {
			var p parcel
			data, err := os.ReadFile(path)
			if err == nil {
				err = json.Unmarshal(data, &p)
			}
			if err != nil || heldUp[p.SessionID] {
				failures = errors.Join(failures, err)
				continue
			}
			_, err = p.Target.send(ctx, server, schemas.CaptureArgs{SessionPart: p.SessionPart})
			switch schemas.CodeOf(err) {
			case "":
				err = os.Remove(path)
			case schemas.Invalid, schemas.TooLarge, schemas.NotFound, schemas.Forbidden:
				heldUp[p.SessionID] = true // The other conversations may go elsewhere.
			default:
				return errors.Join(failures, err)
			}
			failures = errors.Join(failures, err)
		}
		return failures
	})
}

func (t Target) send(ctx context.Context, server Server, args schemas.CaptureArgs) (_ schemas.CaptureResult, err error) {
	if args.WorkspaceID = t.Workspace; t.Project != nil {
		if args.WorkspaceID, err = server.OpenProject(ctx, *t.Project); err != nil {
			return schemas.CaptureResult{}, err
		}
	}
	return server.Capture(ctx, args)
}

func (o Outbox) removeOldConversations() {
	files, _ := os.ReadDir(o.Dir)
	for _, file := range files {
		if info, err := file.Info(); err == nil && strings.HasPrefix(file.Name(), "conversation-") && time.Since(info.ModTime()) > conversationKept {
			_ = os.Remove(filepath.Join(o.Dir, file.Name())) // It is tried again next time.
		}
	}
}
