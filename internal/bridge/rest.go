package bridge

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"gyrus/schemas"
)

// OpenProject returns the id of a project's workspace, which the server makes on first use.
func (r Remote) OpenProject(ctx context.Context, p schemas.Project) (string, error) {
	var workspace schemas.Workspace
	err := r.postREST(ctx, "/projects", p, &workspace)
	return workspace.ID.String(), err
}

// Capture adds to a session.
func (r Remote) Capture(ctx context.Context, args schemas.CaptureArgs) (result schemas.CaptureResult, err error) {
	err = r.postREST(ctx, "/sessions", args, &result)
	return result, err
}

// postREST runs a command that is no tool.
func (r Remote) postREST(ctx context.Context, route string, args, result any) error {
	body, err := json.Marshal(args)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.URL+"/api/v1"+route, bytes.NewReader(body))
	if err != nil {
		return err
	}
	return r.Do(request, result)
}

// Do sends a request to the REST API, and decodes its result. If the server refuses it, the error is a *schemas.Error.
func (r Remote) Do(request *http.Request, result any) error {
	response, err := r.withKey(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer := json.NewDecoder(io.LimitReader(response.Body, answerBytesMax))
	if response.StatusCode == http.StatusOK {
		return answer.Decode(result)
	}
	if refusal := new(schemas.Error); answer.Decode(refusal) == nil && refusal.Code != "" {
		return refusal
	}
	return fmt.Errorf("%s answered %s", r.URL, response.Status)
}
