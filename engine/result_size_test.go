package engine_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"gyrus/engine/enginetest"
	"gyrus/schemas"
)

func TestContextStaysSmall(t *testing.T) {
	shared := enginetest.New(t, enginetest.WithoutModels)
	for _, words := range []string{"holds the winter tyres and ", "部署前必须备份数据库"} {
		f := shared.Fresh(t, schemas.Autonomous)
		for i := range 19 {
			kind := schemas.Fact
			if i >= 15 {
				kind = schemas.Routine
			}
			body := fmt.Sprintf("Crate %d %s", i, strings.Repeat(words, 25))
			if written := f.Write(f.Agent, enginetest.Learning(kind, body)); i < 8 {
				f.Do(f.Person, "pin", written.ID)
			}
		}
		found := enginetest.Must(f.Context(t.Context(), f.Agent, schemas.ContextArgs{WorkspaceID: f.Workspace.ID.String()}))(t)
		data := enginetest.Must(json.Marshal(found))(t)
		if len(data) > 8000 || len(found.Pinned) != 8 || len(found.Facts) != 7 || len(found.Routines) != 4 || !strings.HasPrefix(found.Facts[0].Snippet, "Crate 14") {
			t.Errorf("got %d bytes: %s", len(data), data)
		}
	}
}

func TestBatchKeepsTheLikeliestSimilarClaims(t *testing.T) {
	f := enginetest.New(t)
	args := schemas.ReflectArgs{WorkspaceID: f.Workspace.ID.String()}
	for i := range 12 {
		args.Learnings = append(args.Learnings, enginetest.Learning(schemas.Fact, fmt.Sprintf("Crate %d in the cellar holds winter tyres and some paint.", i+1)))
	}
	found := enginetest.Must(f.Reflect(t.Context(), f.Agent, args))(t)
	if data := enginetest.Must(json.Marshal(found.Results))(t); len(data) > 8000 || len(found.Results[11].Similar) == 0 {
		t.Errorf("got %d bytes: %s", len(data), data)
	}
}

func TestAFullBatchStaysSmall(t *testing.T) {
	f := enginetest.New(t)
	for _, confidence := range []float64{0.9, 0.5} {
		args := schemas.ReflectArgs{WorkspaceID: f.Workspace.ID.String()}
		for i := range 25 {
			learning := enginetest.Learning(schemas.Fact, fmt.Sprintf("Crate %d in the cellar holds %v litres of paint.", i+1, 10*confidence))
			learning.Confidence = &confidence
			args.Learnings = append(args.Learnings, learning)
		}
		found := enginetest.Must(f.Reflect(t.Context(), f.Agent, args))(t)
		data := enginetest.Must(json.Marshal(found))(t)
		if len(data) > 8192 || len(found.Results) != 25 || found.Note == "" || confidence > 0.75 && !strings.Contains(string(data), "claim_id") {
			t.Errorf("got %d bytes: %s", len(data), data)
		}
	}
}
