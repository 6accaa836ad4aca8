package chat

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"gyrus/engine/enginetest"
	"gyrus/internal/llm/llmtest"
	"gyrus/internal/store"
	"gyrus/schemas"
)

// talk starts a conversation, and returns how to send to it and how to read it.
func talk(t *testing.T, f *enginetest.Fixture, c *Chat) (send func(string) schemas.Exchange, read func() schemas.Transcript) {
	created := enginetest.Must(c.Create(t.Context(), f.Agent, schemas.CreateConversationArgs{WorkspaceID: f.Workspace.Name}))(t)
	named := schemas.ConversationArgs{ConversationID: created.ID.String()}
	send = func(message string) schemas.Exchange {
		return enginetest.Must(c.Send(t.Context(), f.Agent, schemas.SendArgs{ConversationArgs: named, Message: message}))(t)
	}
	return send, func() schemas.Transcript {
		return enginetest.Must(c.Read(t.Context(), f.Agent, schemas.ReadConversationArgs{ConversationArgs: named}))(t)
	}
}

func TestChat(t *testing.T) {
	whole, model := enginetest.New(t), llmtest.Start(t)
	plain, fluent := New(whole.Engine, nil), New(whole.Engine, model.Client(t))

	t.Run("without an LLM the answer is the best passages", func(t *testing.T) {
		f := whole.Fresh(t, schemas.Autonomous)
		send, read := talk(t, f, plain)
		if got := send("Anything?"); !strings.Contains(got.Answer, "no passage") || len(got.Citations) > 0 {
			t.Errorf("an empty workspace gave %+v", got)
		}
		f.Fact("The office opens at nine")
		id := f.Fact("Builds run on Debian 12").ID
		var got schemas.Exchange
		for range 3 {
			got = send("What do builds run on?")
		}
		if got.Generated || !strings.HasPrefix(got.Answer, "No LLM is set") || !strings.Contains(got.Answer, "[1] Builds run on Debian 12") || got.Citations[0].ID != id {
			t.Errorf("it answered %+v", got)
		}
		if page := read(); page.Title != "Anything?" || len(page.Exchanges) != 3 || page.Exchanges[2].ID != got.ID || page.NextBefore != page.Exchanges[0].ID {
			t.Errorf("the transcript is %+v", page)
		}
	})

	t.Run("a former claim is marked, for the reader and for the LLM", func(t *testing.T) {
		f := whole.Fresh(t, schemas.Autonomous)
		f.Fact("The API port is 8080.")
		f.Fact("The API port is now 9090.")
		const question, mark = "What did the API port use to be?", " (no longer true since "
		send, _ := talk(t, f, plain)
		if got := send(question).Answer; !strings.Contains(got, "8080."+mark) || strings.Contains(got, "9090."+mark) {
			t.Errorf("it answered %q", got)
		}
		own := llmtest.Start(t)
		own.Then(llmtest.Say("8080 [1]."))
		send, _ = talk(t, f, New(whole.Engine, own.Client(t)))
		if send(question); !strings.Contains(own.Requests()[0].Messages[1].Content, `8080."`+mark) {
			t.Errorf("the LLM was asked %+v", own.Requests()[0].Messages[1])
		}
	})

	t.Run("an LLM cites, follows up and may fail", func(t *testing.T) {
		f := whole.Fresh(t, schemas.Autonomous)
		id := f.Fact("Builds run on Debian 12").ID
		send, _ := talk(t, f, fluent)
		model.Then(llmtest.Say("On Debian 12 [1], or so [1, 40]."), llmtest.Say("The memory does not say."), llmtest.RateLimited(600))
		if got := send("What do builds run on?"); !got.Generated || len(got.Citations) != 1 || got.Citations[0].ID != id {
			t.Errorf("it answered %+v", got)
		}
		send("And why?")
		if second := model.Requests()[1].Messages; len(second) != 4 || strings.Contains(second[2].Content, "[1]") || !strings.Contains(second[3].Content, "Debian 12") {
			t.Errorf("the follow-up was asked as %+v", second)
		}
		if got := send("Which Debian do builds run on?"); got.Generated || !strings.Contains(got.Answer, "limiting the rate") || got.Citations[0].ID != id {
			t.Errorf("it answered %+v", got)
		}
	})

	t.Run("forgetting erases what was said from a memory", func(t *testing.T) {
		f := whole.Fresh(t, schemas.Autonomous)
		id := f.Fact("Billing depends on Zebulon").ID
		send, read := talk(t, f, fluent)
		model.Then(llmtest.Say("Yes, on Zebulon [1]."), llmtest.Say("I said Zebulon."))
		send("Does billing depend on Zebulon?")
		f.Do(f.Agent, "archive", id) // So that the next answer has only the conversation to go on.
		send("What did you say?")
		f.Do(f.Agent, "forget", id)
		if tables, page := f.TablesHolding("Zebulon"), read(); len(tables) > 0 || page.Exchanges[1].Note != store.ErasedNote || page.Title != "What did you say?" {
			t.Errorf("it survives in %v; the transcript is %+v", tables, page)
		}
	})

	t.Run("forgetting keeps an answer that did not draw on the memory", func(t *testing.T) {
		f := whole.Fresh(t, schemas.Autonomous)
		f.Fact("Billing runs on Debian 12")
		uncited := f.Fact("Billing is looked after by Xanthippe").ID
		send, read := talk(t, f, fluent)
		for _, answer := range []string{"It runs on Debian 12 [1].", "On Debian 12 [1]; ask Xanthippe.", "Debian 12 [1]."} {
			model.Then(llmtest.Say(answer))
			send("What does billing run on?")
		}
		if asked := model.Requests(); !strings.Contains(asked[len(asked)-3].Text(), "Xanthippe") {
			t.Fatal("the LLM was not given the memory, so this proves nothing")
		}
		f.Do(f.Agent, "forget", uncited)
		if got := read().Exchanges; got[0].Answer == "" || got[1].Answer != "" || got[2].Answer == "" || len(f.TablesHolding("Xanthippe")) > 0 {
			t.Errorf("the transcript is %+v", got)
		}
	})

	t.Run("forgetting reaches an answer that is being written", func(t *testing.T) {
		f := whole.Fresh(t, schemas.Autonomous)
		id := f.Fact("Billing depends on Quasimodo").ID
		send, _ := talk(t, f, fluent)
		model.Then(func(w http.ResponseWriter, r *http.Request) {
			_, _ = f.Manage(t.Context(), f.Agent, schemas.ManageArgs{ID: id.String(), Action: "forget"})
			llmtest.Say("On Quasimodo [1].")(w, r)
		})
		if got := send("What does billing depend on?"); got.Answer != "" || len(f.TablesHolding("Quasimodo")) > 0 {
			t.Errorf("it answered %+v", got)
		}
	})
}

func FuzzCited(f *testing.F) {
	f.Add("See [2][1], [0], [3,1] and [99999999999999999999].", uint8(2))
	f.Fuzz(func(t *testing.T, answer string, count uint8) {
		if got := cited(answer, int(count)); len(got) > 0 && (got[0] < 1 || got[len(got)-1] > int(count) || !slices.IsSorted(got)) {
			t.Errorf("it cites %v of %d", got, count)
		}
	})
}
