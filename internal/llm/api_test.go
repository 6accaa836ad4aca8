package llm

import (
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestTheURLChoosesTheAPI(t *testing.T) {
	for given, want := range map[string]string{
		"https://api.openai.com/v1":                  "https://api.openai.com/v1/responses",
		"https://eu.api.openai.com/v1/":              "https://eu.api.openai.com/v1/responses",
		"https://api.openai.com/v1/chat/completions": "https://api.openai.com/v1/chat/completions",
		"https://llm.example.com/v1/responses":       "https://llm.example.com/v1/responses",
		"https://llm.example.com/v1?api-version=1":   "https://llm.example.com/v1/chat/completions?api-version=1",
		"http://localhost:11434":                     "http://localhost:11434/chat/completions",
	} {
		address, _ := url.Parse(given)
		if got, _ := chooseRoutes(address); got.url != want || !strings.Contains(got.url, got.path) {
			t.Errorf("%s: got %s, for %s", given, got.url, got.path)
		}
	}
}

func TestCommentaryIsNoPartOfAnAnswer(t *testing.T) {
	const commentary = `{"type": "message", "phase": "commentary", "content": [{"type": "output_text", "text": "I will look."}]}`
	const answer = `{"type": "message", "phase": "final_answer", "content": [{"type": "output_text", "text": "8080"}]}`
	for output, want := range map[string]string{commentary + "," + answer: "8080", commentary: "I will look."} {
		reply, err := readResponses(gjson.Parse(`{"output": [` + output + `]}`))
		if reply.Content != want || reply.Original != "["+output+"]" || err != nil {
			t.Errorf("got %+v, %v", reply, err)
		}
	}
}
