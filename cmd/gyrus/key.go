package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"gyrus/internal/parse"
	"gyrus/schemas"
)

type keyCommand struct {
	Create keyCreate `cmd:"" help:"Create an API key, and print it. It is shown only once."`
	List   keyList   `cmd:"" help:"List the API keys."`
	Revoke keyRevoke `cmd:"" help:"Revoke an API key."`
}

type keyCreate struct {
	Name        string        `required:"" help:"Who or what uses it. Memories show this as their source."`
	Access      schemas.Level `default:"write" enum:"read,write,manage" help:"read, write, or manage to act with a person's say."`
	Workspace   []string      `sep:"none" placeholder:"ID" help:"Limit it to this workspace, by id or name; repeatable. Default: all, later ones too."`
	Tools       []string      `default:"memory" placeholder:"LIST" help:"Toolsets, comma-separated: memory, vault, documents, graph, agents, hub. Default: memory."`
	NoRateLimit bool          `help:"Exempt it from the rate limits."`
}

func (c *keyCreate) Run(ctx context.Context, a *app) error {
	if err := a.open(ctx); err != nil {
		return err
	}
	key, err := a.engine.CreateKey(ctx, a.owner, schemas.CreateKeyArgs{
		Name: c.Name, Access: c.Access, Workspaces: c.Workspace, Tools: c.Tools, NoRateLimit: c.NoRateLimit,
	})
	if err != nil {
		return err
	}
	return a.print(key, func(w io.Writer) { row(w, key.Key) })
}

type keyList struct{}

func (*keyList) Run(ctx context.Context, a *app) error {
	if err := a.openExisting(ctx); err != nil {
		return err
	}
	keys, err := a.engine.Credentials(ctx, a.owner, schemas.APIKey)
	if err != nil {
		return err
	}
	return a.print(keys, func(w io.Writer) {
		row(w, "ID", "NAME", "KEY", "ACCESS", "TOOLS", "CREATED", "STATE")
		for _, key := range keys {
			state := "active"
			if !key.RevokedAt.IsZero() {
				state = "revoked"
			}
			row(w, key.ID, key.Name, key.Hint+"…", key.Level, strings.Join(key.Toolsets, ","), key.CreatedAt.Format(time.DateOnly), state)
		}
	})
}

type keyRevoke struct {
	Key string `arg:"" help:"Its id, its name, or the key itself."`
}

func (c *keyRevoke) Run(ctx context.Context, a *app) error {
	if err := a.openExisting(ctx); err != nil {
		return err
	}
	keys, err := a.engine.Credentials(ctx, a.owner, schemas.APIKey)
	if err != nil {
		return err
	}
	opened, _ := a.engine.Authenticate(ctx, c.Key, "")
	keys = slices.DeleteFunc(keys, func(key schemas.Credential) bool {
		return !key.RevokedAt.IsZero() || key.ID != opened.ID && key.ID != parse.ID(c.Key) && key.Name != c.Key
	})
	if len(keys) != 1 {
		return fmt.Errorf("%d active keys match; give one's id from `gyrus key list`", len(keys))
	}
	key, err := a.engine.Revoke(ctx, a.owner, keys[0].ID)
	if err != nil {
		return err
	}
	return a.print(key, func(w io.Writer) { row(w, "Revoked "+key.Name+".") })
}
