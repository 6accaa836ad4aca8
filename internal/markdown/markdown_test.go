package markdown_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"gyrus/internal/markdown"
	"gyrus/internal/text"
)

const sample = "---\ntags: [work, \"#db/postgres\"]\naliases:\n  - Invoicing\nowner: \"[[Ana]]\"\ncreated: {{date}}\n---\n" +
	"# Billing #Work\n\nSee [[Redis#Ports|the cache]], ![[chart.png|300]], [[#Own heading]] and [notes](sub/My%20note.md#top).\n" +
	"Not [a site](https://example.com/a.md), `[[code]]`, \\[[escaped]], issue #12, C#sharp or a.b/#anchor. #été #2024/q1\n\n" +
	"| a |\n|---|\n| [[Cell\\|shown]] |\n\n```\n[[fenced]] #fenced\n```\n"

func targets(note markdown.Note) (all []string) {
	for _, link := range note.Links {
		all = append(all, link.Target)
	}
	return all
}

func TestParse(t *testing.T) {
	for name, content := range map[string]string{
		"plain": sample, "CRLF": strings.ReplaceAll(sample, "\n", "\r\n"), "CR": strings.ReplaceAll(sample, "\n", "\r"), "BOM": "\ufeff" + sample,
	} {
		note := markdown.Parse(content)
		if !slices.Equal(targets(note), []string{"Ana", "Redis", "chart.png", "sub/My note.md", "Cell"}) ||
			!slices.Equal(note.Tags, []string{"work", "db/postgres", "été", "2024/q1"}) || !slices.Equal(note.Aliases, []string{"Invoicing"}) {
			t.Errorf("%s: got %+v", name, note)
		}
	}
}

func TestBrokenFrontMatterIsText(t *testing.T) {
	for _, front := range []string{"---\ntitle: a: b: [\n---\n", "---\nnever closed\n\n", "---\n- a list\n---\n", "---\n---\n", "---\ntags: \"\\0\"\naliases: \"a\\0\"\n---\n"} {
		if note := markdown.Parse(front + "[[Next]] #tag"); !slices.Equal(targets(note), []string{"Next"}) || len(note.Tags) != 1 || note.Aliases != nil {
			t.Errorf("%q: got %+v", front, note)
		}
	}
}

func TestCostlyMarkupIsText(t *testing.T) {
	for _, costly := range []string{strings.Repeat("[a](", 20_000), strings.Repeat("a* ", 20_000)} {
		if got := targets(markdown.Parse("[a](before) " + costly + "\n\n[b](after) [[still]]")); !slices.Equal(got, []string{"before", "still"}) {
			t.Errorf("%.8q gave %q", costly, got)
		}
	}
	wide := strings.Repeat("|a", 100) + "\n" + strings.Repeat("|-", 100) + strings.Repeat("\na", 100)
	if _, html := markdown.Render(strings.Repeat(">", 100)+"\n\n"+wide, text.Span{}, address); strings.Count(html, "<blockquote>") > 40 || strings.Contains(html, "<td>") {
		t.Errorf("got %.200s", html)
	}
}

func address(link markdown.Link, anchor string) markdown.Target {
	return markdown.Target{Href: strings.TrimSuffix("/to/"+link.Target+"#"+anchor, "#"), Exists: link.Target == "Redis"}
}

func TestRender(t *testing.T) {
	properties, html := markdown.Render(sample+"\n<script>alert(1)</script>\n\n<b>x</b> [a](javascript:alert(1)) ![far](https://example.com/a.png) [[<i>]]", text.Span{}, address)
	for _, want := range []string{
		`<a href="/to/Redis#h-ports">the cache</a>`, `<a href="/to/Cell" class="missing">shown</a>`, `<span class="tag">#été</span>`,
		"&lt;script&gt;", "&lt;b&gt;x", `<a href="">a</a>`, `<a href="https://example.com/a.png">far</a>`, ">&lt;i&gt;</a>",
	} {
		if !strings.Contains(html, want) {
			t.Errorf("%s is missing from\n%s", want, html)
		}
	}
	if owner := properties[2]; owner.Name != "owner" || !strings.Contains(owner.Values[0], `href="/to/Ana"`) {
		t.Errorf("the properties are %q", properties)
	}
}

func TestLinksWithinANoteFindTheirPlace(t *testing.T) {
	const note = "# Step 1: Set-up\n\n[[#Step 1 Set-up]] [a](#step-1-set-up-1) [[#^why]] [[a.pdf#page=23]] [[Redis#Ports#TLS]] x[^n] www.example.com/a_b\n\n" +
		"# Step 1: Set-up\n\nBecause. ^why\n\n[^n]: [[Ana]]\n"
	_, html := markdown.Render(note, text.Span{}, address)
	for _, want := range []string{
		`<h1 id="h-step1setup">`, `<h1 id="h-step1setup1">`, `href="#h-step1setup"`, `href="#h-step1setup1"`, `href="#b-why"`, `<span id="b-why"></span>Because.</p>`,
		`href="/to/a.pdf#page-23"`, `href="/to/Redis#h-tls"`, `href="#fn:1"`, `<li id="fn:1">`, `href="http://www.example.com/a_b"`,
	} {
		if !strings.Contains(html, want) {
			t.Errorf("%s is missing from\n%s", want, html)
		}
	}
	if got := targets(markdown.Parse(note)); !slices.Equal(got, []string{"a.pdf", "Redis", "Ana"}) {
		t.Errorf("its links are %q", got)
	}
}

