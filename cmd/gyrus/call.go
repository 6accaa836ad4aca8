package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"

	"gyrus/engine/commands"
	"gyrus/internal/bridge"
	"gyrus/internal/localpg"
	"gyrus/internal/validate"
	"gyrus/schemas"
	"gyrus/web/rest"
)

// target is the workspace that a command works in, and the server that has it.
type target struct {
	Workspace string         `placeholder:"ID" help:"The workspace's id or name. Default: the first."`
	Remote    remoteSettings `embed:""`
}

// served reports whether a server runs the command. It has the models and the index loaded, and its answer is final.
func (t target) served(a *app) bool {
	return t.Remote.URL != "" || a.DatabaseURL == "" && localpg.Served(a.Data)
}

// requireDatabase is for a command that must not create the database.
func (t target) requireDatabase(ctx context.Context, a *app) error {
	if t.served(a) {
		return nil
	}
	return a.requireDatabase(ctx)
}

// call runs a command on the server, or if there is none, in this process as the owner.
func call[Result any](ctx context.Context, a *app, t target, name string, args any) (result Result, err error) {
	values, err := argumentValues(args)
	if err != nil {
		return result, err
	}
	run := t.callHere
	if t.served(a) {
		run = t.callServer
	}
	answer, err := run(ctx, a, name, values)
	if err == nil {
		err = json.Unmarshal(answer, &result)
	}
	return result, err
}

// argumentValues turns a struct of arguments into what a client would send.
func argumentValues(args any) (values map[string]any, _ error) {
	// Validated first, since JSON would quietly mend text that is not UTF-8.
	if err := validate.Struct(args); err != nil {
		return nil, err
	}
	text, err := json.Marshal(args)
	if err == nil {
		err = json.Unmarshal(text, &values)
	}
	return values, err
}

func (t target) callHere(ctx context.Context, a *app, name string, values map[string]any) (json.RawMessage, error) {
	open := a.openWithModels
	if name == latestBriefing {
		open = a.open
	}
	if err := open(ctx); err != nil {
		return nil, err
	}
	found, err := a.engine.Authorize(ctx, a.owner, t.Workspace, schemas.Read)
	if err != nil {
		return nil, err
	}
	values["workspace_id"] = found.ID.String()
	return commands.New(a.parts()).Call(ctx, a.owner, name, values)
}

// callServer uses GYRUS_KEY for the server at GYRUS_URL. For the data folder's it uses the owner's own key.
func (t target) callServer(ctx context.Context, a *app, name string, values map[string]any) (json.RawMessage, error) {
	if t.Remote.URL != "" {
		return t.send(ctx, a, name, values)
	}
	t.Remote.Key = ""
	answer, err := t.send(ctx, a, name, values)
	if schemas.CodeOf(err) != schemas.Unauthorized {
		return answer, err
	}
	// The key was revoked, or went with a restore. Whoever can use the data folder is the owner, and gets another.
	if err := os.Remove(ownerKey.path(a)); err != nil {
		return nil, err
	}
	return t.send(ctx, a, name, values)
}

func (t target) send(ctx context.Context, a *app, name string, values map[string]any) (json.RawMessage, error) {
	remote, err := t.Remote.remote(ctx, a, ownerKey)
	if err != nil {
		return nil, err
	}
	if values["workspace_id"] = t.Workspace; t.Workspace == "" {
		var list schemas.WorkspaceList
		if err := sendCommand(ctx, remote, "list_workspaces", nil, &list); err != nil {
			return nil, err
		}
		if list.DefaultWorkspaceID == nil {
			return nil, errors.New("there is no workspace; make one with `gyrus workspace create NAME`")
		}
		values["workspace_id"] = list.DefaultWorkspaceID.String()
	}
	var answer json.RawMessage
	err = sendCommand(ctx, remote, name, values, &answer)
	return answer, err
}

func sendCommand(ctx context.Context, remote bridge.Remote, name string, values map[string]any, result any) error {
	request, err := rest.NewRequest(ctx, remote.URL, commands.New(commands.Parts{}).Find(name), values)
	if err != nil {
		return err
	}
	return remote.Do(request, result)
}
