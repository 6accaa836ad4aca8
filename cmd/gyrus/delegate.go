package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"gyrus/engine/accounts"
	"gyrus/internal/localpg"
	"gyrus/internal/validate"
	"gyrus/schemas"
	"gyrus/web"
	"gyrus/web/rest"
)

// delegate runs a command that needs the models and a workspace's index. The data folder's server has
// both loaded, so it is asked first, at a REST route under the workspace. If it gives no result the
// command runs here, so it must be safe to repeat.
func delegate[Result any](ctx context.Context, a *app, route, workspace string, args any, here func(workspace string) (Result, error)) (result Result, err error) {
	// JSON would quietly mend text that is not UTF-8.
	if err := validate.Struct(args); err != nil {
		return result, err
	}
	// The owner's session must not leave the machine.
	address, err := netip.ParseAddrPort(strings.TrimPrefix(a.publicAddress(), "http://"))
	if err == nil && address.Addr().IsLoopback() && a.DatabaseURL == "" && localpg.Served(a.Data) {
		if err = askServer(ctx, a.settings, route, workspace, args, &result); err == nil {
			return result, nil
		}
		a.log.DebugContext(ctx, "the server did not run the command", "error", err)
	}
	if err := a.openWithModels(ctx); err != nil {
		return result, err
	}
	found, err := a.engine.Authorize(ctx, a.owner, workspace, schemas.Read)
	if err != nil {
		return result, err
	}
	return here(found.ID.String())
}

// askServer calls a route as the owner, in a session that lasts for the call.
func askServer(ctx context.Context, s settings, route, workspace string, args, result any) error {
	a := newApp(s)
	defer a.close()
	if err := a.open(ctx); err != nil {
		return err
	}
	found, err := a.engine.Authorize(ctx, a.owner, workspace, schemas.Read)
	if err != nil {
		return err
	}
	method, path, _ := strings.Cut(route, " ")
	request, err := restRequest(ctx, method, a.publicAddress()+rest.Prefix+"/workspaces/"+found.ID.String()+path, args)
	if err != nil {
		return err
	}
	people := accounts.New(a.engine)
	secret, err := people.BriefSession(ctx, a.owner.UserID)
	if err != nil {
		return err
	}
	defer people.SignOut(context.WithoutCancel(ctx), secret) //nolint:errcheck // It soon ends by itself.
	web.UseSession(request, secret)
	response, err := new(http.Transport).RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	return json.NewDecoder(response.Body).Decode(result)
}

// restRequest puts arguments in the body, or for GET in the query, where a list or a number is written as JSON.
func restRequest(ctx context.Context, method, address string, args any) (*http.Request, error) {
	body, err := json.Marshal(args)
	if err != nil {
		return nil, err
	}
	if method != http.MethodGet {
		return http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(body, &fields); err != nil {
		return nil, err
	}
	query := url.Values{}
	for name, value := range fields {
		text := string(value)
		_ = json.Unmarshal(value, &text) // It stays JSON unless it is a string.
		query.Set(name, text)
	}
	return http.NewRequestWithContext(ctx, method, address+"?"+query.Encode(), nil)
}
