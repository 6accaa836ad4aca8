package main

// This file reads the data that was written as pairs.

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gyrus/gate"
	"gyrus/internal/text"
)

// eachLine calls read with every line that is not blank, in the files that match a pattern.
func eachLine(pattern string, read func(file, line string) error) error {
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		return fmt.Errorf("no file matches %s", pattern)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		for line := range strings.Lines(string(data)) {
			if line = strings.TrimSpace(line); line == "" {
				continue
			}
			if err := read(filepath.Base(path), line); err != nil {
				return fmt.Errorf("reading %q in %s: %w", line, path, err)
			}
		}
	}
	return nil
}

var labelOfLetter = map[string]string{"R": replaces, "K": known, "N": fresh}

// groups reads files in which each stored claim is followed by its incoming ones.
func (p *printer) groups(pattern string) error {
	var stored, storedBefore claim
	var kind string
	return eachLine(pattern, func(file, line string) error {
		letter, rest, _ := strings.Cut(line, " ")
		title, words, ok := strings.Cut(rest, " | ")
		c := claim{title, strings.ReplaceAll(words, `\n`, "\n")}
		switch {
		case letter == "#":
			kind = rest
		case ok && letter == "S":
			stored, storedBefore = c, stored
		case ok && labelOfLetter[letter] != "":
			if title == "=" {
				c.title = stored.title
			}
			old := stored
			if p.epoch > 0 && !strings.Contains(kind, "title") && namesSubject(old) && namesSubject(c) && (letter != "N" || title == "=") && p.random.IntN(2) == 0 {
				p.retitle(&old, &c)
			}
			p.print(old, c, row{Labels: []string{labelOfLetter[letter]}, Source: file})
			// A sentence that sounds like a correction corrects nothing in another group.
			if letter == "R" && title != "=" && p.random.IntN(8) == 0 && new(gate.Overlaps).Of(storedBefore.text, stored.text) < 0.2 && storedBefore.text != "" {
				p.print(storedBefore, c, row{Labels: []string{fresh}, Source: file})
			}
		default:
			return fmt.Errorf("want S, K, R or N, and then %q", "title | claim")
		}
		return nil
	})
}

// sentences reads pairs of sentences that name their subjects, and gives most of them titles.
func (p *printer) sentences(pattern string) error {
	var earlier []string
	return eachLine(pattern, func(file, line string) error {
		var pair struct{ Stored, Incoming, Relation string }
		if err := json.Unmarshal([]byte(line), &pair); err != nil {
			return err
		}
		earlier = append(earlier, pair.Stored)
		other := earlier[p.random.IntN(len(earlier))]
		stored, incoming := claim{text: pair.Stored}, claim{text: pair.Incoming}
		p.retitle(&stored, &incoming)
		label := strings.Replace(pair.Relation, "contradicts", replaces, 1)
		p.print(stored, incoming, row{Labels: []string{label}, Source: file})

		switch chance := p.random.IntN(50); {
		case chance < 2:
			p.print(claim{p.titleFor(pair.Stored), pair.Stored}, claim{p.titleFor(pair.Stored), pair.Stored}, row{Labels: []string{known}, Source: "titles"})
		case chance == 2 && label != fresh && other != pair.Stored:
			// A note may be titled by another of its statements, which is not the one under judgment.
			p.print(claim{text.Shorten(pair.Stored, 60), other}, incoming, row{Labels: []string{fresh}, Source: "titles"})
		case chance == 3:
			p.print(claim{text.Shorten(other, 60), pair.Stored}, incoming, row{Labels: []string{label}, Source: "titles"})
		}
		return nil
	})
}

// pawsTrained is how many of the first PAWS pairs train the judge, a third in each epoch. The benchmark takes the last ones.
const pawsTrained = 3000

// paws reads sentences with nearly the same words. One that is no paraphrase may or may not contradict.
func (p *printer) paws(path string) error {
	count := 0
	return eachLine(path, func(_, line string) error {
		var pair struct{ Stored, Incoming, Label string }
		err := json.Unmarshal([]byte(line), &pair)
		labels := []string{replaces, fresh}
		if pair.Label == "paraphrase" {
			labels = []string{known}
		}
		if count++; count <= pawsTrained && count%3 == p.epoch%3 {
			p.print(claim{text: pair.Stored}, claim{text: pair.Incoming}, row{Labels: labels, Source: "paws"})
		}
		return err
	})
}
