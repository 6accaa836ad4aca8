package markdown

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestGrowth(t *testing.T) {
	for _, test := range []struct{ before, added, want string }{
		{"See [[Plan]].\n\nMonday\n", "Shipped (at last).\n", "[] [] true"},
		{"- see [[Plan]]", "\n- 10:32 shipped `v2`", "[] [] true"},
		{"Monday\n", "See [[Plan]]. #done", "[{Plan false}] [done] true"},
		{"[plan](\n", "Plan.md)", "[{Plan.md true}] [] true"},
		{"```\n\na\n\nb\n", "[[Plan]]", "[] [] true"},
		{"[p]: Plan.md\n\na\n\nb\n", "See [p].", "[{Plan.md true}] [] true"},
		{"`see [[Plan]]\n", "now`", "[] [] false"},
		{"See [p].\n\n", "[p]: Plan.md", "[] [] false"},
		{"---\ntags: a\n\nb: c\n", "---\n", "[] [] false"},
	} {
		added, ok := Growth(test.before, test.before+test.added)
		if got := fmt.Sprint(added.Links, added.Tags, ok); got != test.want {
			t.Errorf("%q after %q: got %s, want %s", test.added, test.before, got, test.want)
		}
	}
}

func TestGrowthAgreesWithReadingAllAgain(t *testing.T) {
	parts := []string{
		"\n", "\n", "\n", "\n\n", "\n\n", "\r\n", "\r", " ", "  ", "    ", "\t", "word", "a.md", "\n- x", "\n* ", "-", "1. ", "> ", "`", "```", "\n```", "\n~~~", "(", ")", "]", "]]", "|", "|-|", ":", `"`,
		"<!--", "-->", "<div>", "<?", "?>", "===", "---", "*", "tags: a", "[[A]]", "[[B]]", "[[C]]", "[[", "[b](", "[c]", "[c]: ", " #tag", " #other", "[^1]", "[^1]: ", "---\n",
	}
	random, gained := rand.New(rand.NewPCG(1, 2)), 0
	text := func(most int) string {
		var out strings.Builder
		for range 1 + random.IntN(most) {
			out.WriteString(parts[random.IntN(len(parts))])
		}
		return out.String()
	}
	for range 40_000 {
		before := text(25) + "\n"
		after := before + text(6)
		added, ok := Growth(before, after)
		if !ok {
			continue
		}
		got, want := Parse(before), Parse(after)
		got.Links, got.Tags = withNew(got.Links, added.Links), withNew(got.Tags, added.Tags)
		if gained += min(len(added.Links), 1); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("%q and then %q read as %v, and together as %v", before, after[len(before):], got, want)
		}
	}
	if gained < 1000 {
		t.Errorf("only %d notes gained a link", gained)
	}
}

func withNew[T comparable](list, more []T) []T {
	return append(list, slices.DeleteFunc(more, func(item T) bool { return slices.Contains(list, item) })...)
}
