package files

import "gyrus/internal/markdown"

// Notes is the category of notes.
var Notes = &Category{Name: "note", Linkable: true, Key: noteKey, Read: readNote}

// NoteTitle returns the title of the note at a path, to which ".md" is added if need be.
func NoteTitle(path string) (string, error) {
	clean, err := CleanPath(path)
	if err != nil || IsMarkdown(clean) {
		return clean, err
	}
	return CleanPath(clean + ".md")
}

func noteKey(path string) (string, error) {
	title, err := NoteTitle(path)
	if err != nil {
		return "", err
	}
	return PathKey(title)
}

func readNote(key, body string) (Reading, error) {
	note := markdown.Parse(body)
	reading := Reading{Names: []string{LinkName(key)}, Tags: append([]string{}, note.Tags...), Links: note.Links}
	for _, alias := range note.Aliases {
		reading.Names = append(reading.Names, Fold(alias))
	}
	return reading, nil
}

// Documents is the category of documents.
var Documents = &Category{Name: "document", Linkable: true, Key: PathKey, Read: readName}

// readName is the Read of a File that links reach by its name, and that has no links of its own.
func readName(key, _ string) (Reading, error) { return Reading{Names: []string{LinkName(key)}}, nil }
