package replay_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	. "gyrus/engine/enginetest"
	"gyrus/engine/replay"
	"gyrus/schemas"
)

func TestAKeyIsFreedOnlyIfNothingWasDone(t *testing.T) {
	t.Parallel()
	f := New(t, WithoutModels)
	for name, test := range map[string]struct {
		failure  error
		callsOut bool
		runs     int
	}{
		"answered":                    {runs: 1},
		"refused":                     {failure: schemas.Errorf(schemas.Limited, "wait"), runs: 2},
		"no model":                    {failure: schemas.Errorf(schemas.Unavailable, "down"), runs: 2},
		"lost at the commit":          {failure: errors.New("connection reset"), runs: 1},
		"an outside server timed out": {failure: schemas.Errorf(schemas.Unavailable, "no answer"), callsOut: true, runs: 1},
	} {
		runs, request := 0, replay.Request{Credential: f.Agent.ID, Key: name, Content: []byte("same"), CallsOut: test.callsOut}
		send := func() {
			_, _ = replay.Once(t.Context(), f.Engine, request, func(context.Context) ([]byte, schemas.Workspace, error) {
				runs++
				return []byte("{}"), f.Workspace, test.failure
			})
		}
		send()
		f.Advance(23 * time.Hour)
		if send(); runs != test.runs {
			t.Errorf("%s: it ran %d times, want %d", name, runs, test.runs)
		}
		f.Advance(2 * 24 * time.Hour)
		if send(); runs != test.runs+1 {
			t.Errorf("%s: the key is not free after a day", name)
		}
	}
}

func TestAnAnswerDoesNotKeepWhatWasForgottenMeanwhile(t *testing.T) {
	t.Parallel()
	f := New(t, WithoutModels)
	id := f.Fact("The safe opens with zanzibar.").ID.String()
	request := replay.Request{Credential: f.Agent.ID, Key: "one"}
	Must(replay.Once(t.Context(), f.Engine, request, func(ctx context.Context) ([]byte, schemas.Workspace, error) {
		before := Must(f.Authorize(ctx, f.Agent, "", schemas.Write))(t)
		_, err := f.Manage(ctx, f.Person, schemas.ManageArgs{ID: id, Action: "forget"})
		return []byte(`{"similar":[{"memory_id":"` + id + `","text":"The safe opens with zanzibar."}]}`), before, err
	}))(t)
	if tables := f.TablesHolding("zanzibar"); len(tables) > 0 {
		t.Errorf("%v hold the forgotten text", tables)
	}
}

func TestWithoutAKeyOnlyAnUnansweredRequestIsRetried(t *testing.T) {
	t.Parallel()
	f := New(t, WithoutModels)
	var unanswered replay.Unanswered
	runs := 0
	for i, step := range []struct {
		content string
		hangUp  bool
		want    string
	}{{"a", false, "1"}, {"a", false, "2"}, {"a", true, "3"}, {"b", false, "4"}, {"a", true, "3"}, {"a", false, "3"}, {"a", false, "5"}} {
		ctx, cancel := context.WithCancel(t.Context())
		if step.hangUp {
			cancel()
		}
		request := replay.Request{Credential: f.Agent.ID, Content: []byte(step.content)}
		answer, err := unanswered.Once(ctx, f.Engine, request, func(context.Context) ([]byte, schemas.Workspace, error) {
			runs++
			return fmt.Append(nil, runs), f.Workspace, nil
		})
		if cancel(); err != nil || string(answer) != step.want {
			t.Errorf("request %d got %s, %v, want %s", i, answer, err, step.want)
		}
	}
}
