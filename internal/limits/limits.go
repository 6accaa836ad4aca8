// Package limits keeps each credential and each organization within its rates.
//
// A transport enters a request, which counts against its caller. The command
// that it then runs is charged as a read or a write to the organization of its
// workspace, so MCP, REST, the dashboard and agents share those budgets.
package limits

import (
	"context"
	"fmt"
	"math"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"gyrus/internal/fault"
	"gyrus/schemas"
)

// Rate allows PerMinute events a minute, at most Burst of them at once. A zero
// PerMinute is no limit, and a zero Burst is a minute's worth.
type Rate struct{ PerMinute, Burst int }

// Config holds the limits. A signed-in person counts as a key.
type Config struct {
	KeyRequests, KeyWrites                Rate
	OrganizationReads, OrganizationWrites Rate
	// KeyConcurrent is how many requests of one key may be under way, or 0 for
	// any number. Writes may take half of them, so that reads always have room.
	KeyConcurrent int
}

// Limiter counts for one process. It is safe for concurrent use.
type Limiter struct {
	config Config
	now    func() time.Time

	mu      sync.Mutex
	buckets map[budget]*rate.Limiter
	// busy counts the requests and writes under way.
	busy    map[budget]int
	sweptAt time.Time
}

// budget is one rate of one key or organization.
type budget struct {
	Rate
	owner schemas.ID
	what  string
}

// New returns a limiter that reads a clock.
func New(config Config, now func() time.Time) *Limiter {
	return &Limiter{config: config, now: now, buckets: map[budget]*rate.Limiter{}, busy: map[budget]int{}}
}

// request is what one request has paid for. The limiter's mutex guards it.
type request struct {
	limiter *Limiter
	caller  schemas.ID
	held    []budget
	ended   bool
	refusal *schemas.Error
}

type requestKey struct{}

// Enter counts a request, or fails with Limited. Run the request's commands
// with the returned context, and call leave when it is over.
func (l *Limiter) Enter(ctx context.Context, caller schemas.Caller) (_ context.Context, leave func(), _ error) {
	if caller.NoRateLimit {
		return ctx, func() {}, nil
	}
	r := &request{limiter: l, caller: caller.ID}
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.take(r, l.config.KeyConcurrent, budget{l.config.KeyRequests, caller.ID, "requests by this key"}); err != nil {
		return ctx, nil, err
	}
	return context.WithValue(ctx, requestKey{}, r), func() { l.leave(r) }, nil
}

// Do runs a command as one request of a caller that would rather wait than be
// refused. A refused command has changed nothing, so it is run again.
func (l *Limiter) Do(ctx context.Context, caller schemas.Caller, command func(context.Context) error) error {
	for {
		entered, leave, err := l.Enter(ctx, caller)
		if err == nil {
			err = command(entered)
			leave()
		}
		if schemas.CodeOf(err) != schemas.Limited {
			return err
		}
		select {
		case <-time.After(time.Duration(max(fault.Public(err).RetryAfter, 1)) * time.Second):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (l *Limiter) leave(r *request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, b := range r.held {
		if l.busy[b]--; l.busy[b] == 0 {
			delete(l.busy, b)
		}
	}
	r.held, r.ended = nil, true
}

// Charge counts a command that needs a level against the request that the context has entered, if any,
// or fails with Limited. Above Read it is a write. The organization is zero for a command that acts in no workspace.
func Charge(ctx context.Context, organization schemas.ID, level schemas.Level) error {
	r, entered := ctx.Value(requestKey{}).(*request)
	if !entered {
		return nil
	}
	l := r.limiter
	reads, writes := l.config.OrganizationReads, l.config.OrganizationWrites
	if organization == (schemas.ID{}) {
		reads, writes = Rate{}, Rate{}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if level == schemas.Read {
		return l.take(r, 0, budget{reads, organization, "reads in this organization"})
	}
	return l.take(r, (l.config.KeyConcurrent+1)/2,
		budget{l.config.KeyWrites, r.caller, "writes by this key"}, budget{writes, organization, "writes in this organization"})
}

// take spends one event of each budget, or of none. With concurrent above 0,
// the request also holds one of that many places in the first until it ends.
func (l *Limiter) take(r *request, concurrent int, budgets ...budget) error {
	holds := concurrent > 0 && !r.ended
	if holds && l.busy[budgets[0]] >= concurrent {
		return r.refuse(1, "too many %s at once: the limit is %d", budgets[0].what, concurrent)
	}
	now := l.now()
	l.sweep(now)
	for _, b := range budgets {
		if bucket := l.bucket(b); b.PerMinute > 0 && bucket.TokensAt(now) < 1 {
			seconds := math.Ceil((1 - bucket.TokensAt(now)) / float64(bucket.Limit()))
			return r.refuse(int(seconds), "too many %s: the limit is %d a minute", b.what, b.PerMinute)
		}
	}
	for _, b := range budgets {
		l.bucket(b).AllowN(now, 1)
	}
	if holds {
		l.busy[budgets[0]]++
		r.held = append(r.held, budgets[0])
	}
	return nil
}

func (r *request) refuse(seconds int, format string, args ...any) error {
	message := fmt.Sprintf(format, args...) + fmt.Sprintf("; try again in %d s", seconds)
	r.refusal = &schemas.Error{Code: schemas.Limited, Message: message, RetryAfter: seconds}
	return r.refusal
}

func (l *Limiter) bucket(b budget) *rate.Limiter {
	if l.buckets[b] == nil {
		burst := b.Burst
		if burst == 0 {
			burst = b.PerMinute
		}
		l.buckets[b] = rate.NewLimiter(rate.Limit(b.PerMinute)/60, burst)
	}
	return l.buckets[b]
}

// sweep drops the buckets that have filled up again, which are as good as new ones.
func (l *Limiter) sweep(now time.Time) {
	if now.Sub(l.sweptAt) < time.Minute {
		return
	}
	l.sweptAt = now
	for b, bucket := range l.buckets {
		if bucket.TokensAt(now) >= float64(bucket.Burst()) {
			delete(l.buckets, b)
		}
	}
}
