package transfer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"gyrus/engine/files"
	"gyrus/internal/doctext"
	"gyrus/internal/foreign"
	"gyrus/schemas"
)

// entry is a file to import.
type entry struct {
	// file is where it is on disk, and path where it is under the imported folder, with forward slashes.
	file, path string
	info       fs.FileInfo
}

// folder imports the notes, documents and pictures under the root, and its instructions if those are wanted. It then archives what was deleted there.
func (im *importer) folder(ctx context.Context) error {
	var whole, pictures, instructions []entry
	seen := newListing()
	err := filepath.WalkDir(im.root, func(file string, found fs.DirEntry, err error) error {
		if file == im.root {
			return err
		}
		relative, _ := filepath.Rel(im.root, file)
		e := entry{file: file, path: filepath.ToSlash(relative)}
		if err == nil {
			e.info, err = found.Info()
		}
		if err != nil {
			seen.unreadable = e.path
		} else {
			err = im.unwanted(e)
		}
		seen.add(im.folderName(), e.path, found.IsDir() && err == nil)
		switch {
		case err != nil && found.IsDir():
			im.skip(e.path+"/", cause(err))
			return fs.SkipDir
		case err != nil:
			im.skip(e.path, cause(err))
		case !found.IsDir():
			if im.Instructions && foreign.IsInstructions(e.file) {
				instructions = append(instructions, e)
			}
			switch {
			case isHidden(e.path) || foreign.IsRuleFolder(file):
			case doctext.Knows(e.path):
				whole = append(whole, e)
			case files.IsPicture(e.path):
				pictures = append(pictures, e)
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return im.unreadable(cause(err))
	}
	if err = im.files(ctx, whole); err == nil {
		err = im.pictures(ctx, pictures)
	}
	for i := 0; err == nil && i < len(instructions); i++ {
		err = im.instructions(ctx, instructions[i])
	}
	// A folder with nothing to import may be a drive that is not mounted.
	if err != nil || len(whole)+len(instructions) == 0 {
		return err
	}
	return im.archiveDeleted(ctx, seen)
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || strings.Contains(name, "/.") }

// unwanted says why an import passes over a file or a folder.
func (im *importer) unwanted(e entry) error {
	name := e.info.Name()
	instructs := e.info.IsDir() && foreign.LeadsToInstructions(e.file) || !e.info.IsDir() && foreign.IsInstructions(e.file)
	switch {
	case isHidden(e.path) && !instructs:
		return errors.New("it is hidden")
	case isHidden(e.path) && !im.Instructions:
		return errors.New("it is hidden; --instructions takes the instructions for agents from it")
	case e.info.IsDir() && name == "node_modules":
		return errors.New("it holds installed packages")
	case e.info.IsDir():
		// The text files in Claude Code's folders are the output of its tools.
		if _, holdsChats := readChatFolder(e.file, false); holdsChats {
			return errors.New("it holds past chats; import it by its own path")
		}
		return nil
	case !e.info.Mode().IsRegular():
		return errors.New("it is a link or a device, which may lead out of the folder")
	case instructs && im.Instructions:
		return nil
	case instructs && !doctext.Knows(name):
		return errors.New("it holds instructions for agents, which --instructions takes")
	case isJSON(name):
		return errors.New("a JSON or JSONL file is imported by its own path")
	case !doctext.Knows(name) && !files.IsPicture(name):
		return errors.New("it is not " + doctext.Formats)
	case strings.Contains(e.path, `\`):
		return errors.New("its path has a backslash")
	}
	if composed := norm.NFC.String(e.path); composed != e.path {
		if other, err := os.Stat(filepath.Join(im.root, composed)); err == nil && !os.SameFile(other, e.info) {
			return errors.New("another file has the same name, with its accents composed")
		}
	}
	return nil
}

func readFile(file string) ([]byte, error) {
	info, err := os.Stat(file)
	if err == nil && info.Size() > schemas.MaxDocumentFile {
		return nil, fmt.Errorf("it has more than %d bytes; split it", schemas.MaxDocumentFile)
	}
	data, err := os.ReadFile(file)
	return data, cause(err)
}
