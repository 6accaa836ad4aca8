package markdown

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

func TestOnlyGrew(t *testing.T) {
	for _, test := range []struct {
		before, added string
		want          bool
	}{
		{"See [[Plan]].\n\nMonday\n", "Shipped (at last).\n", true},
		{"- see [[Plan]]", "\n- 10:32 shipped `v2`", true},
		{"Monday\n", "See [[Plan]].", false},
		{"Monday\n", "#done", false},
		{"[plan](\n", "Plan.md)", false},
		{"`see [[Plan]]\n", "now`", false},
		{"---\ntags: a\n\nb: c\n", "---\n", false},
	} {
		if got := OnlyGrew(test.before, test.before+test.added); got != test.want {
			t.Errorf("%q after %q: got %v", test.added, test.before, got)
		}
	}
}

func TestANoteThatOnlyGrewReadsAlike(t *testing.T) {
	plain := []string{"\n", "\n", "\n\n", "\r\n", " ", "    ", "word", "a.md", "- x", "-", "1. ", "> ", "`", "```", "(", ")", "]", "]]", "|", ":", `"`, "<!--", "-->", "<div>", "===", "---", "*", "tags: a"}
	marked := append([]string{"[[A]]", "[[", "[b](", "[c]", "[c]: ", " #tag", "[^1]", "[^1]: ", "---\n"}, plain...)
	random, grew := rand.New(rand.NewPCG(1, 2)), 0
	text := func(parts []string, most int) string {
		var out strings.Builder
		for range 1 + random.IntN(most) {
			out.WriteString(parts[random.IntN(len(parts))])
		}
		return out.String()
	}
	for range 50_000 {
		before := text(marked, 12)
		if after := before + text(plain, 5); OnlyGrew(before, after) {
			if grew++; !reflect.DeepEqual(Parse(before), Parse(after)) {
				t.Fatalf("%q reads as %v, and %q as %v", before, Parse(before), after, Parse(after))
			}
		}
	}
	if grew < 1000 {
		t.Errorf("only %d notes were compared", grew)
	}
}
