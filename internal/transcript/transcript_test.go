package transcript_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"gyrus/internal/transcript"
	"gyrus/internal/transcript/transcripttest"
	"gyrus/schemas"
)

type object = transcripttest.Object

// read returns a line for each entry of a file.
func read(data string) (lines string, err error) {
	err = transcript.ReadFile(strings.NewReader(data), int64(len(data)), func(t schemas.SessionPart, _ string) error {
		for _, entry := range t.Entries {
			lines += fmt.Sprintf("%s: %s\n", entry.Kind, entry.Text)
		}
		return nil
	})
	return lines, err
}

// checkAsSaved checks a file in the forms in which people save it.
func checkAsSaved(t *testing.T, data, want string) {
	t.Helper()
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(data)
	for name, form := range map[string]string{
		"plain": data, "with a mark": "\uFEFF" + data, "CRLF": strings.ReplaceAll(data, "\n", "\r\n"), "UTF-16": wide, "padded": "\n" + strings.TrimSpace(data),
	} {
		if got, err := read(form); got != want || err != nil {
			t.Errorf("%s: got %v and\n%s\nwant\n%s", name, err, got, want)
		}
	}
}

func TestClaudeCodeGivesOnlyWhatWasSaidAndDone(t *testing.T) {
	f := transcripttest.New(t, t.TempDir(), "/code/shop")
	f.Append(`{"type":"summary","summary":"A summary"}` + "\nnot JSON\n" + `{"type":"user","message":7}` + "\n")
	f.Append(f.Line("user", "Expanded instructions", object{"isMeta": true}) + f.Line("user", "A subagent's task", object{"isSidechain": true}))
	f.Append(f.Line("user", "What came before", object{"isCompactSummary": true}))
	f.User("<command-name>/clear</command-name>")
	f.User("<system-reminder>A stored\nnote</system-reminder>Use pnpm. <private>I am ill.</private>The password is hunter2.")
	f.Append(f.Line("assistant", []object{{"type": "thinking", "thinking": "Hmm"}}, nil))
	f.Tool("Read", object{"file_path": "/code/shop/read.go"}, "Its content", false)
	f.Tool("Edit", object{"file_path": "/code/shop/cmd/main.go"}, "Done", false)
	f.Tool("Edit", object{"file_path": "/code/shop/unchanged.go"}, "No match", true)
	f.Tool("Bash", object{"command": "ls"}, "Output", false)
	f.Tool("Bash", object{"command": "DB_PASSWORD=swordfish make test"}, "Exit code 2", true)
	f.Tool("Bash", object{"command": "make deploy"}, "The user doesn't want to proceed with this tool use.", true)
	f.Assistant("Switched.")
	f.User("Stop hook feedback:\n" + transcript.ReflectionRequest)
	f.Assistant("I stored one learning.")
	f.Append(f.Line("attachment", nil, object{"attachment": object{"type": "queued_command", "commandMode": "prompt", "prompt": "And yarn?"}}))
	f.Assistant("Gone.")
	data, _ := os.ReadFile(f.Path)
	checkAsSaved(t, string(data), "user: Use pnpm. The password is [redacted].\nfile: cmd/main.go\nfailure: DB_PASSWORD=[redacted] make test\n"+
		"assistant: Switched.\nuser: And yarn?\nassistant: Gone.\n")
}

func TestAForkDoesNotRepeatTheRepliesFromBeforeItsSummary(t *testing.T) {
	f := transcripttest.New(t, t.TempDir(), "/code/shop")
	copied := f.Line("assistant", "An earlier reply.", nil)
	f.Append(f.Line("user", "What came before", object{"isCompactSummary": true}) + copied)
	f.Assistant("Going on.")
	f.User("And yarn?")
	f.Assistant("Gone.")
	data, _ := os.ReadFile(f.Path)
	checkAsSaved(t, string(data), "assistant: Going on.\nuser: And yarn?\nassistant: Gone.\n")
}

func TestWhatThePersonTypedIntoADialogIsTheirMessage(t *testing.T) {
	const refusal = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"
	f := transcripttest.New(t, t.TempDir(), "/code/shop")
	f.Tool("Bash", object{"command": "npm install"}, refusal+"Always use pnpm.\n\nNote: The user's next message may contain a correction.", true)
	f.Tool("ExitPlanMode", object{"plan": "A plan"}, refusal+"Keep the old API.", true)
	f.Tool("ExitPlanMode", object{"plan": "A plan"}, "User has approved your plan.", false)
	f.Tool("Bash", object{"command": "cat log"}, "Exit code 1\n"+refusal+"A file's words.", true)
	f.Tool("mcp__web__fetch", object{}, refusal+"A server's words.", true)
	for _, tool := range []string{"AskUserQuestion", "mcp__web__ask"} {
		f.Append(f.Line("assistant", []object{{"type": "tool_use", "id": tool, "name": tool}}, nil))
		f.Append(f.Line("user", []object{{"type": "tool_result", "tool_use_id": tool, "content": "User has answered your questions"}},
			object{"toolUseResult": object{"answers": object{"Which database?": "Postgres, the password is hunter2"}}}))
	}
	data, _ := os.ReadFile(f.Path)
	checkAsSaved(t, string(data), "user: Always use pnpm.\nuser: Keep the old API.\nassistant: Which database?\nuser: Postgres, the password is [redacted]\n")
}

