package capture

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"gyrus/internal/transcript/transcripttest"
	"gyrus/schemas"
)

// ledger keeps each key once, as the server does.
type ledger struct {
	down        bool
	keys, texts []string
}

func (*ledger) OpenProject(context.Context, schemas.Project) (string, error) { return "", nil }

func (l *ledger) Capture(_ context.Context, args schemas.CaptureArgs) (schemas.CaptureResult, error) {
	if l.down {
		return schemas.CaptureResult{}, errors.New("no server answers")
	}
	for _, entry := range args.Entries {
		if !slices.Contains(l.keys, entry.Key) {
			l.keys, l.texts = append(l.keys, entry.Key), append(l.texts, entry.Text)
		}
	}
	return schemas.CaptureResult{WantsReflection: true}, nil
}

func collect(t *testing.T, o Outbox, f *transcripttest.File, event Event) bool {
	t.Helper()
	event.Session, event.Transcript = f.Session, f.Path
	due, err := o.Collect(t.Context(), event, Target{})
	if err != nil {
		t.Fatal(err)
	}
	return due
}

func TestEachMessageArrivesOnceAndInOrder(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		o, f, server := Outbox{Dir: t.TempDir()}, transcripttest.New(t, t.TempDir(), "/code"), &ledger{}
		var want []string
		fire := func(event Event) {
			collect(t, o, f, event)
			server.down = rapid.Bool().Draw(r, "down")
			_ = o.Send(t.Context(), server)
		}
		for turn := range rapid.IntRange(1, 4).Draw(r, "turns") {
			reply := fmt.Sprint("Reply ", turn%2)
			want = append(want, "Go on", reply)
			f.User("Go on")
			// The reply's line may be missing or half written when the hook fires.
			line := f.Line("assistant", reply, nil)
			written := rapid.SampledFrom([]int{0, 30, len(line) - 1, len(line)}).Draw(r, "written")
			f.Append(line[:written])
			fire(Event{Name: "Stop", LastReply: reply})
			f.Append(line[written:])
			switch rapid.IntRange(0, 2).Draw(r, "then") {
			case 1:
				fire(Event{Name: "PreCompact"})
			case 2:
				data, _ := os.ReadFile(f.Path)
				_ = os.WriteFile(f.Path, append([]byte(`{"type":"summary"}`+"\n"), data...), 0o600)
			}
		}
		fire(Event{Name: "SessionEnd"})
		server.down = false
		if err := o.Send(t.Context(), server); err != nil || !slices.Equal(server.texts, want) || !o.IsEmpty() {
			r.Fatalf("got %q, %v; want %q", server.texts, err, want)
		}
	})
}

func TestReflectionIsAskedSeldomAndCannotLoop(t *testing.T) {
	o, f := Outbox{Dir: t.TempDir()}, transcripttest.New(t, t.TempDir(), "/code")
	work := func(calls int) {
		for range calls {
			f.Tool("Read", nil, "", false)
		}
	}
	asks := func(continued bool) bool {
		if !collect(t, o, f, Event{Name: "Stop", Continued: continued}) {
			return false
		}
		answer, err := o.AskToReflect(t.Context(), &ledger{}, f.Session, Target{})
		return err == nil && answer != nil
	}
	if f.User("Hello"); asks(false) {
		t.Error("a greeting is no substantial work")
	}
	if work(20); asks(true) || !asks(false) {
		t.Error("substantial work should be reflected on, unless a hook made the agent go on")
	}
	if work(60); asks(false) {
		t.Error("without the person, nothing may bring a second request")
	}
	asked := 0
	for range 10 {
		f.User("Go on")
		if work(10); asks(false) {
			asked++
		}
	}
	if asked != 2 {
		t.Errorf("asked %d times in ten turns", asked)
	}
}
