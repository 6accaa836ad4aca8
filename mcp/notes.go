package mcp

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"gyrus/engine/commands"
	"gyrus/internal/auth"
	"gyrus/internal/fault"
	"gyrus/schemas"
)

const (
	notePrefix = "vault://notes/"
	noteType   = "text/markdown"
)

// addNotes publishes each note of the vault as a resource.
func (s *Server) addNotes() {
	s.mcp.AddResourceTemplate(protocol.NewResourceTemplate(notePrefix+"{+path}", "note",
		protocol.WithTemplateMIMEType(noteType),
		protocol.WithTemplateDescription("A note of the vault, by its percent-encoded path. Add ?offset=N to read on in one of more than 64 KiB."),
	), func(ctx context.Context, request protocol.ReadResourceRequest) ([]protocol.ResourceContents, error) {
		text, err := s.readNote(ctx, request.Params.URI)
		if err != nil {
			return nil, resourceError(ctx, request.Params.URI, err)
		}
		return []protocol.ResourceContents{protocol.TextResourceContents{URI: request.Params.URI, MIMEType: noteType, Text: text}}, nil
	})
}

// callAs runs a command for the request's credential, and decodes its result.
func callAs[Result any](ctx context.Context, table *commands.Table, name string, values map[string]any) (result Result, err error) {
	text, err := table.Call(ctx, auth.CredentialFrom(ctx).Caller(), name, values)
	if err == nil {
		err = json.Unmarshal(text, &result)
	}
	return result, err
}

// listNotes adds a page of the caller's notes to a list of resources. The library has checked that the cursor is Base64.
func (s *Server) listNotes(ctx context.Context, _ any, request *protocol.ListResourcesRequest, result *protocol.ListResourcesResult) {
	cursor := request.Params.Cursor
	after, _ := base64.StdEncoding.DecodeString(string(cursor))
	// A caller that may not list the notes is shown none.
	list, _ := callAs[schemas.NoteList](ctx, s.Commands, "memory_list", map[string]any{"cursor": string(after)})
	if cursor != "" {
		result.Resources = []protocol.Resource{}
	}
	for _, path := range list.Paths {
		result.Resources = append(result.Resources, protocol.NewResource(noteURI(path), path, protocol.WithMIMEType(noteType)))
	}
	result.NextCursor = protocol.Cursor(base64.StdEncoding.EncodeToString([]byte(list.NextCursor)))
}

func noteURI(path string) string {
	return notePrefix + strings.ReplaceAll(url.QueryEscape(path), "+", "%20")
}

// readNote returns the window of a note that a URI names, with a marker if the note goes on.
func (s *Server) readNote(ctx context.Context, uri string) (string, error) {
	address, err := url.Parse(uri)
	if err != nil || !hasToolset(ctx, commands.Vault) {
		return "", schemas.Errorf(schemas.NotFound, "notes need a percent-encoded path, and a key with the vault toolset")
	}
	note, err := callAs[schemas.Note](ctx, s.Commands, "memory_read", map[string]any{
		"path": strings.TrimPrefix(address.Path, "/"), "offset": address.Query().Get("offset"), "limit": address.Query().Get("limit"),
	})
	if err != nil || note.NextOffset == nil {
		return note.Content, err
	}
	return fmt.Sprintf("%s\n\n[The note goes on at offset %d of %d bytes: read %s?offset=%[2]d]", note.Content, *note.NextOffset, note.Size, noteURI(note.Path)), nil
}

// resourceError returns what may be shown of a failure to read a resource.
func resourceError(ctx context.Context, uri string, err error) error {
	failure := rpcFailure{Code: protocol.INVALID_PARAMS, Message: fault.Public(err).Message, Data: map[string]string{"uri": uri}}
	switch schemas.CodeOf(err) {
	case schemas.NotFound:
		if !protocol.IsModernProtocol(server.RequestProtocolVersion(ctx)) {
			failure.Code = protocol.RESOURCE_NOT_FOUND
		}
	case schemas.Internal:
		failure.Code = protocol.INTERNAL_ERROR
	}
	return server.NewHandlerError(failure)
}

// rpcFailure is a failure that the library sends with its own code.
type rpcFailure protocol.JSONRPCErrorDetails

func (f rpcFailure) Error() string { return f.Message }

func (f rpcFailure) JSONRPCError() protocol.JSONRPCError {
	return protocol.JSONRPCError{Error: protocol.JSONRPCErrorDetails(f)}
}
