package review_test

import (
	"slices"
	"strings"
	"testing"

	"gyrus/engine"
	"gyrus/engine/enginetest"
	"gyrus/engine/review"
	"gyrus/engine/vault"
	"gyrus/schemas"
)

type fixture struct {
	*enginetest.Fixture
	*review.Service
	t *testing.T
}

func on(t *testing.T, f *enginetest.Fixture) fixture { return fixture{f, review.New(f.Engine), t} }

func (f fixture) paging(cursor string, limit int) schemas.PagingArgs {
	return schemas.PagingArgs{WorkspaceID: f.Workspace.ID.String(), Cursor: cursor, Limit: limit}
}

func (f fixture) inbox() schemas.InboxPage {
	f.t.Helper()
	return enginetest.Must(f.Inbox(f.t.Context(), f.Person, schemas.InboxArgs{PagingArgs: f.paging("", 0)}))(f.t)
}

// only returns the one item of the inbox.
func (f fixture) only(itemType schemas.ItemType) schemas.InboxItem {
	f.t.Helper()
	page := f.inbox()
	if len(page.Items) != 1 || page.Counts.Total() != 1 || page.Items[0].Type != itemType {
		f.t.Fatalf("want one %s item, got %+v", itemType, page)
	}
	return page.Items[0]
}

func (f fixture) answer(caller schemas.Caller, action string, items ...string) []schemas.Answered {
	f.t.Helper()
	args := schemas.AnswerArgs{WorkspaceID: f.Workspace.ID.String(), Items: items, Action: action}
	return enginetest.Must(f.Answer(f.t.Context(), caller, args))(f.t).Results
}

func (f fixture) draft(body string) schemas.WriteResult {
	learning := enginetest.Learning(schemas.Fact, body)
	learning.Confidence = nil
	return f.Write(f.Agent, learning)
}

// conflict stores two Facts as the gate does when it is unsure whether they contradict.
func (f fixture) conflict(stored, incoming string) (older, newer schemas.ID) {
	older, newer = f.Fact(stored).ID, f.Fact(incoming).ID
	err := f.Update(f.t.Context(), f.Workspace, engine.Worker("gate"), func(c *engine.Change) error {
		err := c.Load(f.t.Context(), older, newer)
		c.Decide("create", newer, "It may contradict.").Findings = []schemas.ClaimFinding{
			{Claim: c.Peek(newer).Claims[0].Text, Finding: schemas.Possible, Match: schemas.ClaimRef{MemoryID: older, ClaimID: 1}, MatchText: stored},
		}
		c.Relate(schemas.Edge{From: newer, To: older, Relation: schemas.Contradicts, Open: true})
		return err
	})
	enginetest.Must(0, err)(f.t)
	return older, newer
}

func TestEachAnswerAndItsUndo(t *testing.T) {
	const stored, incoming = "The API port is 8080.", "The API port is now 9090."
	base := enginetest.New(t)
	raise := map[schemas.ItemType]func(fixture) (older, newer schemas.ID){
		schemas.PendingItem: func(f fixture) (schemas.ID, schemas.ID) { return f.Fact(stored).ID, f.draft(incoming).ID },
		schemas.QuarantinedItem: func(f fixture) (schemas.ID, schemas.ID) {
			return f.Write(f.Person, enginetest.Learning(schemas.Fact, stored)).ID, f.Fact(incoming).ID
		},
		schemas.ConflictItem: func(f fixture) (schemas.ID, schemas.ID) { return f.conflict(stored, "Priya owns the ledger.") },
	}
	for itemType, raise := range raise {
		for action, want := range map[string][2]bool{"approve": {false, true}, "reject": {true, false}, "keep_both": {true, true}} {
			t.Run(string(itemType)+"/"+action, func(t *testing.T) {
				f := on(t, base.Fresh(t, schemas.Autonomous))
				older, newer := raise(f)
				item := f.only(itemType)
				if len(item.Touches) != 1 || item.Touches[0].Memory.ID != older || item.Touches[0].Stored != stored || !item.Contested ||
					item.Writer != f.Agent.Name || item.Reason == "" {
					t.Fatalf("the item is %+v", item)
				}
				answered := f.answer(f.Person, action, item.Item)[0]
				if got := [2]bool{f.Read(older).Status == schemas.Active, f.Read(newer).Status == schemas.Active}; answered.Failure != nil || got != want {
					t.Fatalf("the stored and the incoming are active: %v, want %v (%v)", got, want, answered.Failure)
				}
				if page := f.inbox(); len(page.Items)+page.Counts.Total() != 0 {
					t.Errorf("left in the inbox: %+v", page)
				}
				f.Do(f.Person, "revert", answered.DecisionID)
				if again := f.only(itemType); again.Reason != item.Reason || len(again.Touches) != 1 || again.Touches[0].Incoming != item.Touches[0].Incoming {
					t.Errorf("after undo the item is %+v, and it was %+v", again, item)
				}
			})
		}
	}
}

