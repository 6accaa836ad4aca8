package text_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gyrus/internal/text"
)

func joined(source string, spans []text.Span) string {
	var parts []string
	for _, span := range spans {
		parts = append(parts, span.Of(source))
	}
	return strings.Join(parts, "|")
}

func TestWords(t *testing.T) {
	for source, want := range map[string]string{
		"Don't use eu-west-1, or C++.":               "Don't|use|eu-west-1|or|C++",
		"Run `rm --force /etc/hosts` at -5 (#12)...": "Run|rm|--force|/etc/hosts|at|-5|12",
		"It was 1,200.50, see https://a.io/b.":       "It|was|1,200.50|see|https://a.io/b",
		"Wait...what? Zoë部署前v2":                      "Wait|what|Zoë|部署前|v2",
	} {
		if got := joined(source, text.Words(source)); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestSentences(t *testing.T) {
	for source, want := range map[string]string{
		"Dr. Rao uses v1.2, e.g. on Mondays. Ana doesn't.": "Dr. Rao uses v1.2, e.g. on Mondays.|Ana doesn't.",
		"Run `make. all` (it is slow. Very). Then wait!":   "Run `make. all` (it is slow. Very).|Then wait!",
		" Run docker build . -t x\nfirst. ":                "Run docker build . -t x\nfirst.",
		"部署前必须备份。周五不部署。":                                   "部署前必须备份。|周五不部署。",
	} {
		if got := joined(source, text.Sentences(source)); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestFormsOfAWordShareAStem(t *testing.T) {
	for form, base := range map[string]string{"added": "add", "adding": "add", "bought": "buys", "children": "child", "deploying": "deploy"} {
		if text.Stem(form) != text.Stem(base) {
			t.Errorf("%q gives %q, and %q gives %q", form, text.Stem(form), base, text.Stem(base))
		}
	}
}

func TestSpansAreInOrderAndSentencesLoseNothing(t *testing.T) {
	pieces := rapid.SampledFrom([]string{" ", "\n", ". ", "Dr", "-", "/", "1", ",", "`", "(", ")", "+", "备", "。", "\xff", "’"})
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOf(rapid.OneOf(pieces, pieces, rapid.String())).Draw(t, "pieces"), "")
		for _, spans := range [][]text.Span{text.Words(source), text.Sentences(source)} {
			end := 0
			for _, span := range spans {
				if span.Start < end || span.End <= span.Start || span.End > len(source) {
					t.Fatalf("%+v after byte %d", span, end)
				}
				end = span.End
			}
		}
		end := 0
		for _, span := range append(text.Sentences(source), text.Span{Start: len(source)}) {
			if gap := source[end:span.Start]; strings.TrimSpace(gap) != "" {
				t.Fatalf("%q is in no sentence", gap)
			}
			end = span.End
		}
	})
}

func TestRepeatsStart(t *testing.T) {
	const body = "Billing runs\n  in Dublin. It is written in Go."
	for title, want := range map[string]bool{
		"": true, "Billing": true, "Billing runs in Dub…": true, "Billing  runs in Dublin.": true,
		"billing": false, "Bill ing": false, "Billing runs in Cork": false, body + " Truly.": false,
	} {
		if got := text.RepeatsStart(title, body); got != want {
			t.Errorf("got %v for %q", got, title)
		}
	}
}
