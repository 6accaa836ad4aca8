package foreign

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gyrus/internal/markdown"
	"gyrus/internal/paths"
	"gyrus/internal/text"
	"gyrus/schemas"
)

// titleMax is the most characters that a memory's title may have.
const titleMax = 300

// The places where coding agents look for instructions. They are matched against absolute paths with forward slashes.
const (
	agentFolders = `\.(?:claude|cursor|gemini|github)`
	ruleFolders  = `(?:\.clinerules|\.claude/rules|\.cursor/rules|\.github/instructions)`
)

var (
	instructionFile = regexp.MustCompile(`(?i)/(?:(?:claude|claude\.local|agents|gemini|copilot-instructions)\.md|\.(?:cursor|cline|windsurf)rules|[^/]+\.mdc|` +
		ruleFolders + `/.+\.(?:md|txt))$`)
	ruleFolder  = regexp.MustCompile(`(?i)/` + ruleFolders + `(?:/|$)`)
	agentFolder = regexp.MustCompile(`(?i)/` + agentFolders + `$`)
	// inclusions matches text that only includes other files, as "@docs/style.md" does.
	inclusions = regexp.MustCompile(`^(?:@\S+\.\w+\s*)+$`)
)

// IsInstructions reports whether agents look for instructions in a file.
func IsInstructions(file string) bool { return instructionFile.MatchString(filepath.ToSlash(file)) }

// IsRuleFolder reports whether a path is in a folder of nothing but instructions.
func IsRuleFolder(folder string) bool { return ruleFolder.MatchString(filepath.ToSlash(folder)) }

// LeadsToInstructions reports whether a hidden folder is one in which agents look for them.
func LeadsToInstructions(folder string) bool {
	return IsRuleFolder(folder) || agentFolder.MatchString(filepath.ToSlash(folder))
}

// ScopeOf names the folder that a file of instructions is for, such as "shop/packages/api":
// from the name of its repository down, or outside one from the name of the imported folder, root.
func ScopeOf(file, root string) string {
	folder := filepath.Dir(file)
	for _, pattern := range []*regexp.Regexp{ruleFolder, agentFolder} {
		if at := pattern.FindStringIndex(filepath.ToSlash(folder)); at != nil {
			folder = folder[:max(at[0], 1)]
		}
	}
	top := root
	if len(folder) < len(top) {
		top = folder
	}
	for above := folder; above != filepath.Dir(above); above = filepath.Dir(above) {
		if _, err := os.Lstat(filepath.Join(above, ".git")); err == nil {
			top = above
			break
		}
	}
	scope, _ := filepath.Rel(filepath.Dir(top), folder)
	return strings.ToValidUTF8(strings.TrimPrefix(filepath.ToSlash(scope), "."), "\uFFFD")
}

// Instructions makes a Routine of each numbered list and of each block of code, with the words that introduce it,
// and a Fact of each other paragraph, bullet and table. The scope and the headings become titles.
// It also returns the parts of the text that are in no line, each with the reason.
func Instructions(content, name, scope string) (lines []Line, leftOut []schemas.Remark) {
	rule, content := splitRule(content)
	for _, setting := range rule.others {
		leftOut = append(leftOut, schemas.Remark{Path: setting, Reason: "it is a setting in the front matter"})
	}
	blocks := slices.DeleteFunc(markdown.Outline(content), func(block markdown.Block) bool {
		if block.Kind == markdown.Comment {
			leftOut = append(leftOut, schemas.Remark{Path: block.Source, Reason: "it is a comment"})
		}
		return block.Kind == markdown.Comment
	})
	if rule.description != "" {
		blocks = slices.Insert(blocks, 0, markdown.Block{Source: rule.description})
	}
	for _, part := range partsOf(blocks) {
		if inclusions.MatchString(part.body) {
			leftOut = append(leftOut, schemas.Remark{Path: part.body, Reason: "it only names another file; import that with --instructions"})
			continue
		}
		// A heading that only names the file or its folder says nothing more.
		headings := slices.DeleteFunc(slices.Clone(part.headings), func(heading string) bool {
			return strings.EqualFold(heading, name) || paths.Fold(heading) == paths.Fold(path.Base(scope))
		})
		if len(headings) == 0 || part.kind == schemas.Routine {
			headings = append(headings, part.label())
		}
		title := strings.Join(slices.DeleteFunc(slices.Concat([]string{scope, rule.paths}, headings), func(s string) bool { return s == "" }), ": ")
		lines = append(lines, Line{
			Learning: schemas.Learning{Kind: string(part.kind), Title: text.Shorten(title, titleMax), Body: part.body, Tags: []string{text.Shorten(name, QuoteMax)}},
			Digest:   Hash(append([]string{rule.paths, part.body}, part.headings...)...),
		})
	}
	return lines, leftOut
}

