// Package sources reads real notes from clones of the repositories that train/sources.tsv lists.
package sources

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gyrus/internal/markdown"
	"gyrus/internal/text"
)

// Source is some files of one repository, at one commit.
type Source struct {
	Repository, Commit, Kind string
	Paths                    []string
	clone                    string
}

// Note is a paragraph, list or table with its lead-in, titled by the heading above it.
type Note struct{ Title, Body string }

// Read returns the sources of a list that are for a use, "train", "tune" or "test".
// The folder has a clone of each, named OWNER+NAME.
func Read(list, folder, use string) (sources []Source, err error) {
	data, err := os.ReadFile(list)
	for line := range strings.Lines(string(data)) {
		if row := strings.Split(line, "\t"); len(row) == 6 && row[4] == use {
			clone := filepath.Join(folder, strings.ReplaceAll(row[0], "/", "+"))
			sources = append(sources, Source{Repository: row[0], Commit: row[1], Kind: row[3], Paths: strings.Fields(row[5]), clone: clone})
		}
	}
	return sources, err
}

// Revisions returns the last commits that wrote a file, newest first.
func (s Source) Revisions(file string, most int) ([]string, error) {
	log, err := s.git("log", "--no-renames", "--first-parent", "--diff-filter=AM", "--format=%H", "-s", fmt.Sprint("-", most), s.Commit, "--", file)
	return strings.Fields(log), err
}

// Notes returns the notes of a file as it was at a commit.
func (s Source) Notes(commit, file string) (notes []Note, err error) {
	content, err := s.git("show", commit+":"+file)
	for _, block := range markdown.Outline(text.Storable(content)) {
		note := Note{Title: text.Shorten(slices.Concat([]string{path.Base(file)}, block.Headings)[len(block.Headings)], 200), Body: block.Source}
		if last := len(notes) - 1; last >= 0 && notes[last].Title == note.Title && (block.Kind == markdown.Code || strings.HasSuffix(strings.TrimRight(notes[last].Body, "*"), ":")) {
			notes[last].Body += "\n\n" + note.Body
		} else {
			notes = append(notes, note)
		}
	}
	return notes, err
}

// AllNotes returns the notes of all the source's files, in order.
func (s Source) AllNotes() (all []Note, err error) {
	for _, file := range s.Paths {
		notes, err := s.Notes(s.Commit, file)
		if err != nil {
			return nil, err
		}
		all = append(all, notes...)
	}
	return all, nil
}

func (s Source) git(args ...string) (string, error) {
	output, err := exec.Command("git", append([]string{"-C", s.clone}, args...)...).Output()
	if err != nil {
		return "", fmt.Errorf("git %s in %s: %w", strings.Join(args, " "), s.clone, err)
	}
	return string(output), nil
}
