// Package examples runs the programs in examples/ against a real server and a scripted LLM.
package examples

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gyrus/engine/enginetest"
	"gyrus/internal/llm"
	"gyrus/internal/llm/llmtest"
	"gyrus/internal/pgtest"
	"gyrus/test/gyrustest"
)

// example is a folder of examples/. Its commands run in a shell there.
type example struct {
	folder, manifest, program string
	// probe fails where the language's tools are missing.
	probe, install, run string
}

var examples = []example{
	{
		folder: "python", manifest: "requirements.txt", program: "agent.py", probe: "python3 -c 'import ensurepip'",
		install: "python3 -m venv venv && venv/bin/pip install --no-compile -r requirements.txt", run: "venv/bin/python agent.py",
	},
	{
		folder: "typescript", manifest: "package.json", program: "agent.ts", probe: "command -v npm",
		install: "npm install --ignore-scripts --no-audit --no-fund", run: "node_modules/.bin/tsx agent.ts",
	},
}

func shell(t *testing.T, dir, line string, env ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-c", line)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, output)
	}
	return string(output)
}

// prepare copies the example into the user's cache, where its packages are installed once for each manifest.
func (e example) prepare(t *testing.T) (dir string) {
	if exec.Command("sh", "-c", e.probe).Run() != nil {
		t.Skipf("this test needs `%s` to succeed", e.probe)
	}
	source := enginetest.Must(filepath.Abs(filepath.Join("..", "..", "examples", e.folder)))(t)
	manifest := enginetest.Must(os.ReadFile(filepath.Join(source, e.manifest)))(t)
	dir = filepath.Join(enginetest.Must(os.UserCacheDir())(t), "gyrus", "examples", fmt.Sprintf("%s-%.6x", e.folder, sha256.Sum256(manifest)))
	enginetest.Must(0, os.MkdirAll(dir, 0o700))(t)
	shell(t, dir, fmt.Sprintf(`cp "$SOURCE/%s" "$SOURCE/%s" . && { test -e installed || { %s && touch installed; }; }`, e.manifest, e.program, e.install), "SOURCE="+source)
	return dir
}

func TestExamples(t *testing.T) {
	for _, e := range examples {
		t.Run(e.folder, func(t *testing.T) {
			t.Parallel()
			dir := e.prepare(t)
			server := gyrustest.New(t, "GYRUS_DATABASE_URL="+pgtest.URL(t)).Start()
			const fact = "Staging runs on port 6543."
			model := llmtest.Start(t,
				llmtest.Call(llm.ToolCall{ID: "save", Name: "draft_memory", Arguments: string(enginetest.Must(json.Marshal(gyrustest.Fact("default", fact)))(t))}),
				llmtest.Call(llm.ToolCall{ID: "find", Name: "search_memory", Arguments: `{"query": "Which port does staging use?"}`}),
				llmtest.Say("It is 6543."))

			output := shell(t, dir, e.run+" 'Remember the port, and look it up.'", "GYRUS_URL="+server.URL, "GYRUS_KEY="+server.Key(),
				"OPENAI_BASE_URL="+model.Config().URL, "OPENAI_API_KEY="+llmtest.Key, "MODEL="+llmtest.Model)
			if !strings.Contains(output, "It is 6543.") {
				t.Fatalf("it printed %s", output)
			}
			last := model.Requests()[2]
			if found := last.Messages[len(last.Messages)-1]; found.ToolCallID != "find" || !strings.Contains(found.Content, fact) || len(last.Tools) != 12 {
				t.Errorf("with %d tools, the LLM was last shown %+v", len(last.Tools), found)
			}
		})
	}
}
