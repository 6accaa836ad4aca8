package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"gyrus/engine/commands"
	"gyrus/internal/localpg"
	"gyrus/internal/validate"
	"gyrus/schemas"
	"gyrus/web"
	"gyrus/web/rest"
)

// call runs a command that needs the models and a workspace's index, as the owner. If a server is running on
// the data folder it has both loaded, so the command runs there and its answer is final. Otherwise it runs here.
func call[Result any](ctx context.Context, a *app, name, workspace string, args any) (result Result, err error) {
	values, err := argumentValues(args)
	if err != nil {
		return result, err
	}
	served := a.DatabaseURL == "" && localpg.Served(a.Data)
	open := a.openWithModels
	if served {
		open = a.open
	}
	if err := open(ctx); err != nil {
		return result, err
	}
	found, err := a.engine.Authorize(ctx, a.owner, workspace, schemas.Read)
	if err != nil {
		return result, err
	}
	values["workspace_id"] = found.ID.String()

	var answer json.RawMessage
	if table := commands.New(a.parts()); served {
		answer, err = a.callServer(ctx, table.Find(name), values)
	} else {
		answer, err = table.Call(ctx, a.owner, name, values)
	}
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

// callServer sends a command to the server's local address. A key cannot carry a
// person's authority, so it uses a session of the owner's that lasts for the call.
func (a *app) callServer(ctx context.Context, c *commands.Command, values map[string]any) (json.RawMessage, error) {
	request, err := rest.NewRequest(ctx, a.localAddress(), c, values)
	if err != nil {
		return nil, err
	}
	secret, err := a.accounts.BriefSession(ctx, a.owner.UserID)
	if err != nil {
		return nil, fmt.Errorf("sign in to the server: %w", err)
	}
	defer a.accounts.SignOut(context.WithoutCancel(ctx), secret) //nolint:errcheck // It soon ends by itself.
	web.UseSession(request, secret)
	// A bare transport follows no redirect and uses no proxy, so the session stays on this machine.
	response, err := new(http.Transport).RoundTrip(request)
	if err != nil {
		return nil, fmt.Errorf("the server of %s gave no answer at %s: %w", a.Data, a.localAddress(), err)
	}
	defer response.Body.Close()
	return rest.ReadAnswer(response)
}
