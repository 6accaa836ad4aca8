package sessions_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"gyrus/engine/enginetest"
	"gyrus/engine/sessions"
	"gyrus/engine/upkeep"
	"gyrus/internal/llm/llmtest"
	"gyrus/schemas"
)

const token = "ghp_" + "q7Zk2Lw9Xb4Tn6Vd1Hs8Jm3Rc5Yp0FgAe4Ku"

type fixture struct {
	*enginetest.Fixture
	service *sessions.Service
	t       *testing.T
}

// capture stores messages, the person's and the assistant's by turns.
func (f fixture) capture(session string, messages ...string) schemas.CaptureResult {
	f.t.Helper()
	args := schemas.CaptureArgs{WorkspaceID: f.Workspace.ID.String(), SessionPart: schemas.SessionPart{SessionID: session}, WillReflect: true}
	for i, message := range messages {
		kind := []schemas.EntryKind{schemas.PersonSaid, schemas.AssistantSaid}[i%2]
		args.Entries = append(args.Entries, schemas.Entry{Key: fmt.Sprint(session, i), Kind: kind, Text: message})
	}
	return enginetest.Must(f.service.Capture(f.t.Context(), f.Agent, args))(f.t)
}

func (f fixture) args(session string) schemas.SessionArgs {
	return schemas.SessionArgs{WorkspaceID: f.Workspace.ID.String(), SessionID: session}
}

func (f fixture) get(session string) schemas.SessionDetail {
	f.t.Helper()
	return enginetest.Must(f.service.Get(f.t.Context(), f.Agent, f.args(session)))(f.t)
}

func (f fixture) learn(session, title, body string) schemas.WriteResult {
	f.t.Helper()
	return f.Write(f.Agent, schemas.Learning{Kind: "Fact", Title: title, Body: body, Confidence: new(0.9), SessionID: session})
}

func (f fixture) cites(id schemas.ID) (moments []schemas.ID) {
	for _, edge := range enginetest.Must(f.DB.Edges(f.t.Context(), f.Workspace.ID, []schemas.ID{id}, schemas.DerivedFrom, 10))(f.t) {
		moments = append(moments, edge.To)
	}
	return moments
}

