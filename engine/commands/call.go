package commands

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"gyrus/engine"
	"gyrus/engine/replay"
	"gyrus/internal/arguments"
	"gyrus/internal/limits"
	"gyrus/internal/validate"
	"gyrus/schemas"
)

// IdempotencyKey is the name of the argument that makes a write safe to send again.
const IdempotencyKey = "idempotency_key"

type retryArgs struct {
	Key string `json:"idempotency_key" validate:"max=255" doc:"Optional: a new random string. Send the same one when you retry this call, and it is not carried out twice."`
}

// Call runs a command for a caller, and returns its result as one compact JSON value.
// Every transport comes through here, so the toolsets, idempotency keys, tool switches and rates hold for all alike.
func (t *Table) Call(ctx context.Context, caller schemas.Caller, name string, values map[string]any) (json.RawMessage, error) {
	c := t.Find(name)
	if c == nil {
		return nil, schemas.Errorf(schemas.NotFound, "there is no tool named %q", name)
	}
	if err := c.CheckToolset(caller); err != nil {
		return nil, err
	}
	result, err := t.callOnce(ctx, caller, c, values)
	if schemas.CodeOf(err) == schemas.Internal && ctx.Err() == nil {
		t.parts.Engine.Log.ErrorContext(ctx, "a command failed", "command", name, "error", err)
	}
	return result, err
}

// CheckToolset refuses a caller that lacks the command's toolset.
func (c *Command) CheckToolset(caller schemas.Caller) error {
	if c.Toolset == Admin || caller.Person || slices.Contains(caller.Toolsets, c.Toolset) {
		return nil
	}
	return schemas.Errorf(schemas.Forbidden, "this needs a key with the %s toolset", c.Toolset)
}

// callOnce runs a command, unless it is the retry of one that has run already.
func (t *Table) callOnce(ctx context.Context, caller schemas.Caller, c *Command, values map[string]any) (json.RawMessage, error) {
	run := func(ctx context.Context) ([]byte, schemas.Workspace, error) {
		return t.checkAndRun(ctx, caller, c, values)
	}
	if !c.TakesIdempotencyKey() {
		answer, _, err := run(ctx)
		return answer, err
	}
	var retry retryArgs
	if err := arguments.Decode(values, &retry); err != nil {
		return nil, err
	}
	if err := validate.Struct(retry); err != nil {
		return nil, err
	}
	values = maps.Clone(values)
	delete(values, IdempotencyKey)
	content, err := json.Marshal([]any{c.Name, values})
	if err != nil {
		return nil, err
	}
	request := replay.Request{Credential: caller.ID, Key: retry.Key, Content: content, CallsOut: c.OpenWorld}
	if retry.Key != "" {
		return replay.Once(ctx, t.parts.Engine, request, run)
	}
	// The same arguments are another request once another workspace is selected.
	request.Content = append(content, caller.Selected[:]...)
	return t.unanswered.Once(ctx, t.parts.Engine, request, run)
}

// checkAndRun finds the workspace of a call, applies its tool switch and its rates, and runs the command.
func (t *Table) checkAndRun(ctx context.Context, caller schemas.Caller, c *Command, values map[string]any) (_ []byte, workspace schemas.Workspace, _ error) {
	args, call, err := c.decode(values)
	if err != nil {
		return nil, workspace, err
	}
	ctx = engine.SharingLookup(ctx)
	if workspace, err = c.In(ctx, caller, values, c.Access); err != nil {
		// A malformed id is reported as malformed, rather than as not found.
		return nil, workspace, cmp.Or(validate.Struct(args), err)
	}
	// The switches are for agents: they do not lock a person out of the command line.
	if c.IsTool() && !caller.Person && workspace.ID != (schemas.ID{}) {
		if err := t.parts.Hub.CheckSwitch(ctx, workspace, c.Name); err != nil {
			return nil, workspace, err
		}
		caller.Tool = c.Name
	}
	if err := limits.Charge(ctx, workspace.OrganizationID, c.Access); err != nil {
		return nil, workspace, err
	}
	result, err := call(ctx, caller)
	if err != nil {
		return nil, workspace, err
	}
	answer, err := Encode(result)
	return answer, workspace, err
}

// Encode writes compact JSON. It leaves <, > and & as they are, since a model reads the text.
func Encode(value any) (json.RawMessage, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes()), err
}