// part is some blocks of Markdown that belong together.
type part struct {
	kind     schemas.Kind
	headings []string
	// intro is the paragraph that introduces the rest, if any. The body starts with it.
	intro, body string
}

// label tells a part from the others under its headings.
func (p part) label() string {
	if intro := strings.Trim(p.intro, "*_: \n"); intro != "" {
		return text.Shorten(intro, QuoteMax)
	}
	return text.Shorten(fences.ReplaceAllString(p.body, ""), QuoteMax)
}

var fences = regexp.MustCompile("(?m)^ *(?:```|~~~).*$")

func partsOf(blocks []markdown.Block) (parts []part) {
	for i := 0; i < len(blocks); i++ {
		block, intro := blocks[i], ""
		followedBy := func(kinds ...markdown.BlockKind) bool {
			return i+1 < len(blocks) && slices.Equal(blocks[i+1].Headings, block.Headings) && slices.Contains(kinds, blocks[i+1].Kind)
		}
		introduces := strings.HasSuffix(strings.TrimRight(block.Source, "*_"), ":") || boldLine.MatchString(block.Source)
		if block.Kind == markdown.Text && (followedBy(markdown.Steps, markdown.Code) || introduces && followedBy(markdown.Bullets, markdown.Table)) {
			i++
			block, intro = blocks[i], block.Source+"\n"
		}
		add := func(kind schemas.Kind, body string) {
			parts = append(parts, part{kind, block.Headings, intro, intro + body})
		}
		switch {
		case block.Kind == markdown.Steps || block.Kind == markdown.Code:
			// Steps are often broken up by the commands that they run.
			sources := []string{block.Source}
			for followedBy(markdown.Code) || followedBy(markdown.Steps) && !strings.HasPrefix(blocks[i+1].Source, "1.") {
				i++
				sources = append(sources, blocks[i].Source)
			}
			add(schemas.Routine, strings.Join(sources, "\n"))
		case block.Kind == markdown.Bullets && intro == "":
			for _, item := range block.Items {
				add(schemas.Fact, item)
			}
		default:
			add(schemas.Fact, block.Source)
		}
	}
	return parts
}

// boldLine matches a line that is all bold, which people use as a heading.
var boldLine = regexp.MustCompile(`^\*\*[^*\n]+\*\*$`)

// rule is the front matter of a file of rules.
type rule struct {
	// paths are the patterns of the files that it applies to, and others its lines of unknown meaning.
	description, paths string
	others             []string
}

var (
	ruleFrontMatter = regexp.MustCompile(`(?s)\A\s*---[ \t]*\n(\w[\w-]*:.*?)\n---[ \t]*(?:\n|\z)`)
	ruleSetting     = regexp.MustCompile(`(?m)^(\w[\w-]*):(.*(?:\n[ \t-].*)*)|^.*\S.*$`)
	listMarks       = regexp.MustCompile(`\s*\n\s*-\s*`)
)

// splitRule returns a text's front matter and the rest. Cursor's is often not YAML ("globs: *.tsx"), so it is read by lines.
func splitRule(content string) (r rule, rest string) {
	content = text.PlainLineEnds(strings.TrimPrefix(content, "\ufeff"))
	block := ruleFrontMatter.FindStringSubmatch(content)
	if block == nil {
		return r, content
	}
	for _, setting := range ruleSetting.FindAllStringSubmatch(block[1], -1) {
		switch value := strings.TrimSpace(setting[2]); setting[1] {
		case "description":
			r.description = text.OneLine(strings.Trim(value, `"'>|-`))
		case "globs", "paths", "applyTo":
			r.paths = strings.Trim(strings.NewReplacer(`"`, "", `'`, "").Replace(listMarks.ReplaceAllString(value, ", ")), "[]- ")
		case "alwaysApply": // It tells the editor when to send the rule, and holds no text.
		default:
			r.others = append(r.others, setting[0])
		}
	}
	return r, content[len(block[0]):]
}
