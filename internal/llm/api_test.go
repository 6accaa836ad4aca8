package llm

import (
	"net/url"
	"strings"
	"testing"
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
