package replay

import (
	"context"
	"crypto/sha256"
	"sync"
	"time"

	"gyrus/engine"
	"gyrus/schemas"
)

// retryWithin is how long after an unanswered request the same one counts as its retry.
const retryWithin = 5 * time.Minute

// Unanswered finds the retries of requests that have no idempotency key. The same request may well be meant twice,
// so it is a retry only if the caller hung up on the first. The zero value is ready to use, and knows this process only.
type Unanswered struct {
	mutex    sync.Mutex
	attempts map[*attempt]bool
}

// attempt is a request that is under way, or that was carried out after its caller had gone.
type attempt struct {
	credential schemas.ID
	hash       [sha256.Size]byte
	hungUp     func() bool
	done       chan struct{}
	// key, once done, is the idempotency key under which the answer is kept. It is empty if there is none.
	key string
}

// Once runs a command, unless it is the retry of one that took effect. That gets the answer that the first did not.
func (u *Unanswered) Once(ctx context.Context, e *engine.Engine, request Request, command Command) ([]byte, error) {
	own := &attempt{credential: request.Credential, hash: sha256.Sum256(request.Content), hungUp: func() bool { return ctx.Err() != nil }, done: make(chan struct{})}
	defer close(own.done)
	if first := u.begin(own); first != nil {
		<-first.done
		own.key = first.key
	}
	var answer []byte
	var workspace schemas.Workspace
	var err error
	if request.Key = own.key; request.Key != "" {
		answer, err = Once(context.WithoutCancel(ctx), e, request, command)
	} else if answer, workspace, err = command(ctx); err == nil && own.hungUp() {
		// Kept in Postgres like any other answer, so that forget reaches it.
		own.key = "unanswered " + schemas.NewID().String()
		request.Key = own.key
		_, err = Once(context.WithoutCancel(ctx), e, request, func(context.Context) ([]byte, schemas.Workspace, error) { return answer, workspace, nil })
	}
	if own.key != "" && own.hungUp() {
		time.AfterFunc(retryWithin, func() { u.end(own) })
	} else {
		u.end(own)
	}
	return answer, err
}

// begin notes an attempt, and returns the one that it retries, or nil. Each is retried once.
func (u *Unanswered) begin(own *attempt) (first *attempt) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	for other := range u.attempts {
		if other.credential == own.credential && other.hash == own.hash && other.hungUp() {
			first = other
		}
	}
	delete(u.attempts, first)
	if u.attempts == nil {
		u.attempts = map[*attempt]bool{}
	}
	u.attempts[own] = true
	return first
}

func (u *Unanswered) end(a *attempt) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	delete(u.attempts, a)
}
