package e2e

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gyrus/test/gyrustest"
)

// BenchmarkPastChats times a ChatGPT export of 200 MB, from the start of its import until a search finds its last message.
func BenchmarkPastChats(b *testing.B) {
	export := filepath.Join(b.TempDir(), "conversations.json")
	messages := writeExport(b, export, 200e6)
	s := gyrustest.New(b).Start()
	for b.Loop() {
		importing := s.Command("import", export, "--workspace", s.Run("workspace", "create", "chats"))
		if output, err := importing.CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, output)
		}
		b.ReportMetric(b.Elapsed().Seconds(), "s-to-import")
		b.ReportMetric((importing.ProcessState.UserTime() + importing.ProcessState.SystemTime()).Seconds(), "import-cpu-s")
		if last := fmt.Sprint("marker", messages); !strings.Contains(s.Run("search", last, "--workspace", "chats"), last) {
			b.Fatal("the last message was not found")
		}
	}
	b.ReportMetric(float64(messages), "messages")
}

// writeExport writes conversations of paragraphs from Go's source until the file has a size, and counts the messages.
func writeExport(tb testing.TB, path string, size int) (messages int) {
	type object = map[string]any
	paragraphs, random := goParagraphs(tb), rand.New(rand.NewPCG(1, 1))
	export := []byte("[")
	for len(export) < size {
		mapping, parent, start := object{}, "", 1.7e9+float64(messages)*600
		for turn := range 2 + random.IntN(29) {
			messages++
			id := fmt.Sprint("marker", messages)
			role, text := "user", id+" "+paragraphs[random.IntN(len(paragraphs))]
			if turn%2 == 1 {
				role = "assistant"
				for range 1 + random.IntN(11) {
					text += "\n\n" + paragraphs[random.IntN(len(paragraphs))]
				}
			}
			mapping[id], parent = object{"id": id, "parent": parent, "message": object{
				"id": id, "author": object{"role": role, "name": nil, "metadata": object{}}, "create_time": start + float64(turn)*30, "update_time": nil,
				"content": object{"content_type": "text", "parts": []string{text}}, "status": "finished_successfully", "end_turn": true, "recipient": "all",
			}}, id
		}
		conversation, _ := json.Marshal(object{"id": parent, "title": "A chat", "create_time": start, "mapping": mapping, "current_node": parent})
		export = append(append(export, conversation...), ',')
	}
	export[len(export)-1] = ']'
	if err := os.WriteFile(path, export, 0o600); err != nil {
		tb.Fatal(err)
	}
	return messages
}

// goParagraphs returns the documentation comments of Go's standard library, with the code that follows each.
func goParagraphs(tb testing.TB) (paragraphs []string) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		tb.Fatal(err)
	}
	source := os.DirFS(filepath.Join(strings.TrimSpace(string(root)), "src"))
	for _, pattern := range []string{"*/*.go", "*/*/*.go"} {
		names, _ := fs.Glob(source, pattern)
		for _, name := range names {
			content, _ := fs.ReadFile(source, name) // A folder may have such a name.
			for paragraph := range strings.SplitSeq(string(content), "\n\n") {
				if strings.HasPrefix(paragraph, "// ") && len(paragraph) > 80 && len(paragraph) < 1200 {
					paragraphs = append(paragraphs, strings.ReplaceAll(paragraph, "// ", ""))
				}
			}
		}
	}
	return paragraphs
}
