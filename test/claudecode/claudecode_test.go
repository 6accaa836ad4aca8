// Package claudecode_test runs the real Claude Code against Gyrus and a stand-in for its model.
package claudecode_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gyrus/engine/enginetest"
	"gyrus/internal/pgtest"
	"gyrus/internal/store"
	"gyrus/internal/transcript"
	"gyrus/schemas"
	"gyrus/test/gyrustest"
)

// person has a home folder of their own, with Claude Code in it.
type person struct {
	t            *testing.T
	claude, home string
	env          []string
}

func newPerson(t *testing.T, env ...string) person {
	installed := gyrustest.NPM(t, "@anthropic-ai/claude-code@2.1.358")
	programs, _ := filepath.Glob(filepath.Join(installed, "node_modules", "@anthropic-ai", "claude-code-*", "claude"))
	if len(programs) == 0 {
		t.Skip("this test needs Claude Code, which has no build for this machine")
	}
	p := person{t: t, claude: programs[0], home: t.TempDir()}
	p.env = append(env, "HOME="+p.home, "TMPDIR="+t.TempDir(), "ANTHROPIC_API_KEY=stand-in", "SHELL=/bin/bash",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1")
	p.env = append([]string{"PATH=" + os.Getenv("PATH")}, p.env...)
	p.run(p.home, nil, "mkdir", ".claude")
	return p
}

func (p person) run(folder string, env []string, program string, args ...string) string {
	p.t.Helper()
	cmd := exec.CommandContext(p.t.Context(), program, args...)
	cmd.Dir, cmd.Env = folder, append(env, p.env...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
	return string(output)
}

// repository makes one named shop, whatever its owner.
func (p person) repository(owner string) string {
	folder := filepath.Join(p.home, owner, "shop")
	p.run(p.home, nil, "git", "init", "-q", folder)
	p.run(folder, nil, "git", "remote", "add", "origin", "git@example.com:"+owner+"/shop.git")
	return folder
}

// talk holds a conversation of one message, and returns what the model was sent.
func (p person) talk(folder string, args []string, script ...step) string {
	p.t.Helper()
	m := startModel(p.t, script...)
	p.run(folder, []string{"ANTHROPIC_BASE_URL=" + m.URL}, p.claude, append(append([]string{"-p"}, args...), "--allowedTools", "Write,Bash(false),mcp__gyrus")...)
	return m.heard()
}

func TestMemoryFillsItself(t *testing.T) {
	const token = "ghp_" + "q7Zk2Lw9Xb4Tn6Vd1Hs8Jm3Rc5Yp0FgAe4Ku"
	database := pgtest.URL(t)
	server := gyrustest.New(t, "GYRUS_DATABASE_URL="+database)
	binary := gyrustest.Binary(t)
	// The hooks must not give up on a busy machine.
	p := newPerson(t, "GYRUS_DATABASE_URL="+database, "GYRUS_DATA="+server.Data, "GYRUS_HOOK_TIMEOUT=9s", "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"))
	key := server.Start().Key()
	p.run(p.home, nil, binary, "setup", "--capture", "--per-project", "--yes")
	ours, theirs := p.repository("acme"), p.repository("rival")
	sessions := func(workspace string, count int) (list schemas.SessionList) {
		gyrustest.Eventually(t, "the conversation to be stored", func() bool {
			list = gyrustest.Decode[schemas.SessionList](t, server.Send(key, "GET", "/api/v1/workspaces/"+workspace+"/sessions", ""))
			return len(list.Sessions) == count
		})
		return list
	}

	heard := p.talk(ours, []string{"Always install packages with pnpm, never with npm. My token is " + token + ". <private>I am in Zanzibar.</private>"}, say("Understood."))
	if sessions("shop", 1); strings.Contains(heard, transcript.ReflectionRequest) {
		t.Error("one short turn brought a request to reflect")
	}
	next := []string{"Install the lodash package."}
	if !strings.Contains(p.talk(ours, next, say("Installed.")), "with pnpm") {
		t.Error("the preference did not reach the next conversation")
	}
	if strings.Contains(p.talk(theirs, next, say("Installed.")), "with pnpm") {
		t.Error("the preference reached another repository")
	}

	script := []step{use("Bash", object{"command": "false"})}
	for _, name := range []string{"a.txt", "b.txt", "c.txt", "d.txt"} {
		script = append(script, use("Write", object{"file_path": filepath.Join(ours, name), "content": "tool-only text"}))
	}
	reflect := func(request string) object {
		ids := regexp.MustCompile(`with workspace_id \\"([\w-]+)\\". Give each learning the session_id \\"([\w-]+)`).FindStringSubmatch(request)
		if ids == nil {
			return say("I was not asked.")(request)
		}
		learning := object{"kind": "semantic", "title": "Invoices", "body": "Invoices are rounded to whole cents.", "confidence": 0.9, "session_id": ids[2]}
		return use("mcp__gyrus__reflect_session", object{"workspace_id": ids[1], "learnings": []object{learning}})(request)
	}
	p.talk(ours, []string{"Round the invoices to whole cents."}, append(script, say("Rounded."), reflect, say("I kept one learning."))...)
	latest := sessions("shop", 3).Sessions[0]
	got := gyrustest.Decode[schemas.SessionDetail](t, server.Send(key, "GET", "/api/v1/workspaces/shop/sessions/"+latest.ID, ""))
	const reply = "Assistant: Rounded. Changed files: a.txt, b.txt, c.txt, d.txt This command failed: false"
	if len(got.Taught) != 1 || got.Taught[0].Status != schemas.Active || len(got.Moments) != 2 || got.Moments[1].Text != reply {
		t.Errorf("got %+v", got)
	}

	// Importing the same transcripts adds nothing.
	if report := server.Run("import", filepath.Join(p.home, ".claude", "projects")); !strings.Contains(report, "nothing new; 4 unchanged") {
		t.Errorf("got %s", report)
	}
	db := enginetest.Must(store.Open(t.Context(), database))(t)
	defer db.Close()
	for _, text := range []string{token, "Zanzibar", "tool-only", "long-term memory", "I kept one"} {
		if tables := enginetest.TablesHolding(t, db, text); len(tables) > 0 {
			t.Errorf("%q is in %v", text, tables)
		}
	}

	p.run(p.home, nil, binary, "setup", "--undo", "--yes")
	plugin, _ := filepath.Abs("../../deploy/claude-code")
	if strings.Contains(p.talk(ours, next), "with pnpm") {
		t.Error("the hooks outlasted --undo")
	}
	if heard := p.talk(ours, append(next, "--plugin-dir", plugin)); !strings.Contains(heard, "whole cents") || !strings.Contains(heard, "__reflect_session") {
		t.Error("the plugin brought no memories, or no tools")
	}
	sessions("shop", 4)
}

func TestPluginPassesItsValidator(t *testing.T) {
	p := newPerson(t)
	for _, folder := range []string{"../..", "../../deploy/claude-code"} {
		if said := p.run(folder, nil, p.claude, "plugin", "validate", "."); !strings.HasSuffix(strings.TrimSpace(said), "Validation passed") {
			t.Errorf("%s: %s", folder, said)
		}
	}
}

func TestBundlePassesItsValidator(t *testing.T) {
	installed, bundle := gyrustest.NPM(t, "@anthropic-ai/mcpb@2.1.2"), filepath.Join(t.TempDir(), "gyrus.mcpb")
	script, _ := filepath.Abs("../../deploy/mcpb/pack")
	// npx finds the packer where it is installed. Any program can stand for the binary.
	pack := exec.CommandContext(t.Context(), script, script, "1.2.3", bundle)
	pack.Dir = installed
	if said, err := pack.CombinedOutput(); err != nil || !strings.Contains(string(said), "validation passes") || !strings.Contains(string(said), "1.2.3") {
		t.Errorf("%v: %s", err, said)
	}
}
