// Package history reads labelled histories: the notes of one project or person,
// in the order of writing. README.md describes the format.
package history

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"gyrus/schemas"
)

// History is one project's or person's notes, and what is asked after the last one.
type History struct {
	Name      string
	Notes     []Note
	Questions []Question
	// Prompts are what a user types to an agent. One with no Tags needs no memory.
	Prompts []Question
}

// Note is one write, without its marks.
type Note struct {
	Kind        schemas.Kind
	Title, Body string
	// Date is zero if the history gives none.
	Date  time.Time
	Marks []Mark
}

// Mark labels the claim in which it stood.
type Mark struct {
	// Sign is one of Names, Replaces, Repeats and Unsure.
	Sign byte
	Tag  string
	// At is the byte of the body before which it stood, or WholeNote.
	At int
}

// The signs of marks.
const (
	Names    = '@'
	Replaces = '!'
	Repeats  = '='
	Unsure   = '?'
)

// WholeNote is the place of a mark on a title line.
const WholeNote = -1

// Question is answered by any of the claims that Tags name, or with NeedsAll by all of them.
type Question struct {
	Text     string
	Tags     []string
	NeedsAll bool
}

// Read returns the histories in the files that match a pattern.
func Read(pattern string) ([]History, error) {
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		return nil, fmt.Errorf("no file matches %s", pattern)
	}
	var histories []History
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		for _, text := range strings.Split("\n"+string(data), "\n=== ")[1:] {
			h, err := parse(text)
			if err != nil {
				return nil, fmt.Errorf("reading %s: %w", path, err)
			}
			histories = append(histories, h)
		}
	}
	return histories, nil
}

var (
	marks    = regexp.MustCompile(` ?\{((?: *[@!=?][\w.-]+)+) *\}`)
	question = regexp.MustCompile(`^(\?\?all|\?\?|>>) (.*?) *\{([^{}]*)\} *$`)
	escapes  = strings.NewReplacer(`\n`, "\n", `\t`, "\t")
)

func parse(text string) (h History, err error) {
	h.Name, text, _ = strings.Cut(text, "\n")
	var date time.Time
	for line := range strings.SplitSeq(text, "\n") {
		if day, ok := strings.CutPrefix(line, "@@@ "); ok {
			if date, err = time.Parse(time.DateOnly, strings.TrimSpace(day)); err != nil {
				return h, err
			}
		} else if title, ok := strings.CutPrefix(line, "@@ "); ok {
			h.Notes = append(h.Notes, newNote(title, date))
		} else if parts := question.FindStringSubmatch(line); parts != nil {
			q := Question{Text: escapes.Replace(parts[2]), Tags: strings.Fields(parts[3]), NeedsAll: parts[1] == "??all"}
			if parts[1] == ">>" {
				h.Prompts = append(h.Prompts, q)
			} else {
				h.Questions = append(h.Questions, q)
			}
		} else if len(h.Notes) > 0 {
			note := &h.Notes[len(h.Notes)-1]
			note.Body += note.takeMarks(line, len(note.Body)) + "\n"
		}
	}
	for i := range h.Notes {
		h.Notes[i].Body = strings.TrimRight(h.Notes[i].Body, " \n")
	}
	return h, nil
}

func newNote(line string, date time.Time) Note {
	note := Note{Kind: schemas.Fact, Date: date}
	if title, ok := strings.CutPrefix(line, "routine: "); ok {
		note.Kind, line = schemas.Routine, title
	} else if title, ok := strings.CutPrefix(line, "moment: "); ok {
		note.Kind, line = schemas.Moment, title
	}
	note.Title = strings.TrimSpace(note.takeMarks(line, 0))
	for i := range note.Marks {
		note.Marks[i].At = WholeNote
	}
	return note
}

// takeMarks records the marks of a line that starts at a byte of the body, and returns the line without them.
func (n *Note) takeMarks(line string, start int) (rest string) {
	for {
		at := marks.FindStringSubmatchIndex(line)
		if at == nil {
			return rest + line
		}
		rest += line[:at[0]]
		for _, mark := range strings.Fields(line[at[2]:at[3]]) {
			n.Marks = append(n.Marks, Mark{Sign: mark[0], Tag: mark[1:], At: start + len(rest)})
		}
		line = line[at[1]:]
	}
}

// MarksOf returns the marks of one of the note's claims: those of the whole
// note, and those that stood after its start and before the next claim's.
func (n Note) MarksOf(claim schemas.Claim, all []schemas.Claim) []Mark {
	end := len(n.Body) + 1
	for _, other := range all {
		if other.Start > claim.Start {
			end = min(end, other.Start)
		}
	}
	first := slices.MinFunc(all, func(a, b schemas.Claim) int { return cmp.Compare(a.Start, b.Start) }).Start == claim.Start
	return slices.DeleteFunc(slices.Clone(n.Marks), func(m Mark) bool {
		return m.At != WholeNote && (m.At <= claim.Start && !first || m.At > end)
	})
}

// Relation returns how a claim stands to an earlier one, by their marks:
// Replaces, Repeats, Unsure, or 0 if both are simply true.
func Relation(earlier, later []Mark) (sign byte) {
	for _, mark := range later {
		for _, old := range earlier {
			switch {
			case old.Tag != mark.Tag:
			case mark.Sign == Replaces && (old.Sign == Names || old.Sign == Repeats):
				return Replaces
			case mark.Sign == Repeats && old.Sign == Names:
				sign = Repeats
			default:
				sign = cmp.Or(sign, Unsure)
			}
		}
	}
	return sign
}
