package dashboard_test

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/go-rod/rod"

	"gyrus/engine/enginetest"
	"gyrus/internal/transcript/transcripttest"
	"gyrus/schemas"
	"gyrus/test/gyrustest"
)

func (u *tour) sessions() {
	u.useWorkspace("chats")
	u.Open(u.base + "/inbox")
	u.Click("Sessions")
	u.Sees("No sessions yet")
	u.Look("sessions-empty")
	u.Choose("notes.json", []byte(`{"not": "a chat"}`))
	u.Click("Import")
	u.Sees("notes.json cannot be imported")

	talk := transcripttest.New(u.t, u.t.TempDir(), "/shop")
	talk.User("My cat is called <b>Quixote</b>. The password is tr0ub4dor.")
	talk.Assistant("Noted:\n\n- a cat\n- https://example.com/" + fmt.Sprintf("%0200d", 1))
	for i := range 30 {
		talk.User(fmt.Sprint("Question ", i, "?"))
		talk.Assistant(fmt.Sprint("Answer ", i, "."))
	}
	for _, said := range []string{"Imported 1 conversation", "1 was here already"} {
		u.Choose("talk.jsonl", enginetest.Must(os.ReadFile(talk.Path))(u.t))
		u.Click("Import")
		u.Sees(said, "62 messages")
	}
	learning := gyrustest.Fact(u.workspace, "The user's cat is called Quixote.")
	learning["session_id"] = talk.Session
	gyrustest.Call[any](u.agent, "draft_memory", learning)
	u.Click("Sessions")
	u.Sees("taught 1 memory")
	u.Look("sessions")
	u.Click("User: My cat")
	u.Sees("The user's cat is called Quixote.", "<b>Quixote</b>. The password is [redacted].", "Noted:")
	u.Look("session")
	u.Click("Later messages")
	u.Sees("Answer 29.")
	u.Click("Forget this session")
	u.Sees("Forgot the session, with 63 memories.", "No sessions yet")
	u.Click("Memories")
	u.Lacks("Quixote")

	projects := u.t.TempDir()
	for _, name := range []string{"orchard", "harbour"} {
		folder := filepath.Join(projects, name)
		enginetest.Must(0, os.Mkdir(folder, 0o700))(u.t)
		transcripttest.New(u.t, folder, "/code/"+name).User("This is about the " + name + ".")
		enginetest.Must(0, os.WriteFile(filepath.Join(folder, "other.jsonl"), []byte("{}"), 0o600))(u.t)
	}
	u.Click("Sessions")
	enginetest.Must(0, enginetest.Must(u.Page.Element("[name=projects]"))(u.t).SetFiles([]string{projects}))(u.t)
	enginetest.Must(0, u.Page.Wait(rod.Eval(`() => document.querySelector("[name=projects]").files.length === 4`)))(u.t)
	u.Click("Import the folder")
	u.Sees("Imported 2 conversations", "No sessions yet")
	var list schemas.SessionList
	if u.rest(u.server.Key(), "/workspaces/harbour/sessions", &list); len(list.Sessions) != 1 || list.Sessions[0].Title != "User: This is about the harbour." {
		u.t.Errorf("the project's workspace has %+v", list)
	}
}
