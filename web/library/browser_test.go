package library_test

import (
	"strings"
	"testing"

	"gyrus/internal/pgtest"
	"gyrus/schemas"
	"gyrus/test/browser"
	. "gyrus/test/gyrustest"
)

const billing = "---\r\nowner: \"[[Ana]]\"\r\ntags: [service]\r\n---\r\n# Billing\r\n\r\nSessions are kept in Redis. See [[Runbook]]. #payments\r\n\r\n" +
	"| Stage | Port |\r\n|---|--:|\r\n| Live | 8080 |\r\n\r\n- [x] Back up\r\n\r\n<script>document.body.remove()</script>\r\n"

func TestPages(t *testing.T) {
	server := New(t, "GYRUS_DATABASE_URL="+pgtest.URL(t)).Start()
	agent := server.Connect(server.Key("--tools", "memory,vault,documents"))
	write := func(path, content string) {
		Call[schemas.FileResult](agent, "memory_write", Args{"path": path, "content": content})
	}
	content := func(path string) string { return Call[schemas.Note](agent, "memory_read", Args{"path": path}).Content }
	b := browser.New(t)
	b.Welcome(server.Run("sign-in"))
	b.Click("Notes")
	b.Sees("No notes here yet")

	write("R&D #1/Billing.md", billing)
	write("Ana.md", "Looks after [[Billing]].")
	b.Click("Notes")
	b.Look("notes")
	b.Click("R&D #1")
	b.Click("Billing")
	b.Sees("<script>document.body.remove()</script>", "#service", "Ana.md", "(not written yet)")
	b.Look("note")
	note := b.URL()
	b.Click("Details")
	b.Sees("A File does not fade")
	b.Open(note)

	b.Click("Edit")
	b.Click("Save")
	if b.Sees("Nothing has changed."); content("R&D #1/Billing.md") != billing {
		t.Errorf("saving without a change made it %q", content("R&D #1/Billing.md"))
	}

	b.Click("Runbook")
	b.Fill("content", "Restart the worker.")
	b.Click("Save")
	b.Sees("Saved as version 1.", "R&D #1/Billing.md")

	b.Click("Edit")
	content("Runbook.md")
	write("Runbook.md", "Restart the queue.")
	b.Fill("content", "Restart the server.")
	b.Click("Save")
	b.Sees("Someone else changed the same lines", "Restart the queue.")
	b.Look("edit-note")
	b.Click("Save")
	b.Click("History")
	if marked := b.Eval(`() => [...document.querySelectorAll("del, ins")].map(e => e.textContent).join()`); marked != "queue,server" {
		t.Errorf("the comparison marks %q", marked)
	}
	b.Click("Version 2")
	b.Look("note-history")
	b.Click("Restore version 2")
	if b.Sees("Saved as version 4."); content("Runbook.md") != "Restart the queue." {
		t.Errorf("restoring gave %q", content("Runbook.md"))
	}

	b.Click("Notes")
	b.Fill("query", "where sessions live")
	b.Click("Search")
	b.Sees("Sessions are kept in Redis")

	b.Click("Documents")
	b.Eval(`() => {
		const chosen = new DataTransfer();
		chosen.items.add(new File(["<h1>Leave</h1><p>Sixteen weeks.</p>"], "leave.html"));
		chosen.items.add(new File(["not a PDF"], "broken.pdf"));
		document.querySelector("[type=file]").files = chosen.files;
	}`)
	b.Click("Save documents")
	b.Sees("Saved 1 document.", "broken.pdf cannot be read: it is damaged")
	b.Look("documents")
	b.Click("leave.html")
	b.Sees("Sixteen weeks.")
	b.Look("document")
	b.Click("Documents")
	b.Choose("staff.csv", []byte("Name;Desk\r\nAna;12\r\n"))
	b.Click("Save documents")
	b.Click("staff.csv")
	b.Sees("Name: Ana; Desk: 12")

	u := &tour{Browser: b, t: t, server: server, agent: agent, base: note[:strings.Index(note, "/notes/")]}
	for _, step := range []func(){u.editsAreMerged, u.takenPath, u.passages, u.links, u.pictures, u.unreadEdits, u.renaming} {
		step()
	}
}