func TestBulkAnswersGoOnPastAFailure(t *testing.T) {
	f := on(t, enginetest.New(t, enginetest.WithoutModels))
	elsewhere := on(t, f.Fresh(t, schemas.Autonomous)).draft("Omar prefers tabs.").ID
	first, second := f.draft("Builds run on Debian 12.").ID, f.draft("Logs are kept for 14 days.").ID
	results := f.answer(f.Person, "keep_both", second.String(), elsewhere.String(), first.String(), first.String())
	failed := make([]bool, len(results))
	for i, result := range results {
		failed[i] = result.Failure != nil
	}
	if !slices.Equal(failed, []bool{false, true, false, true}) || f.Read(first).Status != schemas.Active || f.Read(elsewhere).Status != schemas.Pending {
		t.Errorf("the results are %+v", results)
	}
}

func TestAnAgentCannotAnswerForAPerson(t *testing.T) {
	f := on(t, enginetest.New(t))
	f.Write(f.Person, enginetest.Learning(schemas.Fact, "The API port is 8080."))
	held := f.Fact("The API port is now 9090.").ID
	f.conflict("Omar prefers tabs.", "Priya owns the ledger.")
	for _, item := range f.inbox().Items {
		for _, action := range []string{"approve", "keep_both"} {
			if failure := f.answer(f.Agent, action, item.Item)[0].Failure; failure == nil || failure.Code != schemas.Forbidden {
				t.Errorf("%s of a %s item gave %v", action, item.Type, failure)
			}
		}
	}
	_, err := f.EditAndApprove(t.Context(), f.Agent, schemas.EditArgs{ID: held.String(), Title: "Mine", Body: "The cache is Valkey."})
	if schemas.CodeOf(err) != schemas.Forbidden || f.inbox().Counts.Total() != 2 {
		t.Errorf("editing gave %v", err)
	}
}

func TestEditAndApprove(t *testing.T) {
	f := on(t, enginetest.New(t, enginetest.WithoutModels))
	id := f.draft("Builds run on Debian 11.").ID
	edit := schemas.EditArgs{ID: id.String(), Title: "Build image", Body: "Builds run on Debian 12.", ExpectVersion: 2}
	if _, err := f.EditAndApprove(t.Context(), f.Person, edit); schemas.CodeOf(err) != schemas.Conflict {
		t.Errorf("an edit of another version gave %v", err)
	}
	edit.ExpectVersion = 1
	enginetest.Must(f.EditAndApprove(t.Context(), f.Person, edit))(t)
	edit.Body, edit.ExpectVersion = "Builds run on Alpine.", 0
	_, err := f.EditAndApprove(t.Context(), f.Person, edit)
	if m := f.Read(id); m.Status != schemas.Active || m.Body != "Builds run on Debian 12." || m.Authority != schemas.High || schemas.CodeOf(err) != schemas.Conflict {
		t.Errorf("the memory is %+v, and a second try gave %v", m, err)
	}
}

func TestAConflictLeavesWithEitherSide(t *testing.T) {
	f := on(t, enginetest.New(t, enginetest.WithoutModels))
	older, _ := f.conflict("Omar prefers tabs.", "Priya owns the ledger.")
	f.Do(f.Person, "archive", older)
	if page := f.inbox(); len(page.Items)+page.Counts.Total() != 0 {
		t.Errorf("left in the inbox: %+v", page)
	}
	f.Do(f.Person, "restore", older)
	f.only(schemas.ConflictItem)
}

func TestANoteWaitsBesideItsCurrentText(t *testing.T) {
	f := on(t, enginetest.New(t, enginetest.WithoutModels).Fresh(t, schemas.Review))
	notes, agent := vault.New(f.Engine), vault.In(f.Agent, f.Workspace.ID)
	path, long := schemas.NotePath{Path: "stack.md"}, strings.Repeat("We use Valkey. ", 200)
	enginetest.Must(notes.Write(t.Context(), vault.In(f.Person, f.Workspace.ID), schemas.WriteNoteArgs{NotePath: path, Content: new("We use Redis.")}))(t)
	enginetest.Must(notes.Write(t.Context(), agent, schemas.WriteNoteArgs{NotePath: path, Content: &long}))(t)
	item := f.only(schemas.PendingItem)
	if len(item.Touches) != 1 || item.Touches[0].Finding != schemas.Replacement || item.Touches[0].Stored != "We use Redis." || !item.Shortened {
		t.Errorf("the item is %+v", item)
	}
	f.answer(f.Person, "reject", item.Item)
	enginetest.Must(notes.Append(t.Context(), agent, schemas.AppendNoteArgs{NotePath: path, Text: "And Postgres."}))(t)
	if item = f.only(schemas.PendingItem); len(item.Touches) != 1 || item.Touches[0].Finding != schemas.Addition {
		t.Errorf("the item is %+v", item)
	}
}
