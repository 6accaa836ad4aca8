package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"gyrus/internal/clients"
	"gyrus/schemas"
)

type connectCommand struct {
	Client    string        `arg:"" optional:"" help:"The client, such as claude-code. Without one, they are listed."`
	Name      string        `help:"The key's name, which memories show as their source. Default: the client's."`
	Access    schemas.Level `default:"write" enum:"read,write,manage" help:"read, write, or manage to act with a person's say."`
	Workspace []string      `sep:"none" placeholder:"ID" help:"Limit it to this workspace, by id or name; repeatable. Default: all, later ones too."`
	Tools     []string      `default:"memory" placeholder:"LIST" help:"Toolsets, comma-separated. Default: memory."`
	Public    bool          `help:"Use the server's public address, for a client on another machine."`
	Program   string        `env:"GYRUS_CLIENT_PROGRAM" placeholder:"PATH" help:"For gyrus connect: where the client finds gyrus, if it runs as another user or outside the server's container. Hooks then get an address and a key of their own."`
	Hooks     bool          `help:"For claude-code: print instead the settings that add memories to every conversation and prompt."`
	Flags     hookFlags     `embed:""`
}

func (c *connectCommand) Run(ctx context.Context, a *app) error {
	if c.Client == "" {
		return a.print(clients.All, func(w io.Writer) {
			for _, client := range clients.All {
				row(w, "gyrus connect "+client.ID, client.Name)
			}
		})
	}
	client, err := clients.Find(c.Client)
	if err != nil {
		return err
	}
	if err := c.check(client); err != nil {
		return err
	}
	if err := a.open(ctx); err != nil {
		return err
	}
	place := clients.Place{Address: a.localAddress(), Program: cmp.Or(c.Program, program())}
	if c.Public {
		place.Address = a.publicAddress()
	}
	var setup clients.Setup
	if c.Hooks {
		setup, err = c.hooks(ctx, a, place.Address)
	} else {
		place.PerProject = c.Flags.PerProject
		setup, err = client.Connect(ctx, a.engine, a.owner, place, schemas.CreateKeyArgs{Name: c.Name, Access: c.Access, Workspaces: c.Workspace, Tools: c.Tools})
	}
	if err != nil {
		return err
	}
	// Only the configuration goes to standard output, so that it can be piped.
	return a.print(setup, func(w io.Writer) {
		fmt.Fprintf(os.Stderr, "%s\n\n", setup.Where)
		_, _ = fmt.Fprintln(w, setup.Config)
	})
}

func (c *connectCommand) check(client clients.Client) error {
	switch {
	case c.Hooks && (client.ID != clients.ClaudeCode || len(c.Workspace) > 1):
		return errors.New("--hooks is for claude-code, with at most one --workspace")
	case c.Flags.Capture && !c.Hooks:
		return errors.New("--capture needs --hooks")
	case c.Flags.PerProject && (client.ID != clients.ClaudeCode || len(c.Workspace) > 0):
		return errors.New("--per-project is for claude-code, with no --workspace")
	}
	return nil
}

// hooks puts no key in the command, which every user of the machine can see while it runs.
// A hook reads its key from the data folder or, where it cannot reach that, from its environment.
func (c *connectCommand) hooks(ctx context.Context, a *app, address string) (clients.Setup, error) {
	command, elsewhere := []string{program(), "hook", "--data", a.Data}, c.Public || c.Program != ""
	if elsewhere {
		command = []string{cmp.Or(c.Program, "gyrus"), "hook"}
	}
	for _, name := range c.Workspace {
		workspace, err := a.engine.Authorize(ctx, a.owner, name, schemas.Read)
		if err != nil {
			return clients.Setup{}, err
		}
		command = append(command, "--workspace", workspace.ID.String())
	}
	command, kept := append(command, c.Flags.args()...), c.Flags.key()
	if elsewhere {
		key, err := a.engine.CreateKey(ctx, a.owner, schemas.CreateKeyArgs{Name: cmp.Or(c.Name, kept.name), Access: kept.access, Workspaces: c.Workspace})
		return clients.Hooks(map[string]string{"GYRUS_URL": address, "GYRUS_KEY": key.Key}, c.Flags.Capture, command...), err
	}
	_, err := a.engine.Authenticate(ctx, kept.read(a), "")
	if schemas.CodeOf(err) == schemas.Unauthorized {
		_, err = kept.create(ctx, a)
	}
	return clients.Hooks(nil, c.Flags.Capture, command...), err
}

// program is this binary's absolute path. A link is left as it is, since an upgrade may move its target.
func program() string {
	path, err := exec.LookPath(os.Args[0])
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		path, _ = os.Executable()
	}
	return cmp.Or(path, "gyrus")
}

// commandLine is what to type, in any folder, to run a command on this installation.
func (a *app) commandLine(args ...string) string {
	words := append([]string{program()}, args...)
	if onPath, _ := exec.LookPath("gyrus"); onPath == words[0] {
		words[0] = "gyrus"
	}
	if usual := (settings{}); usual.AfterApply() != nil || usual.Data != a.Data {
		words = append(words, "--data", a.Data)
	}
	if a.DatabaseURL != "" {
		// The URL may hold a password. This makes a shell that lacks it say so.
		return `GYRUS_DATABASE_URL="${GYRUS_DATABASE_URL:?}" ` + clients.ShellLine(words...)
	}
	return clients.ShellLine(words...)
}
