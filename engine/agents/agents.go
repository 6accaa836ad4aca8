// Package agents lets the LLM work with Gyrus's tools, for whoever starts a run and within their rights.
package agents

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"gyrus/engine"
	"gyrus/internal/limits"
	"gyrus/internal/llm"
	"gyrus/internal/parse"
	"gyrus/internal/text"
	"gyrus/internal/text/sensitive"
	"gyrus/schemas"
)

const (
	agentsShown       = 15
	instructionsShown = 160
)

// Defaults returns what an agent has where its description says nothing.
func Defaults() schemas.Agent {
	return schemas.Agent{Tools: []string{"memory"}, MaxSteps: 30, MaxSeconds: 300}
}

// Toolbox is where the tools are: the same that MCP clients get.
type Toolbox interface {
	Tools() []schemas.BuiltinTool
	// Call returns a tool's result, or fails as its command did.
	Call(ctx context.Context, caller schemas.Caller, tool string, arguments map[string]any) (json.RawMessage, error)
}

// Config holds the parts that runs need.
type Config struct {
	// Model may be nil, and then no run can start.
	Model   *llm.Client
	Toolbox Toolbox
	Limiter *limits.Limiter
	// Disabled names the tools that a caller cannot use.
	Disabled func(context.Context, schemas.Caller) ([]string, error)
}

// Agents runs the commands. It is safe for concurrent use.
type Agents struct {
	config Config
	engine *engine.Engine
	jobs   *river.Client[pgx.Tx]
}

// New returns the service.
func New(e *engine.Engine, config Config) (*Agents, error) {
	jobs, err := river.NewClient(riverpgxv5.New(e.DB.Pool), &river.Config{Logger: slog.New(slog.DiscardHandler)})
	return &Agents{config: config, engine: e, jobs: jobs}, err
}

// HasModel reports whether runs can start.
func (a *Agents) HasModel() bool { return a.config.Model != nil }

// find checks a command's arguments, and returns an agent in a workspace where the caller has a level.
func (a *Agents) find(ctx context.Context, caller schemas.Caller, args any, named schemas.AgentArgs, needed schemas.Level) (schemas.Agent, error) {
	workspace, err := a.engine.Open(ctx, caller, args, named.WorkspaceID, needed)
	if err != nil {
		return schemas.Agent{}, err
	}
	return a.engine.DB.Agent(ctx, workspace.ID, named.Agent)
}

// Create adds an agent. It needs Manage, since others will run it with their own rights.
func (a *Agents) Create(ctx context.Context, caller schemas.Caller, args schemas.CreateAgentArgs) (schemas.Agent, error) {
	workspace, err := a.engine.Open(ctx, caller, args, args.WorkspaceID, schemas.Manage)
	if err != nil {
		return schemas.Agent{}, err
	}
	return a.save(ctx, schemas.Agent{ID: schemas.NewID(), WorkspaceID: workspace.ID, CreatedAt: a.engine.Now()}, args.AgentFields)
}

// Replace describes an agent anew. It needs Manage.
func (a *Agents) Replace(ctx context.Context, caller schemas.Caller, args schemas.ReplaceAgentArgs) (schemas.Agent, error) {
	agent, err := a.find(ctx, caller, args, args.AgentArgs, schemas.Manage)
	if err != nil {
		return agent, err
	}
	return a.save(ctx, agent, args.AgentFields)
}

func (a *Agents) save(ctx context.Context, agent schemas.Agent, fields schemas.AgentFields) (schemas.Agent, error) {
	if err := engine.CheckWorkspaceName(fields.Name); err != nil {
		return agent, err
	}
	agent.Name, agent.Instructions, agent.UpdatedAt = strings.TrimSpace(fields.Name), sensitive.Mask(fields.Instructions), a.engine.Now()
	defaults := Defaults()
	agent.MaxSteps, agent.MaxSeconds = *cmp.Or(fields.MaxSteps, &defaults.MaxSteps), *cmp.Or(fields.MaxSeconds, &defaults.MaxSeconds)
	if agent.Tools = defaults.Tools; fields.Tools != nil {
		agent.Tools = append([]string{}, slices.Compact(slices.Sorted(slices.Values(fields.Tools)))...)
	}
	return agent, a.engine.DB.SaveAgent(ctx, agent)
}

// Get returns an agent. It needs Read.
func (a *Agents) Get(ctx context.Context, caller schemas.Caller, args schemas.AgentArgs) (schemas.Agent, error) {
	return a.find(ctx, caller, args, args, schemas.Read)
}

// List returns a page of a workspace's agents. It needs Read.
func (a *Agents) List(ctx context.Context, caller schemas.Caller, args schemas.NewestArgs) (list schemas.AgentList, err error) {
	workspace, err := a.engine.Open(ctx, caller, args, args.WorkspaceID, schemas.Read)
	if err != nil {
		return list, err
	}
	found, err := a.engine.DB.Agents(ctx, workspace.ID, parse.ID(args.Before), agentsShown+1)
	list.Agents, list.NextBefore = engine.CutPage(found, agentsShown, func(agent schemas.Agent) schemas.ID { return agent.ID })
	for i := range list.Agents {
		list.Agents[i].Instructions = text.Shorten(list.Agents[i].Instructions, instructionsShown)
	}
	return list, err
}

// Delete removes an agent with its runs. Those under way stop at their next step. It needs Manage.
func (a *Agents) Delete(ctx context.Context, caller schemas.Caller, args schemas.AgentArgs) (schemas.Deleted, error) {
	agent, err := a.find(ctx, caller, args, args, schemas.Manage)
	if err != nil {
		return schemas.Deleted{}, err
	}
	return schemas.Deleted{Deleted: true}, a.engine.DB.DeleteAgent(ctx, agent.ID)
}
