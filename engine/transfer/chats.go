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

// chatFiles returns the files of conversations in the root, if that is an unpacked
// export, Claude Code's projects folder or one of its folders. A folder of notes has none.
func (im *importer) chatFiles() []string {
	folder := os.DirFS(im.root)
	top, _ := fs.Glob(folder, "*") // The patterns are well-formed.
	below, _ := fs.Glob(folder, "*/*")
	// An export has a page of the same chats, and the files that were attached.
	if slices.Contains(top, "chat.html") || slices.Contains(top, "user.json") || slices.Contains(top, "users.json") {
		if exports := slices.DeleteFunc(slices.Clone(top), func(name string) bool { return !transcript.IsExportName(name) }); len(exports) > 0 {
			return exports
		}
	}
	var found []string
	for _, name := range append(top, below...) {
		switch {
		case doctext.Knows(name) && path.Dir(name) != "memory":
			return nil
		case transcript.IsExportName(name), path.Ext(name) == ".jsonl" && isTranscript(filepath.Join(im.root, name)):
			found = append(found, name)
		}
	}
	return found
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

// chatFolder imports files of conversations under the root. One of a subagent, or with commands only, has no messages.
func (im *importer) chatFolder(ctx context.Context, names []string) error {
	for _, name := range names {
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
