// Package demo fills a workspace with a month of an invented billing project.
// Every note passes the real gate, and the real upkeep runs on the result.
package demo

import (
	"context"
	_ "embed"
	"strconv"
	"strings"
	"time"

	"gyrus/engine"
	"gyrus/engine/upkeep"
	"gyrus/internal/parse"
	"gyrus/schemas"
)

// project has a note on each line: days ago | writer | kind | title | body. The writer is a
// confident "agent", an "unsure" one, a "person", or a person who then "pinned" the note.
//
//go:embed project.txt
var project string

// Result says what became of the project's notes.
type Result struct {
	WorkspaceID schemas.ID              `json:"workspace_id"`
	Verdicts    map[schemas.Verdict]int `json:"verdicts"`
	Superseded  int                     `json:"superseded"`
	Briefing    schemas.Briefing        `json:"briefing"`
}

// Fill writes the project into a workspace, which it creates if no workspace has
// that id or name. It refuses one that was ever written to. The caller is a person.
func Fill(ctx context.Context, e *engine.Engine, u *upkeep.Service, person schemas.Caller, idOrName string) (Result, error) {
	workspace, err := e.Authorize(ctx, person, idOrName, schemas.Manage)
	if schemas.CodeOf(err) == schemas.NotFound && parse.ID(idOrName) == (schemas.ID{}) {
		workspace, err = e.CreateWorkspace(ctx, person, schemas.CreateWorkspaceArgs{Name: idOrName})
	}
	if err != nil {
		return Result{}, err
	}
	if workspace.Stamp != 0 {
		return Result{}, schemas.Errorf(schemas.Conflict, "workspace %q is already in use; name a new one for the demo", workspace.Name)
	}
	result := Result{WorkspaceID: workspace.ID, Verdicts: map[schemas.Verdict]int{}}
	for line := range strings.Lines(project) {
		written, err := write(ctx, e, person, workspace.ID, strings.Split(strings.TrimSpace(line), " | "))
		if err != nil {
			return result, err
		}
		result.Verdicts[written.Verdict]++
		result.Superseded += len(written.Superseded)
	}
	if result.Briefing, err = u.MakeBriefing(ctx, person, schemas.BriefingArgs{WorkspaceID: workspace.ID.String()}); err != nil {
		return result, err
	}
	for more := true; more && err == nil; {
		more, err = u.Consolidate(ctx, workspace.ID)
	}
	return result, err
}

func write(ctx context.Context, e *engine.Engine, person schemas.Caller, id schemas.ID, fields []string) (schemas.WriteResult, error) {
	daysAgo, err := strconv.Atoi(fields[0])
	if err != nil {
		return schemas.WriteResult{}, err
	}
	workspace, err := e.Authorize(ctx, person, id.String(), schemas.Manage)
	if err != nil {
		return schemas.WriteResult{}, err
	}
	writer, actor := fields[1], engine.Actor{Name: "demo-agent"}
	learning := schemas.Learning{
		Kind: fields[2], Title: fields[3], Body: strings.ReplaceAll(fields[4], `\n`, "\n"), Confidence: new(0.9),
		OccurredAt: e.Now().AddDate(0, 0, -daysAgo).Format(time.RFC3339Nano),
	}
	switch writer {
	case "unsure":
		learning.Confidence = new(0.6)
	case "person", "pinned":
		actor, learning.Confidence = engine.ActorOf(person, workspace), nil
	}
	results, err := e.Submit(ctx, workspace, actor, engine.Batch{Learnings: []schemas.Learning{learning}})
	if err != nil {
		return schemas.WriteResult{}, err
	}
	if writer == "pinned" {
		_, err = e.Manage(ctx, person, schemas.ManageArgs{ID: results[0].ID.String(), Action: "pin"})
	}
	return results[0], err
}
