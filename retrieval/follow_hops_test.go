package retrieval

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gyrus/internal/text"
)

func TestHopsOf(t *testing.T) {
	for question, want := range map[string]string{
		"The person who owns Billing works for which company?": "the person who owns|works for which company",
		"Who owns Billing?":                                                  "who owns",
		"Who is the owner of Billing?":                                       "the owner of",
		"Where does the owner of the Billing live?":                          "the owner of|where does live",
		"Where does Billing's owner's manager work?":                         "the owner of|the manager of|where does work",
		"Who manages the person who owns the service Billing relies on?":     "the service relies on|the person who owns|who manages",
		"Where is the firm that the owner of Billing works for based?":       "the owner of|the firm that works for|where is based",
		"Where does the lead of the team owning Billing live?":               "the team owning|the lead of|where does live",
		"Billing depends on a service. Who owns it, and where do they live?": "depends on a service|who owns it|where do they live",
		"Who does Billing's tech lead's line manager report to?":             "the tech lead of|the line manager of|who does report to",
		"Where is Billing's parent company based?":                           "the parent company of|where is based",
		"Who manages Billing's tech lead?":                                   "the tech lead of|who manages",
		"Billing":                                                            "",
	} {
		at := strings.Index(question, "Billing")
		var got []string
		for _, h := range hopsOf(question, text.Span{Start: at, End: at + len("Billing")}) {
			got = append(got, h.String())
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q: got %q, want %q", question, got, want)
		}
	}
}

func TestHopsKeepEveryWordThatMatters(t *testing.T) {
	words := rapid.SliceOf(rapid.SampledFrom([]string{"the", "who", "of", "its", "owner", "needs", "where", "that", "boss's"}))
	rapid.Check(t, func(t *rapid.T) {
		before, after := strings.Join(words.Draw(t, "before"), " ")+" ", rapid.SampledFrom([]string{" ", "'s "}).Draw(t, "gap")+strings.Join(words.Draw(t, "after"), " ")
		var all string
		for _, h := range hopsOf(before+"X"+after, text.Span{Start: len(before), End: len(before) + 1}) {
			all += h.String() + " "
		}
		for _, word := range []string{"owner", "needs", "boss"} {
			if strings.Count(all, word) != strings.Count(before+after, word) {
				t.Fatalf("%q became %q", before+"X"+after, all)
			}
		}
	})
}
