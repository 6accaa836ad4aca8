package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"
	"unicode"

	"go.yaml.in/yaml/v3"

	"gyrus/engine/files"
	"gyrus/internal/doctext"
	"gyrus/internal/export"
	"gyrus/internal/objecttext"
	"gyrus/internal/paths"
	"gyrus/internal/store"
	"gyrus/internal/text"
	"gyrus/internal/wording"
	"gyrus/schemas"
)

// ownFolder holds the memories that have no path.
const ownFolder = "Gyrus"

// Export writes a whole workspace as it is at one moment, as JSONL, and counts its memories. It needs Read.
func (s *Service) Export(ctx context.Context, caller schemas.Caller, idOrName string, w io.Writer) (int, error) {
	workspace, err := s.engine.Authorize(ctx, caller, idOrName, schemas.Read)
	if err != nil {
		return 0, err
	}
	return export.Write(ctx, s.engine.DB, workspace, s.engine.Now(), w)
}

// ExportVault writes a workspace's active memories as Markdown files in a new or empty folder, and counts them. It needs Read.
func (s *Service) ExportVault(ctx context.Context, caller schemas.Caller, idOrName, folder string) (written int, err error) {
	workspace, err := s.engine.Authorize(ctx, caller, idOrName, schemas.Read)
	if err != nil {
		return 0, err
	}
	if held, _ := os.ReadDir(folder); len(held) > 0 {
		return 0, schemas.Errorf(schemas.Conflict, "%s is not empty; give a new folder, so that nothing is overwritten", folder)
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return 0, err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return 0, err
	}
	defer root.Close()
	err = s.engine.DB.Snapshot(ctx, func(q store.Queries) (err error) {
		var pictures []*schemas.Memory
		// Notes go first, so that nothing else takes their paths.
		for _, notes := range []bool{true, false} {
			err = cmp.Or(err, q.EachMemory(ctx, workspace.ID, func(m *schemas.Memory) error {
				if m.Status != schemas.Active || files.Notes.Holds(m) != notes {
					return nil
				}
				written++
				if files.Pictures.Holds(m) {
					pictures = append(pictures, m) // Their bytes cannot be read while the memories are.
					return nil
				}
				name, content := fileOf(m)
				return create(root, name, content, m)
			}))
		}
		for i := 0; err == nil && i < len(pictures); i++ {
			err = createPicture(ctx, q, root, pictures[i])
		}
		return err
	})
	return written, err
}

func createPicture(ctx context.Context, q store.Queries, root *os.Root, m *schemas.Memory) error {
	picture, err := files.LoadPicture(ctx, q, m)
	if err != nil {
		return fmt.Errorf("reading the picture %s: %w", m.Title, err)
	}
	name, _ := paths.Clean(m.Title) // It was checked when it was stored.
	return create(root, name, string(picture.Data), m)
}

// frontMatter describes a memory that is not a note or a document.
type frontMatter struct {
	ID         string    `yaml:"id"`
	Kind       string    `yaml:"kind"`
	Title      string    `yaml:"title"`
	Tags       []string  `yaml:"tags,omitempty"`
	Entities   []string  `yaml:"entities,omitempty"`
	Source     string    `yaml:"source"`
	Confidence float64   `yaml:"confidence"`
	Pinned     bool      `yaml:"pinned,omitempty"`
	OccurredAt time.Time `yaml:"occurred_at"`
}

// fileOf returns the path and the content of a memory's file.
func fileOf(m *schemas.Memory) (name, content string) {
	title, body := wording.TextAt(m, time.Time{})
	own := func(folder string) string { return path.Join(ownFolder, folder, fileName(title)+".md") }
	switch {
	case files.Notes.Holds(m):
		name, _ = paths.NoteTitle(title)
		return name, body
	case files.Documents.Holds(m):
		if name, _ = paths.Clean(title); !doctext.IsPlain(name) {
			name += ".md"
		}
		return name, body
	case files.Objects.Holds(m):
		return own("Objects"), "---\n" + strings.TrimSpace(body) + "\n---\n"
	case files.Relationships.Holds(m):
		from, relationship, to := objecttext.Ends(title)
		return own("Relationships"), strings.TrimSpace(fmt.Sprintf("[[%s]] %s [[%s]]\n\n%s", fileName(from), relationship, fileName(to), body)) + "\n"
	}
	// The fields are all of types that YAML can write.
	front, _ := yaml.Marshal(frontMatter{m.ID.String(), m.Kind.Label(), title, m.Tags, m.Entities, m.Source, m.Confidence, m.Pinned, m.OccurredAt})
	return own(m.Kind.Label() + "s"), "---\n" + string(front) + "---\n\n" + strings.TrimSpace(body) + "\n"
}

// fileName makes a name that any file system takes, and that a wikilink can hold.
func fileName(title string) string {
	// At four bytes a character, this leaves room for an id.
	const nameMax = 52
	name := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || strings.ContainsRune(`/\:*?"<>|#^[]`, r) {
			return ' '
		}
		return r
	}, title)
	return cmp.Or(strings.Trim(text.Shorten(name, nameMax), ". "), "Untitled")
}

// create writes a memory's file. If the path cannot be had, the file is named by the memory's id.
func create(root *os.Root, name, content string, m *schemas.Memory) error {
	open := func(candidate string) (*os.File, error) {
		name = candidate
		if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
			return nil, err
		}
		return root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	}
	file, err := open(name)
	if errors.Is(err, fs.ErrExist) {
		file, err = open(strings.TrimSuffix(name, path.Ext(name)) + " " + m.ID.String() + path.Ext(name))
	}
	if err != nil {
		file, err = open(path.Join(ownFolder, m.ID.String()+".md"))
	}
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return cmp.Or(err, file.Close(), root.Chtimes(name, m.UpdatedAt, m.UpdatedAt))
}