func TestAPassageIsMarkedHoweverTheNoteIsSaved(t *testing.T) {
	const note = "---\ntitle: Leave\n---\nFirst.\nIt lasts **16** `weeks` in all. Last.\n"
	for _, content := range []string{note, "\ufeff" + strings.ReplaceAll(note, "\n", "\r\n")} {
		_, html := markdown.Render(content, text.Span{Start: strings.Index(content, "lasts"), End: strings.Index(content, " all")}, address)
		marked := regexp.MustCompile(`(?s)<mark id="passage">.*</mark>`).FindString(html)
		if tags := regexp.MustCompile(`<[^>]+>`); tags.ReplaceAllString(marked, "") != "lasts 16 weeks in" || tags.ReplaceAllString(html, "") != "First.\nIt lasts 16 weeks in all. Last.\n" {
			t.Errorf("%q gave %s", content, html)
		}
	}
}

func TestAFootnoteThatNothingRefersToIsShown(t *testing.T) {
	for _, note := range []string{"Text.\n\n[^lost]: See [[Ana]].\n", "Text.[^used]\n\n[^lost]: See [[Ana]].\n[^used]: Used.\n[^empty]:\n"} {
		_, html := markdown.Render(note, text.Span{}, address)
		if !strings.Contains(html, `<p>[^lost]: See <a href="/to/Ana"`) || strings.Contains(html, `<li id="fn:1">`) != strings.Contains(note, "used") {
			t.Errorf("%q gave %s", note, html)
		}
	}
}

func TestEmbedsShowPictures(t *testing.T) {
	_, html := markdown.Render(`![[a.png|300]] ![[a.png|A "plan"|20x10]] ![Map|40](a.png) [[a.png]] ![[Note]] ![](data:image/png;base64,AA==) ![](data:image/svg+xml;base64,AA==)`,
		text.Span{}, func(link markdown.Link, _ string) markdown.Target {
			return markdown.Target{Href: "/" + link.Target, Exists: true, Picture: link.Target == "a.png"}
		})
	for _, want := range []string{
		`<img src="/a.png" alt="a.png" loading="lazy" width="300">`, `alt="A &#34;plan&#34;" loading="lazy" width="20">`, `alt="Map" loading="lazy" width="40">`,
		`<a href="/a.png">a.png</a>`, `<a href="/Note">Note</a>`, `<img src="data:image/png;base64,AA=="`, "picture not shown",
	} {
		if !strings.Contains(html, want) {
			t.Errorf("%s is missing from\n%s", want, html)
		}
	}
}

func TestRetargetChangesOnlyLinks(t *testing.T) {
	const note = "---\nsee:\n\n    - \"[[WIKI]]\"\n---\n[[WIKI]] ![[WIKI#Top|old]] [[ WIKI |x]] [[Older]] `[[Old]]` [a](FILE#top \"Old\") [b](<FILE>) Old\n\n" +
		"| a |\n|---|\n| [[WIKI\\|b]] |\n\n```\n[[Old]] [a](Old.md)\n```\n\n[ref]: FILE\n\n[^1]: Old.md\n"
	targets := map[markdown.Link]string{{Target: "Old"}: "New (2)", {Target: "Old.md", Relative: true}: "../New (2).md"}
	for _, saved := range []string{note, "\ufeff" + strings.ReplaceAll(note, "\n", "\r\n")} {
		before, want := strings.NewReplacer("WIKI", "Old", "FILE", "Old.md"), strings.NewReplacer("WIKI", "New (2)", "FILE", "../New%20%282%29.md")
		if got := markdown.Retarget(before.Replace(saved), targets); got != want.Replace(saved) {
			t.Errorf("got %q", got)
		}
	}
}

var element = regexp.MustCompile(`<(\w+)`)

func FuzzNote(f *testing.F) {
	f.Add(sample)
	f.Add("1. a\n   - b\n\n[x]: y\n> <div>\n\nh\n===\n- [ ] c")
	harmless := strings.Fields("a p h1 h2 h3 h4 h5 h6 ul ol li em strong del code pre hr br blockquote table thead tbody tr th td span input mark small sup div img")
	f.Fuzz(func(t *testing.T, content string) {
		if !utf8.ValidString(content) {
			return
		}
		note := markdown.Parse(content)
		for _, name := range slices.Concat(targets(note), note.Tags, note.Aliases) {
			if name == "" || !utf8.ValidString(name) || strings.ContainsRune(name, 0) {
				t.Errorf("the name %q cannot be stored", name)
			}
		}
		_, html := markdown.Render(content, text.Span{Start: len(content) / 3, End: len(content) / 2}, address)
		for _, match := range element.FindAllStringSubmatch(html, -1) {
			if !slices.Contains(harmless, match[1]) {
				t.Errorf("<%s> got into %s", match[1], html)
			}
		}
		markdown.Outline(content)
	})
}

// BenchmarkParse includes texts that make a naive parser take quadratic time.
func BenchmarkParse(b *testing.B) {
	for _, unit := range []string{sample, "[", "[[a]] ", "[a](", "*a ", "> ", "- ", "`", "a ` ", "<a ", "#a ", "|a", "a* ", "[a]: b\n", "<!-- ", "~a_ ",
		"[INFO] **a** [b](c)\n", "[a]", "[[[a]", "`a\\|`|\n-|-\n", "[a](b \"\n", "\\`", "<?", "[a", "a]", "> a\n\n",
	} {
		content := strings.Repeat(unit, 256<<10/len(unit))
		b.Run(unit[:min(len(unit), 6)], func(b *testing.B) {
			b.SetBytes(int64(len(content)))
			for b.Loop() {
				markdown.Parse(content)
			}
		})
	}
}
