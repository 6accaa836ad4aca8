package commands

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"gyrus/engine"
	"gyrus/engine/accounts"
	"gyrus/engine/agents"
	"gyrus/engine/chat"
	"gyrus/engine/documents"
	"gyrus/engine/hub"
	"gyrus/engine/objects"
	"gyrus/engine/replay"
	"gyrus/engine/review"
	"gyrus/engine/sessions"
	"gyrus/engine/upkeep"
	"gyrus/engine/vault"
	"gyrus/internal/arguments"
	"gyrus/schemas"
)

// Parts are what the commands run on. One may be nil if none of its commands
// is called; Hub also holds the tool switches, which every agent's call needs.
type Parts struct {
	Engine    *engine.Engine
	Accounts  *accounts.Accounts
	Review    *review.Service
	Sessions  *sessions.Service
	Upkeep    *upkeep.Service
	Vault     *vault.Vault
	Documents *documents.Library
	Objects   *objects.Graph
	Chat      *chat.Chat
	Agents    *agents.Agents
	Hub       *hub.Hub
}

// declare lists every command.
func declare(p Parts) []*Command {
	return slices.Concat(
		memoryCommands(p), briefingCommands(p), sessionCommands(p), reviewCommands(p), memberCommands(p),
		vaultCommands(p), documentCommands(p), graphCommands(p), agentCommands(p), hubCommands(p), adminCommands(p),
	)
}

// Table holds every command. Once filled, it is safe for concurrent use.
type Table struct {
	parts    Parts
	commands []*Command
	byName   map[string]*Command
	tools    []schemas.BuiltinTool
	// unanswered are the writes without an idempotency key whose callers may retry them.
	unanswered replay.Unanswered
}

// New returns a filled table.
func New(p Parts) *Table {
	t := &Table{}
	t.Fill(p)
	return t
}

// Fill declares the commands on some parts. It is apart from New because
// the hub and the agents need the table before the table can have them.
func (t *Table) Fill(p Parts) {
	t.parts, t.commands, t.byName = p, declare(p), map[string]*Command{}
	for _, c := range t.commands {
		t.byName[c.Name] = c
		if c.In == nil {
			c.In = p.namedWorkspace
		}
		if c.TakesIdempotencyKey() {
			maps.Copy(c.Arguments.Properties, arguments.SchemaFor[retryArgs]().Properties)
		}
		if c.IsTool() {
			schema, _ := json.Marshal(c.Arguments) // It holds only texts and finite numbers.
			t.tools = append(t.tools, schemas.BuiltinTool{
				ToolDefinition: schemas.ToolDefinition{ToolName: c.Name, Description: c.Description, InputSchema: schema},
				Toolset:        c.Toolset, Repeatable: c.SafeToRepeat() && !c.OpenWorld,
			})
		}
	}
	slices.SortFunc(t.tools, func(a, b schemas.BuiltinTool) int { return strings.Compare(a.ToolName, b.ToolName) })
}

// All returns the commands in the order of their declaration.
func (t *Table) All() []*Command { return slices.Clone(t.commands) }

// Find returns the command of a name, or nil.
func (t *Table) Find(name string) *Command { return t.byName[name] }

// Tools describes the commands that are tools, by name.
func (t *Table) Tools() []schemas.BuiltinTool { return slices.Clone(t.tools) }
