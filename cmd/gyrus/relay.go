package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"gyrus/internal/bridge"
	"gyrus/internal/localpg"
	"gyrus/mcp"
	"gyrus/schemas"
)

// remoteSettings name the server for a command that is its client.
type remoteSettings struct {
	URL string `env:"GYRUS_URL" help:"The server that gyrus stdio, hook, remember, search and briefing use. Default: that of the data folder's server."`
	Key string `env:"GYRUS_KEY" help:"The API key for the server at GYRUS_URL, and for that of the data folder if gyrus stdio or hook use it. Default: one that is made on first use and kept in the data folder."`
}

func (r remoteSettings) remote(ctx context.Context, a *app, kept keptKey) (remote bridge.Remote, err error) {
	remote = bridge.Remote{URL: bridge.Base(cmp.Or(r.URL, a.localAddress())), Key: strings.TrimSpace(r.Key)}
	switch {
	case remote.Key != "":
	case r.URL != "":
		err = errors.New("GYRUS_URL needs GYRUS_KEY; `gyrus key create --name NAME` on the server makes one")
	default:
		remote.Key, err = kept.obtain(ctx, a)
	}
	return remote, err
}

// keptKey is a key that a command keeps in the data folder. An agent's that was revoked is not replaced unasked.
type keptKey struct {
	name   string
	access schemas.Level
}

var (
	stdioKey = keptKey{"stdio", schemas.Write}
	hookKey  = keptKey{"hook", schemas.Read}
	// captureKey is for a hook that stores conversations or makes workspaces.
	captureKey = keptKey{"capture", schemas.Write}
	// ownerKey is for the commands that act as the owner.
	ownerKey = keptKey{"owner", schemas.Manage}
)

func (k keptKey) path(a *app) string { return filepath.Join(a.Data, k.name+".key") }

func (k keptKey) read(a *app) string {
	key, _ := os.ReadFile(k.path(a))
	return strings.TrimSpace(string(key))
}

// create needs the app to be open.
func (k keptKey) create(ctx context.Context, a *app) (string, error) {
	var key schemas.NewKey
	var err error
	if k == ownerKey {
		key, err = a.engine.CreatePersonKey(ctx, a.owner)
	} else {
		key, err = a.engine.CreateKey(ctx, a.owner, schemas.CreateKeyArgs{Name: k.name, Access: k.access})
	}
	if err != nil {
		return "", err
	}
	return key.Key, cmp.Or(os.MkdirAll(a.Data, 0o700), os.WriteFile(k.path(a), []byte(key.Key+"\n"), 0o600))
}

func (k keptKey) obtain(ctx context.Context, a *app) (string, error) {
	if key := k.read(a); key != "" {
		return key, nil
	}
	if a.DatabaseURL == "" && !localpg.Served(a.Data) {
		return "", fmt.Errorf("no server with a private database is running in %s; start it with `gyrus serve`, or set GYRUS_KEY", a.Data)
	}
	// The database is let go at once, so that a long-lived relay does not hold up the server's exit.
	opened := newApp(a.settings)
	defer opened.close()
	if err := opened.openExisting(ctx); err != nil {
		return "", err
	}
	return k.create(ctx, opened)
}

// untilDone runs work that reads standard input, which no context can interrupt.
func untilDone(ctx context.Context, work func() error) error {
	finished := make(chan error, 1)
	go func() { finished <- work() }()
	select {
	case err := <-finished:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

type stdioCommand struct {
	PerProject bool           `help:"Use the workspace of the repository that the client runs in, made on first use."`
	Remote     remoteSettings `embed:""`
}

func (c *stdioCommand) Run(ctx context.Context, a *app) error {
	var oneKey sync.Mutex
	relay := &bridge.Stdio{Out: os.Stdout, Log: os.Stderr, RequestBytesMax: mcp.RequestBytesMax, Remote: func(ctx context.Context) (bridge.Remote, error) {
		oneKey.Lock()
		defer oneKey.Unlock()
		return c.Remote.remote(ctx, a, stdioKey)
	}}
	if c.PerProject {
		p, err := projectAt(ctx, ".")
		if err != nil {
			return err
		}
		relay.Project = &p
	}
	if err := untilDone(ctx, func() error { return relay.Relay(ctx, os.Stdin) }); ctx.Err() == nil {
		return err
	}
	return nil // A signal is how clients end their subprocesses.
}
