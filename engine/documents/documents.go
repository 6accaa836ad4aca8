// Package documents has the commands for documents: Files that hold the text of an uploaded file.
package documents

import (
	"context"
	"encoding/base64"
	"strings"

	"gyrus/engine"
	"gyrus/engine/files"
	"gyrus/internal/doctext"
	"gyrus/internal/parse"
	"gyrus/internal/paths"
	"gyrus/internal/validate"
	"gyrus/internal/wording"
	"gyrus/schemas"
)

// These keep a default result under about 8 KB.
const (
	documentsShown = 40
	bytesShown     = 7000
)

// Library runs the commands.
type Library struct{ engine *engine.Engine }

// New returns the library of an engine's Files.
func New(e *engine.Engine) *Library {
	return &Library{e}
}

// Save stores a document's text, as a new version if its name is taken. It needs Write.
func (l *Library) Save(ctx context.Context, caller schemas.Caller, args schemas.SaveDocumentArgs) (saved schemas.SavedDocument, err error) {
	workspace, err := l.engine.Open(ctx, caller, args, args.WorkspaceID, schemas.Write)
	if err != nil {
		return saved, err
	}
	name, err := paths.Clean(args.Name)
	if err != nil {
		return saved, err
	}
	data, err := fileOf(args)
	if err != nil {
		return saved, err
	}
	text, err := doctext.Read(ctx, name, data)
	if err != nil {
		if !doctext.Knows(name) && args.Content == "" {
			return saved, schemas.Errorf(schemas.Invalid, "%s cannot be read: it is not %s", name, doctext.Formats)
		}
		return saved, schemas.Errorf(schemas.Invalid, "%s cannot be read: %v", name, err)
	}
	saved.Warning = text.Warning
	saved.FileResult, err = l.engine.PutFile(ctx, workspace, engine.ActorOf(caller, workspace), files.Documents, files.Draft{Title: name, Body: text.Body})
	return saved, err
}

// fileOf returns the bytes of the file that the arguments carry.
func fileOf(args schemas.SaveDocumentArgs) ([]byte, error) {
	switch {
	case (args.Content == "") == (args.ContentBase64 == ""):
		return nil, schemas.Errorf(schemas.Invalid, "%s must come in either content or content_base64, and not be empty", args.Name)
	case args.Content != "" && doctext.IsBinary(args.Name):
		return nil, schemas.Errorf(schemas.Invalid, "%s must come in content_base64; to save its text, give a name that ends in .md or .txt", args.Name)
	case args.Content != "":
		return []byte(args.Content), nil
	case len(args.ContentBase64) > base64.StdEncoding.EncodedLen(schemas.MaxDocumentFile):
		return nil, schemas.Errorf(schemas.TooLarge, "%s must have at most %d bytes", args.Name, schemas.MaxDocumentFile)
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(args.ContentBase64, "=\r\n "))
	if err != nil {
		return nil, schemas.Errorf(schemas.Invalid, "content_base64 must be standard Base64: %v", err)
	}
	return data, nil
}

// List returns a page of a workspace's documents. It needs Read.
func (l *Library) List(ctx context.Context, caller schemas.Caller, args schemas.ListDocumentsArgs) (list schemas.DocumentList, err error) {
	workspace, err := l.engine.Open(ctx, caller, args, args.WorkspaceID, schemas.Read)
	if err == nil {
		list.Documents, list.NextCursor, err = files.List(ctx, l.engine.DB.Queries, workspace.ID, files.Documents, args.PageArgs, documentsShown)
	}
	return list, err
}

// Get returns a window of a document's text. By its id, it may have any status. It needs Read.
func (l *Library) Get(ctx context.Context, caller schemas.Caller, args schemas.GetDocumentArgs) (schemas.Document, error) {
	m, err := l.find(ctx, caller, args)
	if err != nil {
		return schemas.Document{}, err
	}
	document := describe(m)
	if args.Page > max(document.Pages, 1) {
		return document, schemas.Errorf(schemas.Invalid, "page must be at most %d", max(document.Pages, 1))
	}
	if args.Page > 0 && args.Offset == 0 {
		for range args.Page - 1 {
			args.Offset += strings.IndexByte(m.Body[args.Offset:], '\f') + 1
		}
	}
	document.Window, err = wording.Window(m.Body, args.WindowArgs, bytesShown)
	return document, err
}

// describe returns a document without its text.
func describe(m *schemas.Memory) schemas.Document {
	document := schemas.Document{ID: m.ID, Path: files.Documents.KeyOf(m), Status: m.Status, Version: m.Version, Window: schemas.Window{Size: len(m.Body)}}
	if strings.HasSuffix(m.Body, "\f") {
		document.Pages = strings.Count(m.Body, "\f")
	}
	return document
}

func (l *Library) find(ctx context.Context, caller schemas.Caller, args schemas.GetDocumentArgs) (*schemas.Memory, error) {
	if err := validate.Struct(args); err != nil {
		return nil, err
	}
	if args.ID != "" {
		m, _, err := l.engine.Memory(ctx, caller, parse.ID(args.ID), schemas.Read)
		if schemas.CodeOf(err) == schemas.NotFound || err == nil && !files.Documents.Holds(m) {
			return nil, files.Documents.Missing(args.ID)
		}
		return m, err
	}
	if args.Name == "" {
		return nil, schemas.Errorf(schemas.Invalid, "id or name is required")
	}
	workspace, err := l.engine.Authorize(ctx, caller, args.WorkspaceID, schemas.Read)
	if err != nil {
		return nil, err
	}
	return files.Live(ctx, l.engine.DB.Queries, workspace.ID, files.Documents, args.Name)
}
