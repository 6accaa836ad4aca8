package doctext

// Word does not store the number of a list item or heading. It stores a pattern
// for each level of a list, and counts the paragraphs when it shows them.

import (
	"cmp"
	"encoding/xml"
	"io"
	"strconv"
	"strings"
)

const (
	// numberingMax is how many bytes of list definitions are read, and patternMax the size of the longest pattern.
	numberingMax, patternMax = 8 << 20, 100
	listLevels               = 9
	bullet                   = "-"
)

// value is an element that only has the attribute val.
type value[T any] struct {
	Val T `xml:"val,attr"`
}

// listLevel says how the paragraphs at one depth of a list are numbered.
type listLevel struct {
	Depth  uint          `xml:"ilvl,attr"`
	Start  value[int]    `xml:"start"`
	Format value[string] `xml:"numFmt"`
	// Pattern is such as "%1.%2)", where %1 is the count at the first depth.
	Pattern value[string] `xml:"lvlText"`
}

// numberingPart is word/numbering.xml. A list takes its levels from a template, and may override some.
type numberingPart struct {
	Templates []struct {
		ID string `xml:"abstractNumId,attr"`
		// A template may only name the style that another defines.
		DefinesStyle value[string] `xml:"styleLink"`
		UsesStyle    value[string] `xml:"numStyleLink"`
		Levels       []listLevel   `xml:"lvl"`
	} `xml:"abstractNum"`
	Lists []struct {
		ID        string        `xml:"numId,attr"`
		Template  value[string] `xml:"abstractNumId"`
		Overrides []struct {
			Depth uint        `xml:"ilvl,attr"`
			Start *value[int] `xml:"startOverride"`
			Level *listLevel  `xml:"lvl"`
		} `xml:"lvlOverride"`
	} `xml:"num"`
}

// list numbers the paragraphs that name it.
type list struct {
	levels [listLevels]listLevel
	// restarts is set for each depth at which the list's first paragraph begins anew.
	restarts [listLevels]bool
	// counts is shared by the lists of one template, which continue each other.
	counts *[listLevels]count
}

type count struct {
	number int
	begun  bool
}

// readLists returns the lists of word/numbering.xml by their ids.
func readLists(r io.Reader) (map[string]*list, error) {
	var part numberingPart
	if err := xml.NewDecoder(io.LimitReader(r, numberingMax)).Decode(&part); err != nil {
		return nil, err
	}
	templates, ofStyle := map[string]*list{}, map[string]*list{}
	for _, t := range part.Templates {
		template := &list{counts: new([listLevels]count)}
		for _, level := range t.Levels {
			template.levels[level.Depth%listLevels] = level
		}
		templates[t.ID], ofStyle[t.DefinesStyle.Val] = template, template
	}
	for _, t := range part.Templates {
		if t.UsesStyle.Val != "" {
			templates[t.ID] = ofStyle[t.UsesStyle.Val]
		}
	}
	lists := map[string]*list{}
	for _, defined := range part.Lists {
		l := *cmp.Or(templates[defined.Template.Val], &list{})
		for _, override := range defined.Overrides {
			depth := override.Depth % listLevels
			if override.Level != nil {
				l.levels[depth] = *override.Level
			}
			if override.Start != nil {
				l.levels[depth].Start, l.restarts[depth] = *override.Start, true
			}
		}
		lists[defined.ID] = &l
	}
	return lists, nil
}

// next counts a paragraph, and returns what stands before it. A list that is not defined has bullets.
func (l *list) next(depth int) string {
	if l == nil || l.counts == nil || depth < 0 || depth >= listLevels {
		return bullet
	}
	for d, level := range l.levels[:depth+1] {
		if !l.counts[d].begun || l.restarts[d] {
			l.counts[d], l.restarts[d] = count{level.Start.Val, true}, false
		} else if d == depth {
			l.counts[d].number++
		}
	}
	clear(l.counts[depth+1:])
	label := l.levels[depth].Pattern.Val
	if format := l.levels[depth].Format.Val; format == "bullet" || len(label) > patternMax {
		return bullet
	}
	for d, level := range l.levels {
		label = strings.ReplaceAll(label, "%"+strconv.Itoa(d+1), spell(l.counts[d].number, level.Format.Val))
	}
	return strings.TrimSpace(label)
}

// spell writes a number in one of Word's formats, or else in digits.
func spell(n int, format string) string {
	spelt := strconv.Itoa(n)
	switch {
	case format == "none":
		return ""
	case n < 1 || n >= 400:
		return spelt
	case strings.HasSuffix(format, "erLetter"):
		spelt = strings.Repeat(string(rune('a'+(n-1)%26)), 1+(n-1)/26)
	case strings.HasSuffix(format, "erRoman"):
		ones := [...]string{"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"}
		tens := [...]string{"", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"}
		spelt = strings.Repeat("c", n/100) + tens[n/10%10] + ones[n%10]
	}
	if strings.HasPrefix(format, "upper") {
		return strings.ToUpper(spelt)
	}
	return spelt
}