func TestSessions(t *testing.T) {
	shared := enginetest.New(t)
	run := func(name string, mode schemas.ReviewMode, test func(*testing.T, fixture)) {
		t.Run(name, func(t *testing.T) { test(t, fixture{shared.Fresh(t, mode), sessions.New(shared.Engine, false), t}) })
	}

	run("an entry is stored once, masked and in its thread", schemas.Autonomous, func(t *testing.T, f fixture) {
		first := []string{"Push with " + token + ". <private>zanzibar</private>", "Pushed."}
		if a, b := f.capture("s", first...), f.capture("s", append(first, "Thanks for that.")...); a.Moments != 2 || b.Moments != 1 {
			t.Errorf("stored %d and then %d", a.Moments, b.Moments)
		}
		moments := f.get("s").Moments
		if tables := append(f.TablesHolding(token), f.TablesHolding("zanzibar")...); len(tables) > 0 || moments[0].Text != "User: Push with [redacted]." {
			t.Errorf("%v hold it; got %+v", tables, moments)
		}
		if edges := enginetest.Must(f.DB.Edges(t.Context(), f.Workspace.ID, []schemas.ID{moments[1].ID}, schemas.Precedes, 10))(t); len(edges) != 2 {
			t.Errorf("the reply has the neighbours %v", edges)
		}
		if f.Do(f.Agent, "forget", moments[0].ID); f.capture("s", first...).Moments != 0 {
			t.Error("a forgotten Moment came back")
		}
	})

	run("in review mode messages wait", schemas.Review, func(t *testing.T, f fixture) {
		f.capture("s", "Use tabs.")
		if m := f.get("s").Moments[0]; m.Status != schemas.Pending || f.Do(f.Person, "approve", m.ID).Status != schemas.Active {
			t.Errorf("got %+v", m)
		}
	})

	run("a learning cites its messages", schemas.Autonomous, func(t *testing.T, f fixture) {
		f.capture("s", "What time is it?", "It is noon.", "Always install packages with pnpm here.", "Understood.", "The staging database listens on port 6543.")
		moments := f.get("s").Moments
		named := f.learn("s", "Packages", "Packages are installed with pnpm, using "+token+".")
		unnamed := f.learn("", "Staging", "The staging database listens on port 6543.")
		unrelated := f.learn("", "Lunch", "Ines brings soup on Fridays.")
		if !slices.Equal(f.cites(named.ID), []schemas.ID{moments[2].ID}) || !slices.Equal(f.cites(unnamed.ID), []schemas.ID{moments[4].ID}) || f.cites(unrelated.ID) != nil {
			t.Errorf("they cite %v, %v and %v of %+v", f.cites(named.ID), f.cites(unnamed.ID), f.cites(unrelated.ID), moments)
		}
		if got := f.get("s"); len(got.Taught) != 2 || got.Session.Taught != 2 || got.Session.Moments != 5 || len(f.TablesHolding(token)) > 0 {
			t.Errorf("got %+v", got)
		}
	})

	run("a stated preference is in the profile until a Fact cites it", schemas.Autonomous, func(t *testing.T, f fixture) {
		profile := func() (texts []string) {
			for _, excerpt := range enginetest.Must(f.Context(t.Context(), f.Agent, schemas.ContextArgs{WorkspaceID: f.Workspace.ID.String()}))(t).Profile {
				texts = append(texts, excerpt.Text)
			}
			return texts
		}
		f.capture("s", "The build always fails. Should we never cache?", "Always clear the cache.", "Fix it. Always indent with tabs.")
		if got := profile(); !slices.Equal(got, []string{"The user said: Always indent with tabs."}) {
			t.Errorf("got %q", got)
		}
		f.learn("s", "Indentation", "The user always indents with tabs.")
		if got := profile(); !slices.Equal(got, []string{"The user always indents with tabs."}) {
			t.Errorf("got %q", got)
		}
	})

	run("messages do not crowd out the Fact", schemas.Autonomous, func(t *testing.T, f fixture) {
		fact := f.learn("", "Package manager", "Dependencies are installed with pnpm.")
		for i := range 30 {
			f.capture(fmt.Sprint("s", i), fmt.Sprintf("Which package manager do we use in this project to install dependencies for app %d?", i), "I will look up which package manager this project uses.")
		}
		for _, intent := range []schemas.Intent{schemas.IntentAnswer, schemas.IntentExecute, schemas.IntentDebug} {
			args := schemas.RetrieveArgs{WorkspaceID: f.Workspace.ID.String(), Intent: intent, Query: "Which package manager do we use in this project?"}
			if packet := enginetest.Must(f.Retrieve(t.Context(), f.Agent, args))(t); packet.RetrievedIDs[0] != fact.ID || len(packet.Episodes) == 0 {
				t.Errorf("%s: got %+v", intent, packet)
			}
		}
		f.capture("own", "The walrus enclosure opens at nine.")
		if hits := f.Hits(schemas.SearchArgs{Query: "walrus enclosure", ExceptSession: "own"}); len(hits) > 0 && strings.Contains(hits[0].Snippet, "walrus") {
			t.Errorf("a conversation was told its own words: %+v", hits)
		}
		first := enginetest.Must(f.service.List(t.Context(), f.Agent, schemas.SessionsArgs{WorkspaceID: f.Workspace.ID.String()}))(t)
		rest := enginetest.Must(f.service.List(t.Context(), f.Agent, schemas.SessionsArgs{WorkspaceID: f.Workspace.ID.String(), Cursor: first.NextCursor}))(t)
		if first.Sessions[0].ID != "own" || len(first.Sessions) != 30 || len(rest.Sessions) != 1 || rest.Sessions[0].ID != "s0" {
			t.Errorf("listed %+v and %+v", first, rest)
		}
	})

	run("forgetting leaves nothing of it", schemas.Autonomous, func(t *testing.T, f fixture) {
		host := f.learn("", "Billing service", "The billing service is written in Go.")
		f.capture("s", "My cat is called Quixote. The billing service is owned by Wilhelmina.", "Noted.")
		f.learn("s", "Cat", "The user's cat is called Quixote.")
		f.Write(f.Agent, schemas.Learning{Kind: "Routine", Title: "Feeding", Body: "Feed Quixote at six.", SourceRefs: []string{f.get("s").Moments[0].ID.String()}})
		if merged := f.learn("s", "Billing service", "The billing service is written in Go. The billing service is owned by Wilhelmina."); merged.Verdict != schemas.Merge {
			t.Fatalf("got %+v", merged)
		}
		enginetest.Must(f.service.Forget(t.Context(), f.Agent, f.args("s")))(t)
		if tables := append(f.TablesHolding("Quixote"), f.TablesHolding("Wilhelmina")...); len(tables) > 0 || f.Read(host.ID).Body != "The billing service is written in Go." {
			t.Errorf("%v hold it, and the other memory says %q", tables, f.Read(host.ID).Body)
		}
		if again := f.capture("s", "a", "b", "More about Quixote."); again.Moments != 0 || again.WantsReflection {
			t.Errorf("it came back: %+v", again)
		}
	})

	run("what it wrote to the personal workspace is shown and forgotten too", schemas.Autonomous, func(t *testing.T, f fixture) {
		personal := enginetest.Must(f.OpenProject(t.Context(), f.Agent, schemas.Project{}))(t)
		learn := func(session, body string) schemas.ID {
			args := schemas.DraftArgs{WorkspaceID: personal.Name, Learning: enginetest.Learning(schemas.Fact, body)}
			args.SessionID = session
			return enginetest.Must(f.Draft(t.Context(), f.Agent, args))(t).ID
		}
		f.capture("p", "I write in Esperanto.")
		taught, other := learn("p", "The user writes in Esperanto."), learn("other", "The user drinks tea.")
		if got := f.get("p"); got.Session.Taught != 1 || len(got.Taught) != 1 || !got.Taught[0].Personal {
			t.Errorf("got %+v", got)
		}
		f.Do(f.Person, "pin", taught)
		if _, err := f.service.Forget(t.Context(), f.Agent, f.args("p")); schemas.CodeOf(err) != schemas.Forbidden || len(f.get("p").Moments) != 1 {
			t.Errorf("with a pinned part, got %v", err)
		}
		gone := enginetest.Must(f.service.Forget(t.Context(), f.Person, f.args("p")))(t)
		if tables := f.TablesHolding("Esperanto"); gone.Memories != 2 || len(tables) > 0 || f.Read(other).Status != schemas.Active {
			t.Errorf("got %+v, and %v hold it", gone, tables)
		}
	})

	run("an agent cannot forget what a person pinned", schemas.Autonomous, func(t *testing.T, f fixture) {
		f.capture("s", "Deploys are on Tuesdays.")
		f.Do(f.Person, "pin", f.learn("s", "Deploys", "Deploys are on Tuesdays.").ID)
		if _, err := f.service.Forget(t.Context(), f.Agent, f.args("s")); schemas.CodeOf(err) != schemas.Forbidden {
			t.Errorf("got %v", err)
		}
	})

	run("with an LLM a worker draws the Facts", schemas.Autonomous, func(t *testing.T, f fixture) {
		model := llmtest.Start(t, llmtest.Say(`{"learnings": [{"kind": "semantic", "title": "Indentation", "body": "The user indents with tabs.", "messages": [1]},
			{"kind": "semantic", "title": "Invented", "body": "The user owns a yacht.", "messages": [9]}]}`))
		worker := upkeep.New(f.Engine, model.Client(t))
		if f.service = sessions.New(f.Engine, true); f.capture("s", "I indent with tabs.", "Noted.").WantsReflection {
			t.Error("the agent is asked too")
		}
		job := schemas.DrawJob{WorkspaceID: f.Workspace.ID, SessionID: "s"}
		isDue := func() bool { return slices.Contains(enginetest.Must(worker.Due(t.Context()))(t), schemas.Job(job)) }
		f.Advance(time.Minute)
		for i := 0; i < 5 && isDue(); i++ {
			enginetest.Must(worker.Draw(t.Context(), job))(t)
		}
		got := f.get("s")
		if len(got.Taught) != 1 || got.Taught[0].Status != schemas.Active || !slices.Equal(f.cites(got.Taught[0].ID), []schemas.ID{got.Moments[0].ID}) || isDue() {
			t.Errorf("got %+v", got)
		}
	})
}
