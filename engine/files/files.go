// Package files keeps the reference memories that have a place of their own:
// notes, documents, pictures, objects and relationships.
//
// A File's title and text are the truth. Its key, names, tags and links are
// read from them whenever it changes, so an edit, a revert or an import by any
// route keeps them right. A write that needs approval is a pending File of its
// own, a proposal, which approval folds into the live one.
package files

import (
	"context"
	"slices"
	"strings"

	"gyrus/engine/change"
	"gyrus/internal/markdown"
	"gyrus/internal/objecttext"
	"gyrus/internal/paths"
	"gyrus/internal/store"
	"gyrus/internal/text/sensitive"
	"gyrus/schemas"
)

// Category is one sort of File.
type Category struct {
	// Name is what one of its Files is called.
	Name string
	// Key returns what tells a File from the others of the category, or says why the title is not valid.
	Key func(title string) (string, error)
	// Read says what a File's text holds, or why it is not valid.
	Read func(key, body string) (Reading, error)
	// Linkable is set if notes' links may lead to its Files.
	Linkable bool
}

// Reading is what a File's text holds.
type Reading struct {
	// Names are what the File answers to, in the form of paths.Fold.
	Names []string
	// Tags and Entities replace the memory's, unless nil.
	Tags, Entities []string
	Links          []markdown.Link
}

// categoryMark starts the tag that every File of a category has. A note's own tags cannot hold a colon.
const categoryMark = "is:"

// Tag is the tag by which a search is limited to the category.
func (s *Category) Tag() string { return categoryMark + s.Name }

// Holds reports whether a memory is in the category.
func (s *Category) Holds(m *schemas.Memory) bool {
	return m.Kind == schemas.File && len(m.Tags) > 0 && m.Tags[0] == s.Tag()
}

// KeyOf returns the key of one of the category's Files, whose title is known to be valid.
func (s *Category) KeyOf(m *schemas.Memory) string {
	key, _ := s.Key(m.Title)
	return key
}

// OwnTags returns a File's tags without its category's.
func OwnTags(tags []string) []string {
	return slices.DeleteFunc(slices.Clone(tags), func(tag string) bool { return strings.HasPrefix(tag, categoryMark) })
}

// CategoryOf returns a memory's category, or nil.
func CategoryOf(m *schemas.Memory) *Category {
	if m.Kind != schemas.File || len(m.Tags) == 0 || !strings.HasPrefix(m.Tags[0], categoryMark) {
		return nil
	}
	return categoryNamed(strings.TrimPrefix(m.Tags[0], categoryMark))
}

func categoryNamed(name string) *Category {
	for _, category := range []*Category{Notes, Documents, Pictures, Objects, Relationships} {
		if category.Name == name {
			return category
		}
	}
	return nil
}

// Live returns the live File with a title, or fails with NotFound.
func Live(ctx context.Context, db store.Queries, workspace schemas.ID, category *Category, title string) (*schemas.Memory, error) {
	key, err := category.Key(title)
	if err != nil {
		return nil, err
	}
	ids, err := db.LiveFiles(ctx, workspace, category.Name, []string{key})
	if err != nil {
		return nil, err
	}
	found, err := db.Memories(ctx, workspace, []schemas.ID{ids[key]})
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, category.Missing(title)
	}
	return found[0], nil
}

// Missing is the error for a File that is not there.
func (s *Category) Missing(title string) error {
	return schemas.Errorf(schemas.NotFound, "there is no %s %q; list or search to see those that exist", s.Name, title)
}

// List returns a page of a category's live Files in the order of their keys, and the cursor of the next page, if any.
func List(ctx context.Context, db store.Queries, workspace schemas.ID, category *Category, page schemas.PageArgs, limit int) ([]schemas.FileEntry, string, error) {
	if page.Limit != nil {
		limit = *page.Limit
	}
	entries, err := db.ListFiles(ctx, workspace, category.Name, paths.CleanPrefix(page.Prefix), page.Cursor, limit+1)
	if len(entries) <= limit {
		return entries, "", err
	}
	return entries[:limit], entries[limit-1].Path, err
}

// CheckName refuses a new name of a File that holds a secret. A name cannot be masked, since the File is found by it.
// A person's is taken, because it may be that of a file on disk.
func (s *Category) CheckName(actor change.Actor, name string) error {
	if found := sensitive.Find(name); len(found) > 0 && !actor.Person {
		return schemas.Errorf(schemas.Invalid, "the %s's name holds what looks like %s; choose another", s.Name, found[0].Name)
	}
	return nil
}

// Mask masks the secrets in the text of one of the category's Files. If there was one, it returns what to tell the writer.
func (s *Category) Mask(body *string) (notice string) {
	if s == Objects {
		return sensitive.Notice(objecttext.Mask(body))
	}
	return sensitive.Notice(sensitive.MaskEach(body))
}

// Notes is the category of notes.
var Notes = &Category{Name: "note", Linkable: true, Key: paths.NoteKey, Read: readNote}

func readNote(key, body string) (Reading, error) {
	note := markdown.Parse(body)
	reading := Reading{Names: []string{paths.LinkName(key)}, Tags: append([]string{}, note.Tags...), Links: note.Links}
	for _, alias := range note.Aliases {
		reading.Names = append(reading.Names, paths.Fold(alias))
	}
	return reading, nil
}

// Documents is the category of documents.
var Documents = &Category{Name: "document", Linkable: true, Key: paths.Key, Read: readName}

// readName is the Read of a File that links reach by its name, and that has no links of its own.
func readName(key, _ string) (Reading, error) {
	return Reading{Names: []string{paths.LinkName(key)}}, nil
}
