package agents

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"gyrus/internal/fault"
	"gyrus/internal/store"
	"gyrus/internal/text"
	"gyrus/schemas"
)

const (
	// resultBytesMax is how much of a tool's result is kept and shown to the LLM.
	resultBytesMax    = 32 << 10
	workspaceArgument = "workspace_id"
)

// A run is fixed to one workspace, and must not change the selection of the key that started it.
var withheld = []string{"list_workspaces", "select_workspace"}

var errUnknownOutcome = schemas.Errorf(schemas.Unavailable, "this call was interrupted and is not repeated, since it may have taken effect; check before you call it again")

func (t *turn) offered(ctx context.Context) ([]schemas.BuiltinTool, error) {
	disabled, err := t.config.Disabled(ctx, t.caller)
	return slices.DeleteFunc(t.config.Toolbox.Tools(), func(tool schemas.BuiltinTool) bool {
		return !slices.Contains(t.caller.Toolsets, tool.Toolset) || slices.Contains(withheld, tool.ToolName) || slices.Contains(disabled, tool.ToolName)
	}), err
}

// withoutWorkspace hides the argument that the run fills in, and the one for retries, which the run handles.
func withoutWorkspace(schema json.RawMessage) json.RawMessage {
	var object struct {
		Type       string                     `json:"type"`
		Properties map[string]json.RawMessage `json:"properties"`
		Required   []string                   `json:"required,omitempty"`
	}
	_ = json.Unmarshal(schema, &object) // The schema is Gyrus's own.
	delete(object.Properties, workspaceArgument)
	delete(object.Properties, "idempotency_key")
	object.Required = slices.DeleteFunc(object.Required, func(name string) bool { return name == workspaceArgument })
	schema, _ = json.Marshal(object)
	return schema
}

// call runs one tool call. The step is marked before the call and again after
// it, so that a retry knows which call may have happened.
func (t *turn) call(ctx context.Context, step schemas.Step) error {
	at := slices.IndexFunc(t.tools, func(tool schemas.BuiltinTool) bool { return tool.ToolName == step.Tool })
	resumed := step.State == schemas.StepStarted
	if !resumed {
		step.State = schemas.StepStarted
		if claimed, err := t.engine.DB.AdvanceStep(ctx, t.run.ID, step, schemas.StepPending); err != nil || !claimed {
			return err
		}
	}
	var result json.RawMessage
	var err error
	switch {
	case at < 0:
		err = schemas.Errorf(schemas.Forbidden, "you have no tool named %q", step.Tool)
	case resumed && !t.tools[at].Repeatable:
		err = errUnknownOutcome
	default:
		if result, err = t.invoke(ctx, step); err != nil && ctx.Err() != nil {
			return err
		}
	}
	if step.State = schemas.StepDone; err != nil {
		step.State = schemas.StepFailed
		result, _ = json.Marshal(fault.Public(err))
	}
	sources, err := t.sources(ctx, step, result, at >= 0 && t.tools[at].Toolset == "vault")
	if err != nil {
		return err
	}
	if step.Text = string(result); len(result) > resultBytesMax {
		step.Text = step.Text[:resultBytesMax] + "… (cut short)"
	}
	step.Text = text.Storable(step.Text)
	return t.record(ctx, sources, func(ctx context.Context, q store.Queries, run store.Run) error {
		if run.Erased {
			step.Text = ""
		}
		_, err := q.AdvanceStep(ctx, run.ID, step, schemas.StepStarted)
		return err
	})
}

func (t *turn) invoke(ctx context.Context, step schemas.Step) (result json.RawMessage, err error) {
	var arguments map[string]any
	if json.Unmarshal([]byte(cmp.Or(strings.TrimSpace(step.Arguments), "{}")), &arguments) != nil || arguments == nil {
		return nil, schemas.Errorf(schemas.Invalid, "the arguments must be one JSON object")
	}
	arguments[workspaceArgument] = t.workspace.ID.String()
	err = t.config.Limiter.Do(ctx, t.caller, func(ctx context.Context) error {
		result, err = t.config.Toolbox.Call(ctx, t.caller, step.Tool, arguments)
		return err
	})
	return result, err
}
