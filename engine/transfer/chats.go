package transfer

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"gyrus/engine/sessions"
	"gyrus/internal/doctext"
	"gyrus/internal/project"
	"gyrus/internal/transcript"
	"gyrus/schemas"
)

// chatsOrJSON imports a file that is neither a note nor a document.
func (im *importer) chatsOrJSON(ctx context.Context) error {
	err := im.chats(ctx, im.Path)
	if errors.Is(err, transcript.ErrUnknown) {
		err = im.json(ctx)
	}
	if schemas.CodeOf(err) == schemas.Invalid {
		return im.unreadable(err)
	}
	return err
}

// chats imports a file of conversations. Unless a workspace was named, one of Claude Code's goes to its project's.
func (im *importer) chats(ctx context.Context, name string) error {
	file, err := os.Open(name)
	if err != nil {
		return schemas.Errorf(schemas.Invalid, "%v", cause(err))
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	args := sessions.ImportArgs{WorkspaceID: im.workspace.ID.String(), File: file, Size: info.Size(), Progress: im.advance}
	if im.WorkspaceID == "" {
		args.ProjectOf = project.Of
	}
	counts, err := sessions.New(im.engine, false).Import(ctx, im.caller, args)
	if im.report.Unchanged += counts.Unchanged; counts.Conversations > 0 {
		im.report.Imported["conversation"] += counts.Conversations
		im.report.Imported["message"] += counts.Moments
	}
	return err
}

// chatFolder is an unpacked export, Claude Code's projects folder or one of its folders.
type chatFolder struct {
	chats []string
	// notes are the files beside them, and the folders of Claude Code's own memory, that another import could take.
	notes []string
}

// readChatFolder lists a folder and, if deep is set, the folders in it. It reports whether it holds more files of chats than notes.
func readChatFolder(root string, deep bool) (found chatFolder, ok bool) {
	folder := os.DirFS(root)
	names, _ := fs.Glob(folder, "*") // The patterns are well-formed.
	// An export has a page of the same chats, and the files that were attached.
	if slices.Contains(names, "chat.html") || slices.Contains(names, "user.json") || slices.Contains(names, "users.json") {
		if exports := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !transcript.IsExportName(name) }); len(exports) > 0 {
			return chatFolder{chats: exports}, true
		}
	}
	if deep {
		below, _ := fs.Glob(folder, "*/*")
		names = append(names, below...)
	}
	var memories []string
	for _, name := range names {
		switch {
		case path.Dir(name) == "memory":
		case path.Base(name) == "memory" && isThere(filepath.Join(root, name, "MEMORY.md")):
			memories = append(memories, name+"/")
		case doctext.Knows(name):
			found.notes = append(found.notes, name)
		case transcript.IsExportName(name), path.Ext(name) == ".jsonl" && isTranscript(filepath.Join(root, name)):
			found.chats = append(found.chats, name)
		}
	}
	ok = len(found.chats) > len(found.notes)
	found.notes = append(found.notes, memories...)
	return found, ok
}

func isTranscript(name string) bool {
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	return transcript.StartsAsClaudeCode(doctext.NewReader(file))
}

// chatsIn imports the conversations under the root. The file of a subagent, or with commands only, has no messages.
func (im *importer) chatsIn(ctx context.Context, folder chatFolder) error {
	for _, name := range folder.notes {
		im.skip(name, "it is in a folder of past chats; import it by its own path")
	}
	for _, name := range folder.chats {
		switch err := im.chats(ctx, filepath.Join(im.root, name)); {
		case errors.Is(err, sessions.ErrNoMessages):
		case schemas.CodeOf(err) == schemas.Invalid:
			im.skip(name, err)
		case err != nil:
			return err
		}
	}
	return nil
}
