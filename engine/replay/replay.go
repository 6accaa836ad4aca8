// Package replay carries out a request at most once for each idempotency key, and repeats its answer after that.
// The answers are kept in Postgres, so every replica knows them.
package replay

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"gyrus/engine"
	"gyrus/internal/store"
	"gyrus/schemas"
)

const keptFor = 24 * time.Hour

// Request is a call that carries an idempotency key.
type Request struct {
	Credential schemas.ID
	Key        string
	// Content is the command's name and its arguments.
	Content []byte
	// CallsOut is set if the command asks an outside service, which may act without answering.
	CallsOut bool
}

// Command returns its answer, and the workspace as it stood before the command ran.
type Command func(context.Context) ([]byte, schemas.Workspace, error)

// Once runs a command, unless the credential has already used the key. A command that is
// refused frees its key. One that may have taken effect keeps it, even if it gave no answer.
func Once(ctx context.Context, e *engine.Engine, request Request, command Command) ([]byte, error) {
	hash, now := sha256.Sum256(request.Content), e.Now()
	earlier, err := e.DB.ClaimReplay(ctx, request.Credential, request.Key, hash[:], now, now.Add(-keptFor))
	if err != nil {
		return nil, fmt.Errorf("look up the idempotency key: %w", err)
	}
	if earlier != nil {
		return repeatAnswer(earlier, hash[:])
	}

	// A client that hangs up will ask again, so the request runs to its end.
	ctx = context.WithoutCancel(ctx)
	answer, workspace, err := command(ctx)
	switch code := schemas.CodeOf(err); {
	case err == nil:
		return answer, e.DB.AnswerReplay(ctx, request.Credential, request.Key, workspace, string(answer))
	case code == schemas.Internal, code == schemas.Unavailable && request.CallsOut:
		return nil, err
	default:
		return nil, errors.Join(err, e.DB.ReleaseReplay(ctx, request.Credential, request.Key))
	}
}

func repeatAnswer(earlier *store.Replay, hash []byte) ([]byte, error) {
	switch {
	case !bytes.Equal(earlier.RequestHash, hash):
		return nil, schemas.Errorf(schemas.Conflict, "this idempotency key was used for a different request; send a new one")
	case earlier.Answer == nil:
		return nil, schemas.Errorf(schemas.Conflict, "the request with this idempotency key is still under way, or was interrupted. "+
			"If a retry in a moment says the same, check whether it took effect, and if not send it with a new key")
	case *earlier.Answer == "":
		return nil, schemas.Errorf(schemas.Conflict, "the request with this idempotency key was carried out; its answer is not kept, since it named a memory that is forgotten")
	}
	return []byte(*earlier.Answer), nil
}
