package mcp

import (
	"context"

	"gyrus/internal/auth"
	"gyrus/schemas"
)

// explainRefusal tells an app with a read-only grant how it gets more. The refusal is an ordinary failed
// result, because clients turn HTTP 403 into an error of their own, which never reaches the model.
func explainRefusal(ctx context.Context, err error) error {
	credential := auth.CredentialFrom(ctx)
	if schemas.CodeOf(err) != schemas.Forbidden || credential.Kind != schemas.Grant || credential.Level != schemas.Read {
		return err
	}
	return schemas.Errorf(schemas.Forbidden, "%v. This app was connected as read only; to let it write, the user connects it again and chooses \"Read and write\"", err)
}
