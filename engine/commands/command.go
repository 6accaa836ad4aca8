// Package commands declares each command once. The MCP tools, the REST routes
// with their OpenAPI document, the tool switches, the agents' tools and the
// reference in docs/ are all made from these declarations.
package commands

import (
	"context"
	"reflect"
	"strings"

	"gyrus/internal/arguments"
	"gyrus/schemas"
)

// The toolsets. A credential uses only the commands of its own.
const (
	Memory    = "memory"
	Vault     = "vault"
	Documents = "documents"
	Graph     = "graph"
	Agents    = "agents"
	Hub       = "hub"
	// Admin is not given to credentials: its commands check for an admin themselves.
	Admin = "admin"
)

// Effect is the most that a command can do to what is stored. Clients use it to decide when to ask their user.
type Effect int

const (
	// Reads changes nothing.
	Reads Effect = iota + 1
	// Adds stores something new, and leaves the rest as it is.
	Adds
	// Changes may also replace, retire or delete what was there.
	Changes
)

// Command is one thing that a client can ask for.
type Command struct {
	// Name is the tool's name, and the operation's id in OpenAPI.
	Name  string
	Title string
	// Description tells a model when and how to use the command. A command that has one is an MCP tool.
	Description string
	// Route is a method and a path as for http.ServeMux, below the API's prefix. Each {wildcard} is
	// the argument of that name. The others come from the query for GET and DELETE, and else from a JSON body.
	Route   string
	Toolset string
	// Access is the least level that the caller needs in the workspace. Above Read, a call counts as a write in the rates.
	Access schemas.Level
	Effect Effect
	// In finds the workspace that a call acts in. Default: the one that workspace_id names.
	In locator
	// Handler is the method that does the work, wrapped by run.
	Handler

	// Idempotent is set if repeating a call at once changes nothing more.
	Idempotent bool
	// OpenWorld is set if the command reaches a service outside Gyrus.
	OpenWorld bool
	// AlwaysLoad asks clients that defer tools to keep this one in view.
	AlwaysLoad bool
	// Secret is set if the result must not be stored, so the command takes no idempotency key.
	Secret bool
	// BodyBytesMax replaces the REST API's usual limit on a request's body.
	BodyBytesMax int64
	// Upload is a second route, whose body is a file.
	Upload *Upload
}

// Upload is a route that passes its whole body, in Base64, as one argument.
type Upload struct {
	Name, Title, Route, Argument string
	BodyBytesMax                 int64
}

// Handler is an engine method with the types of its arguments and its result.
type Handler struct {
	Arguments *arguments.Schema
	Result    reflect.Type
	// decode reads a call's arguments, and returns them with a function that calls the method.
	decode func(values map[string]any) (args any, call method, err error)
}

type method func(context.Context, schemas.Caller) (any, error)

// run makes a Handler of an engine method.
func run[Args, Result any](f func(context.Context, schemas.Caller, Args) (Result, error)) Handler {
	return Handler{
		Arguments: arguments.SchemaFor[Args](),
		Result:    reflect.TypeFor[Result](),
		decode: func(values map[string]any) (any, method, error) {
			var args Args
			err := arguments.Decode(values, &args)
			return args, func(ctx context.Context, caller schemas.Caller) (any, error) { return f(ctx, caller, args) }, err
		},
	}
}

// IsTool reports whether MCP clients and agents are offered the command.
func (c *Command) IsTool() bool { return c.Description != "" }

// SafeToRepeat reports whether a second call with the same arguments changes nothing more.
func (c *Command) SafeToRepeat() bool { return c.Effect == Reads || c.Idempotent }

// TakesIdempotencyKey reports whether the command has that argument.
func (c *Command) TakesIdempotencyKey() bool {
	return c.Access != schemas.Read && !c.Secret && !strings.HasPrefix(c.Route, "GET ")
}
