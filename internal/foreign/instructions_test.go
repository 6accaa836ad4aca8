package foreign

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"gyrus/internal/markdown"
)

func TestInstructions(t *testing.T) {
	for _, test := range []struct {
		name, text string
		want       []string
	}{
		{"each line has its headings", "# CLAUDE.md\n## Site\n### Tests\n- Use jest.\n## API\n### Tests\n- Use pytest.\n",
			[]string{"shop: Site: Tests | Use jest.", "shop: API: Tests | Use pytest."}},
		{"a heading can be the rule", "# Rules\n## Never push to main\n## Style\nUse tabs.\n",
			[]string{"shop: Rules | Never push to main", "shop: Rules: Style | Use tabs."}},
		{"a lead-in stays with its list", "# Shop\n**Never**\n- push to main\n- skip tests\n",
			[]string{"shop: Never | **Never**\n- push to main\n- skip tests"}},
		{"commands under one heading have titles of their own", "## Run\n```sh\nmake\n```\nOr else:\n```sh\ngo build\n```\n",
			[]string{"shop: Run: make | ```sh\nmake\n```", "shop: Run: Or else | Or else:\n```sh\ngo build\n```"}},
		{"text after a comment is kept", "<!-- old -->\n\n<!-- new --> Use tabs.\n",
			[]string{"shop: <!-- new --> Use tabs. | <!-- new --> Use tabs.", "left out: <!-- old -->"}},
		{"Cursor's front matter", "---\r\ndescription: How to write components\r\nglobs: *.tsx,*.jsx\r\nalwaysApply: false\r\nowner: ana\r\n---\r\n## Props\r\n- Type them.\r\n",
			[]string{"shop: *.tsx,*.jsx: How to write components | How to write components", "shop: *.tsx,*.jsx: Props | Type them.", "left out: owner: ana"}},
		{"a list of paths", "---\npaths:\n  - \"src/**\"\n  - \"lib/**\"\n---\n## Props\n- Type them.\n", []string{"shop: src/**, lib/**: Props | Type them."}},
	} {
		var got []string
		lines, leftOut := Instructions(test.text, "CLAUDE.md", "shop")
		for _, line := range lines {
			got = append(got, line.Title+" | "+line.Body)
		}
		for _, part := range leftOut {
			got = append(got, "left out: "+part.Path)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s:\n got %q\nwant %q", test.name, got, test.want)
		}
	}
}

// FuzzInstructions checks that every block of a file of instructions ends up in a line that is still text, or is reported.
func FuzzInstructions(f *testing.F) {
	f.Add("# Project\n\n## Build\n\nRun these:\n\n1. One\n\n```sh\nmake\n```\n\n2. Two\n\n## Style\n\n- Tabs\n- No globals\n\n**Ports:**\n\n| a | b |\n|---|---|\n| 1 | 2 |\n")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		lines, leftOut := Instructions(text, "AGENTS.md", "shop")
		all := fmt.Sprint(leftOut)
		for _, line := range lines {
			if all += line.Body; !utf8.ValidString(line.Title + line.Body) {
				t.Errorf("%q or %q is cut inside a character", line.Title, line.Body)
			}
		}
		_, rest := splitRule(text)
		for _, block := range markdown.Outline(rest) {
			if block.Kind != markdown.Bullets && !strings.Contains(all, block.Source) {
				t.Errorf("%q is lost", block.Source)
			}
		}
	})
}
