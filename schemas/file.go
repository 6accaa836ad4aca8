package schemas

import "time"

// Sizes in bytes: the most text that a File holds, and the most of it that one call returns.
const (
	MaxFileText = 4 << 20
	MaxWindow   = 64 << 10
)

// MaxPicture is the size in bytes of the largest picture that is stored.
const MaxPicture = 10 << 20

// IsPicture reports whether a memory is a stored picture. Its text is only a digest, so nothing is read from it.
func (m *Memory) IsPicture() bool {
	return m.Kind == File && len(m.Tags) > 0 && m.Tags[0] == "is:picture"
}

// FileEntry is a File in a list.
type FileEntry struct {
	ID        ID        `json:"id"`
	Path      string    `json:"path"`
	Version   int       `json:"version"`
	Size      int       `json:"size"`
	UpdatedAt time.Time `json:"updated_at"`
}

// FileResult says what became of a write to a File.
type FileResult struct {
	// ID is the File, or the proposal while the write is Pending.
	ID ID `json:"id"`
	// Path is a note's or a document's path, or an object's name.
	Path string `json:"path"`
	// Version is the File's own, which a Pending write has not changed. It is 0 if there is no File yet.
	Version int    `json:"version"`
	Status  Status `json:"status"`
	// Unchanged is set if the File already had the text.
	Unchanged bool `json:"unchanged,omitempty"`
	// DecisionID undoes the write when reverted.
	DecisionID ID     `json:"decision_id,omitzero"`
	Reason     string `json:"reason,omitempty"`
	ReviewURL  string `json:"review_url,omitempty"`
}

// WindowArgs choose a part of a text.
type WindowArgs struct {
	Offset int `json:"offset,omitempty" validate:"min=0" doc:"The byte to start at: the next_offset of the call before. Default: 0."`
	Limit  int `json:"limit,omitempty" validate:"min=0" doc:"How many bytes at most. No call returns more than 65536."`
}

// Window is a part of a text that splits no character.
type Window struct {
	Content string `json:"content"`
	// Offset is the byte at which Content starts, and Size the length of the whole text.
	Offset int `json:"offset"`
	Size   int `json:"size"`
	// NextOffset is null once the text is at its end.
	NextOffset *int `json:"next_offset"`
}

// PageArgs choose a page of a list of paths.
type PageArgs struct {
	Prefix string `json:"prefix,omitempty" validate:"max=300" doc:"Only paths that start with this, such as a folder."`
	Cursor string `json:"cursor,omitempty" validate:"max=1000" doc:"The next_cursor of the page before."`
	Limit  *int   `json:"limit,omitempty" validate:"omitnil,min=1,max=1000" doc:"How many at most."`
}

// Place is where a passage stands in a File.
type Place struct {
	// Page is set for a PDF, and Line for any other File. Both count from 1.
	Page int `json:"page,omitempty"`
	Line int `json:"line,omitempty"`
	// Section is the heading above it.
	Section string `json:"section,omitempty"`
	// Offset is the byte from which to read it.
	Offset int `json:"offset"`
}
