// Package replay runs a request once for each idempotency key, and repeats its answer after that.
package replay

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"time"

	"gyrus/engine"
	"gyrus/internal/validate"
	"gyrus/schemas"
)

const (
	keptFor = 24 * time.Hour
	// abandonedAfter is when a request that never ended, as after a crash, may be run again.
	abandonedAfter = 5 * time.Minute
)

// Keeper keeps the answers in Postgres, so that every replica knows them.
type Keeper struct{ engine *engine.Engine }

type workspaceKey struct{}

// New returns a keeper. It notes which workspace each answer concerns, so that
// forgetting a memory or deleting the workspace reaches the answer.
func New(e *engine.Engine) *Keeper {
	e.OnGrant(func(ctx context.Context, workspace schemas.Workspace, _ schemas.Level) error {
		if noted, ok := ctx.Value(workspaceKey{}).(*schemas.ID); ok {
			*noted = workspace.ID
		}
		return nil
	})
	return &Keeper{engine: e}
}

// Once runs a command, unless the credential has already sent the same request
// under the key. A command that fails leaves the key free.
func (k *Keeper) Once(ctx context.Context, credential schemas.ID, key string, request []byte, command func(context.Context) ([]byte, error)) ([]byte, error) {
	err := validate.Struct(struct {
		Key string `json:"the Idempotency-Key" validate:"max=255"`
	}{key})
	if err != nil {
		return nil, err
	}
	hash, now, db := sha256.Sum256(request), k.engine.Now(), k.engine.DB
	earlier, err := db.ClaimReplay(ctx, credential, key, hash[:], now, now.Add(-abandonedAfter), now.Add(-keptFor))
	switch {
	case err != nil:
		return nil, err
	case earlier == nil:
	case !bytes.Equal(earlier.RequestHash, hash[:]):
		return nil, schemas.Errorf(schemas.Conflict, "this Idempotency-Key was used for a different request")
	case earlier.Answer == nil:
		return nil, schemas.Errorf(schemas.Conflict, "the request with this Idempotency-Key is still under way")
	case *earlier.Answer == "":
		return nil, schemas.Errorf(schemas.Conflict, "the request with this Idempotency-Key was carried out, and its memory has since been forgotten")
	default:
		return []byte(*earlier.Answer), nil
	}

	// A client that hangs up will ask again, so the request runs to its end.
	ctx = context.WithoutCancel(ctx)
	var workspace schemas.ID
	answer, err := command(context.WithValue(ctx, workspaceKey{}, &workspace))
	if err != nil {
		return nil, errors.Join(err, db.ReleaseReplay(ctx, credential, key))
	}
	return answer, db.AnswerReplay(ctx, credential, key, workspace, string(answer))
}
