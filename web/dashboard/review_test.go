package dashboard_test

import (
	"fmt"
	"strings"

	"gyrus/internal/parse"
	"gyrus/schemas"
	"gyrus/test/gyrustest"
)

// replace writes a claim that names the memory that it corrects, so that no model has a say.
func (u *tour) replace(old schemas.ID, body string, confidence float64) schemas.WriteResult {
	args := gyrustest.Fact(u.workspace, body)
	args["replaces"], args["confidence"] = []schemas.ID{old}, confidence
	return gyrustest.Call[schemas.WriteResult](u.agent, "draft_memory", args)
}

func (u *tour) writeByHand(title, body string) schemas.ID {
	u.Open(u.base + "/memories/new")
	u.Fill("title", title)
	u.Fill("body", body)
	u.Click("Save")
	return parse.ID(u.URL()[strings.LastIndex(u.URL(), "/")+1:])
}

func (u *tour) undoSaysWhatItDoes() {
	u.useWorkspace("undo")
	protected := u.writeByHand("Region", "The database is in Frankfurt.")
	u.writeByHand("Region", "The database is in Frankfurt.")
	u.Sees("already known")
	u.Lacks("Undo")
	held := u.replace(protected, "The database is in Dublin.", 0.9)
	u.Click("Decisions")
	u.Sees("Store it anyway", "Return to the inbox")
	u.Tap("Release")
	u.Sees("It becomes current, beside the protected claim")
	u.Tap("Cancel")
	u.expect(held.ID, schemas.Quarantined)
	u.Click("Release")
	u.Sees("Released. It is current")
	u.expect(held.ID, schemas.Active)

	draft := u.write("Omar prefers tabs.", 0.4)
	u.Open(draft.ReviewURL + "/edit")
	u.Fill("body", "Omar prefers spaces.")
	u.Click("Save and approve")
	u.Click("Undo")
	if got := gyrustest.Call[schemas.MemoryDetail](u.agent, "get_memory", gyrustest.Args{"id": draft.ID}); got.Status != schemas.Pending || got.Body != "Omar prefers tabs." {
		u.t.Errorf("undoing an edit and its approval left %+v", got)
	}
	u.Open(u.base + "/chat/" + draft.ID.String())
	u.Sees("This conversation no longer exists")
}

func (u *tour) droppedAndRetired() {
	u.useWorkspace("mistakes")
	port, owner := u.write("The API port is 8080.", 0.9), u.write("Émile owns the ledger.", 0.9)
	newPort, newOwner := u.write("The API port is now 9090.", 0.9), u.replace(owner.ID, "Priya owns the invoices.", 0.9)
	u.Open(u.base + "/memories?query=What+did+the+API+port+use+to+be")
	u.Sees("8080", "no longer true since")
	u.write("Backups run nightly.", 0.9)
	repeat := gyrustest.Fact(u.workspace, "Backups run nightly.")
	repeat["title"] = "What came second"
	gyrustest.Call[any](u.agent, "draft_memory", repeat)
	u.write("The office opens at nine.", 0.9)

	u.Open(u.base + "/inbox")
	u.Open(u.server.URL + "/decisions/dropped")
	u.Sees("Replaced", "The API port is 8080.", "The API port is now 9090.", "Émile owns the ledger.", "Priya owns the invoices.", "What came second")
	u.Lacks("office")
	u.Look("dropped")
	u.Fill("query", "éMILE ledger?")
	u.Click("Search")
	u.Lacks("8080")
	u.Click("Undo: bring the old back")
	u.Sees("waits in the inbox")
	u.expect(owner.ID, schemas.Active)
	u.expect(newOwner.ID, schemas.Pending)

	u.Click("Clear")
	u.Navigating(func() { u.Fill("loss", "retired") })
	u.Lacks("What came second")
	u.Click("Keep both", "9090")
	u.expect(port.ID, schemas.Active)
	u.expect(newPort.ID, schemas.Active)
}

func (u *tour) selectAll() {
	u.useWorkspace("backlog")
	first := u.write("The cache holds 100 entries.", 0.4)
	u.write("The cache now holds 200 entries.", 0.4)
	var moments []schemas.ID
	for i := range 32 {
		args := gyrustest.Fact(u.workspace, fmt.Sprintf("Ticket %d was closed.", i))
		args["kind"], args["confidence"] = "Moment", 0.4
		moments = append(moments, gyrustest.Call[schemas.WriteResult](u.agent, "draft_memory", args).ID)
	}
	u.Open(u.base + "/inbox")
	u.Navigating(func() { u.press('j', 'x', 'j', 'x', 'j', 'r') })
	u.Sees("Rejected: 2 of 2")
	u.expect(moments[31], schemas.Archived)
	u.expect(moments[29], schemas.Pending)

	u.Tap("Select all 32")
	unseen := u.write("Priya owns the ledger.", 0.4)
	u.Click("Approve selected")
	u.Sees("Approved: 32 of 32", "1 was superseded by another of them")
	u.expect(first.ID, schemas.Superseded)
	u.expect(unseen.ID, schemas.Pending)
}

func (u *tour) filters() {
	u.Open(u.base + "/memories?status=archived")
	u.Fill("query", "TICKET 31")
	u.Click("Search")
	u.Sees("Ticket 31 was closed.")
	u.Lacks("Ticket 30")
	u.Lacks("Ticket 13")
	u.Click("Clear")
	u.Navigating(func() { u.Fill("as_of", "2020-01-01") })
	u.Sees("what was current on 2020-01-01")
}

func (u *tour) droppedTextIsWrittenAgain() {
	const known = "The billing service is written in Go."
	u.useWorkspace("again")
	first := u.writeByHand("Billing service", known)
	longer := gyrustest.Fact(u.workspace, known+" The billing service is owned by Wilhelmina.")
	longer["title"] = "Billing service"
	gyrustest.Call[any](u.agent, "draft_memory", longer)
	u.Open(u.base + "/decisions/dropped")
	u.Click("Write the dropped text again")
	if body := strings.TrimSpace(u.Value("body")); body != known {
		u.t.Errorf("the form holds %q", body)
	}
	u.Click("Save")
	if u.Sees("Stored as a memory of its own", known); strings.HasSuffix(u.URL(), first.String()) {
		u.t.Error("the gate dropped the text again")
	}
}

func (u *tour) forgettingAndChat() {
	u.useWorkspace("talk")
	cited := u.write("The ledger is kept in Lisbon.", 0.9)
	u.write("Builds run on Debian 12.", 0.9)
	var conversations []string
	for _, question := range []string{"Where is the ledger kept?", "What do builds run on?"} {
		u.Open(u.base + "/chat")
		u.Fill("message", question)
		u.Click("Ask")
		conversations = append(conversations, u.URL())
	}
	u.Open(u.server.URL + "/memories/" + cited.ID.String())
	u.Tap("Forget")
	u.Sees("chat answers")
	u.Tap("Cancel")
	u.Click("Forget")
	u.Open(conversations[0])
	u.Sees("This was erased")
	u.Lacks("Lisbon")
	u.Open(conversations[1])
	u.Sees("Builds run on Debian 12.")
	u.Lacks("erased")
}