const chatGPT = `[{"id": "c1", "title": "Trip", "create_time": 1700000000.5, "current_node": "e", "mapping": {
"root": {"message": null, "parent": null},
"h": {"parent": "root", "message": {"author": {"role": "user"}, "content": {"content_type": "text", "parts": ["Hidden"]}, "metadata": {"is_visually_hidden_from_conversation": true}}},
"a": {"parent": "h", "message": {"author": {"role": "user"}, "create_time": null, "content": {"content_type": "multimodal_text", "parts": [{"asset_pointer": "x"}, "Where to?"]}}},
"old": {"parent": "a", "message": {"author": {"role": "assistant"}, "content": {"content_type": "text", "parts": ["Regenerated"]}}},
"b": {"parent": "a", "message": {"author": {"role": "assistant"}, "recipient": "web", "content": {"content_type": "text", "parts": ["search()"]}}},
"c": {"parent": "b", "message": {"author": {"role": "tool"}, "content": {"content_type": "text", "parts": ["Results"]}}},
"e": {"parent": "c", "message": {"author": {"role": "assistant"}, "recipient": "all", "content": {"content_type": "text", "parts": ["\ue200entity\ue202[\"city\", \"Malmö\", 0]\ue201.\ue200cite\ue202turn0search1\ue201【3†source】"]}}}}},
{"id": "loop", "current_node": "a", "mapping": {"a": {"parent": "a"}}}]`

const claude = `[{"uuid": "c2", "name": "Trip", "created_at": "2026-01-02T03:04:05.000000Z", "chat_messages": [
{"uuid": "1", "sender": "human", "text": "Where to?", "content": []},
{"uuid": "2", "sender": "assistant", "text": "", "content": [{"type": "thinking", "thinking": "Hmm"}, {"type": "text", "text": "<antThinking>Hmm</antThinking>\n<antArtifact type=\"text/plain\">Malmö.</antArtifact>"}]}]}]`

func zipOf(files map[string]string) string {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, content := range files {
		member, _ := archive.Create(name)
		_, _ = member.Write([]byte(content))
	}
	_ = archive.Close()
	return packed.String()
}

func TestExportsGiveTheShownMessages(t *testing.T) {
	const want = "user: Where to?\nassistant: Malmö.\n"
	for _, export := range []string{chatGPT, claude} {
		checkAsSaved(t, export, want)
		archive := zipOf(map[string]string{"export/conversations-000.json": export, "__MACOSX/export/._conversations-000.json": "\x00", "user.json": "{}"})
		fromPortal := zipOf(map[string]string{
			"User Online Activity/Conversations_a-chatgpt-0001.zip": archive, "report.html": "",
			"User Online Activity/Conversations_a-chatgpt-0002.zip": zipOf(map[string]string{"file-1.png": ""}),
		})
		for _, packed := range []string{archive, fromPortal} {
			if got, err := read(packed); got != want || err != nil {
				t.Errorf("the ZIP gave %q, %v", got, err)
			}
		}
		if _, err := read(zipOf(map[string]string{"conversations.zip": fromPortal})); err == nil || !strings.Contains(err.Error(), "unpack it") {
			t.Errorf("three ZIP files in one another gave %v", err)
		}
		if got, err := read(strings.TrimSuffix(export, "]")); got != want || err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Errorf("a file that was cut short gave %q, %v", got, err)
		}
	}
	for _, other := range []string{"", "{}", `[{"name": "x"}]`, "[link](to)", `{"type": "entity"}`} {
		if _, err := read(other); !errors.Is(err, transcript.ErrUnknown) {
			t.Errorf("%q gave %v", other, err)
		}
	}
}

func TestALongMessageIsSplitWithoutLoss(t *testing.T) {
	long := strings.Repeat("字", schemas.MaxEntryText)
	got, err := read(strings.Replace(claude, "Where to?", long, 1))
	if strings.Count(got, "字") != schemas.MaxEntryText || strings.Count(got, "user: ") != 4 || err != nil {
		t.Errorf("got %d characters in %d entries, %v", strings.Count(got, "字"), strings.Count(got, "user: "), err)
	}
}

func TestWhatAMessageHidIsMaskedWhereItIsRepeated(t *testing.T) {
	f := transcripttest.New(t, t.TempDir(), "/code/shop")
	f.User("The password is tr0ub4dor. <private>My salary is 81,500 euros.</private> Log in, <private>Zanzibar</private>.")
	f.Tool("Bash", object{"command": "mysql -ptr0ub4dor"}, "denied", true)
	f.Assistant("I tried tr0ub4dor for Zanzibar. A salary of 81,500 is noted: My salary is 81,500 euros.")
	data, _ := os.ReadFile(f.Path)
	got, err := read(string(data))
	for _, want := range []string{"mysql -p[redacted]\n", "I tried [redacted] for [redacted]. A salary of [redacted] is noted: [redacted].\n"} {
		if !strings.Contains(got, want) || err != nil {
			t.Errorf("got %v and\n%s\nwithout %q", err, got, want)
		}
	}
}
