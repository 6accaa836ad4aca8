package schemas

import "time"

// NotePath names a note.
type NotePath struct {
	Path string `json:"path" validate:"notblank,max=300" doc:"The note's path in the vault, such as projects/billing.md."`
}

// SearchNotesArgs are the arguments of memory_search.
type SearchNotesArgs struct {
	Query string `json:"query" validate:"notblank,max=4000" doc:"A question or keywords, as plain text."`
	Limit *int   `json:"limit,omitempty" validate:"omitnil,min=1,max=50" doc:"How many results. Default: 10."`
}

// NoteHit is one result of memory_search.
type NoteHit struct {
	Path    string  `json:"path"`
	Snippet string  `json:"snippet"`
	Score   float64 `json:"score"`
	Place   Place   `json:"place"`
}

// NoteHits is the result of memory_search. Weak is set when even the best hit is a poor match.
type NoteHits struct {
	Results []NoteHit `json:"results"`
	Weak    bool      `json:"weak,omitempty"`
	// Degraded says what the search had to do without.
	Degraded string `json:"degraded,omitempty"`
}

// ReadNoteArgs are the arguments of memory_read.
type ReadNoteArgs struct {
	NotePath
	WindowArgs
	Version int `json:"version,omitempty" validate:"min=0,max=1000000000" doc:"An earlier version to read. Default: the current one."`
}

// Note is the result of memory_read. Its tags and links come with the first window of the current version.
type Note struct {
	ID      ID     `json:"id"`
	Path    string `json:"path"`
	Version int    `json:"version"`
	Window
	Tags []string `json:"tags,omitempty"`
	// Links and Backlinks are paths. Unresolved are the targets of links that lead nowhere yet.
	Links      []string `json:"links,omitempty"`
	Unresolved []string `json:"unresolved,omitempty"`
	Backlinks  []string `json:"backlinks,omitempty"`
	// MoreLinks and MoreBacklinks count those that the lists leave out.
	MoreLinks     int `json:"more_links,omitempty"`
	MoreBacklinks int `json:"more_backlinks,omitempty"`
}

// WriteNoteArgs are the arguments of memory_write.
type WriteNoteArgs struct {
	NotePath
	Content       *string `json:"content" validate:"required" doc:"The whole note, in Markdown."`
	ExpectVersion *int    `json:"expect_version,omitempty" validate:"omitnil,min=0,max=1000000000" doc:"The version that you read, or 0 for a note that must be new. If the note has another, nothing is written. Without it, the write is refused only over a person's edit that you have not read."`
}

// AppendNoteArgs are the arguments of memory_append.
type AppendNoteArgs struct {
	NotePath
	Text string `json:"text" validate:"required" doc:"What to add at the end. It starts on a new line."`
}

// LinkNotesArgs are the arguments of memory_link.
type LinkNotesArgs struct {
	From string `json:"from" validate:"notblank,max=300" doc:"The path of the note that gets the link."`
	To   string `json:"to" validate:"notblank,max=300" doc:"The path or name of the note to link to. It need not exist yet."`
}

// NoteList is the result of memory_list.
type NoteList struct {
	Paths []string `json:"paths"`
	// NextCursor is absent on the last page.
	NextCursor string `json:"next_cursor,omitempty"`
}

// NoteHistoryArgs ask for a page of a note's versions.
type NoteHistoryArgs struct {
	NotePath
	Before int `json:"before,omitempty" validate:"min=0,max=1000000000" doc:"Only versions below this one."`
}

// NoteHistory lists versions, newest first.
type NoteHistory struct {
	Path     string        `json:"path"`
	Version  int           `json:"version"`
	Versions []NoteVersion `json:"versions"`
	// NextBefore is absent on the last page.
	NextBefore int `json:"next_before,omitempty"`
}

// NoteVersion says when and by whom a version was written.
type NoteVersion struct {
	Version   int       `json:"version"`
	WrittenAt time.Time `json:"written_at"`
	WrittenBy string    `json:"written_by"`
}

// NoteVersionArgs name one version of a note.
type NoteVersionArgs struct {
	NotePath
	Version int `json:"version" validate:"required,min=1,max=1000000000" doc:"The version's number."`
}

// RenameNoteArgs give a note another path.
type RenameNoteArgs struct {
	NotePath
	To string `json:"to" validate:"notblank,max=300"`
}
