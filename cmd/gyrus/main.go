// Gyrus is a self-hosted memory server for AI agents.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"
)

// version is set by the build.
var version = "dev"

type cli struct {
	Settings settings         `embed:""`
	Version  kong.VersionFlag `help:"Print the version."`

	Serve   serveCommand   `cmd:"" group:"Run" help:"Serve MCP at /mcp and the dashboard at /."`
	Service serviceCommand `cmd:"" group:"Run" help:"Keep the server running in the background, for this user."`
	Setup   setupCommand   `cmd:"" group:"Run" help:"Find the installed clients, and connect them after a yes."`
	Connect connectCommand `cmd:"" group:"Run" aliases:"mcp-guide" help:"Make a key for an MCP client, and print its configuration."`
	Stdio   stdioCommand   `cmd:"" group:"Run" help:"Relay MCP on standard input and output to a running server."`
	Hook    hookCommand    `cmd:"" group:"Run" help:"Answer a Claude Code hook event with memories, and with --capture store the conversation. It never blocks a prompt."`

	Remember rememberCommand `cmd:"" group:"Memories" help:"Store a memory, with your authority."`
	Search   searchCommand   `cmd:"" group:"Memories" help:"Search the memories."`
	Briefing briefingCommand `cmd:"" group:"Memories" help:"Make a briefing on the last seven days, and print it."`
	Import   importCommand   `cmd:"" group:"Memories" help:"Import a Markdown vault, documents, CLAUDE.md, past chats, an export, or the MCP memory server's file."`
	Export   exportCommand   `cmd:"" group:"Memories" help:"Write a whole workspace as JSONL, or as a Markdown vault."`
	Demo     demoCommand     `cmd:"" group:"Memories" help:"Fill a new workspace with an invented project, to see an inbox, a graph and a briefing."`

	Workspace workspaceCommand `cmd:"" group:"Access" help:"Create, list, change and delete workspaces."`
	Key       keyCommand       `cmd:"" group:"Access" help:"Create, list and revoke API keys."`
	SignIn    signInCommand    `cmd:"" group:"Access" help:"Print a one-time link that sets a dashboard password."`

	Backup  backupCommand  `cmd:"" group:"Maintenance" help:"Write everything to one file: memories, history, users, keys and settings."`
	Restore restoreCommand `cmd:"" group:"Maintenance" help:"Replace everything with a backup."`
	Ready   readyCommand   `cmd:"" group:"Maintenance" help:"Ask a running server whether it is ready, and what is degraded."`
	Doctor  doctorCommand  `cmd:"" group:"Maintenance" help:"Check Postgres and the models, look for stored secrets, and compare Qdrant and Neo4j with Postgres."`
	Reindex reindexCommand `cmd:"" group:"Maintenance" help:"Rebuild what Qdrant and Neo4j hold from Postgres."`
}

func newParser(c *cli) *kong.Kong {
	return kong.Must(c,
		kong.Name("gyrus"),
		kong.Description("A self-hosted memory server for AI agents. Start with `gyrus serve`."),
		kong.Vars{"version": "gyrus " + version},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	)
}

// gcPercent trades a few percent of processor time for a third less heap, most of which is the models and the index.
const gcPercent = 35

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	var c cli
	parser := newParser(&c)
	args := os.Args[1:]
	switch {
	case len(args) == 0:
		args = []string{"--help"}
	case args[0] == "help" || args[0] == "version":
		args = append(args[1:], "--"+args[0])
	}
	command, err := parser.Parse(args)
	parser.FatalIfErrorf(err)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	a := newApp(c.Settings)
	command.BindTo(ctx, (*context.Context)(nil))
	err = command.Run(a)
	a.close()
	interrupted := ctx.Err() != nil
	stop()
	if err != nil {
		if interrupted && errors.Is(err, context.Canceled) {
			err = errors.New("interrupted")
		}
		fmt.Fprintln(os.Stderr, "gyrus:", err)
		os.Exit(1)
	}
}
