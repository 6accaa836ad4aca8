package stored

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"gyrus/engine/enginetest"
	"gyrus/internal/pgtest"
	"gyrus/internal/transcript/transcripttest"
	. "gyrus/test/gyrustest"
)

// TestStore writes the folder of testdata that GYRUS_TEST_STORE names.
func TestStore(t *testing.T) {
	name := os.Getenv("GYRUS_TEST_STORE")
	if name == "" {
		t.Skip("set GYRUS_TEST_STORE to add this version's data")
	}
	folder := filepath.Join("testdata", name)
	enginetest.Must(0, os.Mkdir(folder, 0o755))(t)
	s := New(t, "GYRUS_DATABASE_URL="+pgtest.URL(t))
	s.Run("demo")
	session := importProject(t, s)
	kept := record{
		Key:    s.Start().Key("--access", "manage", "--workspace", "demo", "--workspace", "shop", "--tools", "memory,vault,documents,graph,agents,hub"),
		Secret: "invented", Answers: map[string]any{},
	}
	send := func(method, path, body string) map[string]any {
		return Decode[map[string]any](t, s.Send(kept.Key, method, path, body))
	}
	const workspace = "/api/v1/workspaces/demo"
	send("PUT", "/api/v1/vault/notes/ops/Runbook.md", `{"content": "---\ntags: [ops]\n---\nThe runbook names [[Café]].\r\n"}`)
	send("POST", "/api/v1/vault/notes/ops/Runbook.md", `{"text": "部署前必须备份数据库"}`)
	send("POST", workspace+"/documents", `{"name": "policy.md", "content": "# Policy\n\nKeep backups for a year."}`)
	send("POST", workspace+"/objects", `{"name": "Ledger", "type": "service", "aliases": ["books"], "properties": {"tier": 1}}`)
	send("POST", workspace+"/objects", `{"name": "Noor", "type": "person"}`)
	send("POST", workspace+"/relationships", `{"from": "Noor", "name": "owns", "to": "Ledger"}`)
	send("POST", workspace+"/agents", `{"name": "tidier", "instructions": "Keep the notes tidy.", "tools": ["vault"]}`)
	send("POST", "/api/admin/mcp-servers", `{"name": "tickets", "type": "http", "url": "https://tickets.example/mcp", "headers": {"X-Token": "invented"}}`)
	conversation := "/api/v1/conversations/" + send("POST", workspace+"/conversations", `{"title": "Backups"}`)["id"].(string)
	send("POST", conversation+"/messages", `{"message": "How long do we keep backups?"}`)
	for _, path := range []string{
		"/api/v1/vault/notes/ops/Runbook.md", "/api/v1/vault/versions/ops/Runbook.md", workspace + "/documents/policy.md",
		workspace + "/agents", workspace + "/members", "/api/admin/mcp-servers", conversation, "/api/v1/workspaces/shop/sessions/" + session,
	} {
		kept.Answers[path] = Decode[any](t, s.Send(kept.Key, "GET", path, ""))
	}
	s.Stop()
	s.Run("backup", filepath.Join(folder, "backup.zip"))
	s.Run("export", "--workspace", "demo", "--output", filepath.Join(folder, "export.jsonl"))
	enginetest.Must(0, os.WriteFile(filepath.Join(folder, "record.json"), enginetest.Must(json.MarshalIndent(kept, "", "\t"))(t), 0o644))(t)
}

// importProject makes the project workspace "shop" from a transcript, adds rules and a note with a picture, and returns the session's id.
func importProject(t *testing.T, s *Server) string {
	chat, folder := transcripttest.New(t, t.TempDir(), "/code/shop"), t.TempDir()
	chat.User("Round the invoices to whole cents.")
	chat.Assistant("They are rounded.")
	s.Run("import", chat.Path)
	const picture = "GIF89a\x01\x00\x01\x00\x00\x00\x00,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;"
	for name, content := range map[string]string{"CLAUDE.md": "- Use pnpm.", "map.md": "![[map.gif]]", "map.gif": picture} {
		enginetest.Must(0, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))(t)
	}
	s.Run("import", folder, "--instructions", "--workspace", "shop")
	return chat.Session
}
