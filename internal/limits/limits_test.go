package limits_test

import (
	"context"
	"testing"
	"time"

	. "gyrus/engine/enginetest"
	"gyrus/internal/fault"
	"gyrus/internal/limits"
	"gyrus/schemas"
)

type limited struct {
	*Fixture
	*limits.Limiter
	t *testing.T
}

func newLimited(t *testing.T, config limits.Config) limited {
	f := New(t, WithoutModels)
	return limited{f, limits.New(config, f.Now), t}
}

// begin starts a request that needs a level.
func (l limited) begin(caller schemas.Caller, level schemas.Level) (leave func(), err error) {
	var ctx context.Context
	if ctx, leave, err = l.Enter(l.t.Context(), caller); err != nil {
		return func() {}, err
	}
	workspace := Must(l.Authorize(ctx, caller, "", level))(l.t)
	return leave, limits.Charge(ctx, workspace.OrganizationID, level)
}

// want checks that exactly some requests pass, and that the next is told how many seconds to wait.
func (l limited) want(caller schemas.Caller, level schemas.Level, passes, seconds int) {
	l.t.Helper()
	for i := 0; i <= passes; i++ {
		leave, err := l.begin(caller, level)
		if leave(); i < passes && err != nil || i == passes && (err == nil || fault.Public(err).RetryAfter != seconds) {
			l.t.Fatalf("request %d of %d gave %v", i+1, passes, err)
		}
	}
}

func TestStrictProfile(t *testing.T) {
	t.Parallel()
	organization := limits.Rate{PerMinute: 120, Burst: 60}
	l := newLimited(t, limits.Config{KeyWrites: limits.Rate{PerMinute: 20, Burst: 10}, OrganizationReads: organization, OrganizationWrites: organization})
	for range 5 {
		l.want(l.Key(schemas.Write), schemas.Write, 10, 3)
	}
	l.want(l.Agent, schemas.Write, 10, 3)
	l.want(l.Person, schemas.Write, 0, 1)
	l.want(l.Agent, schemas.Read, 60, 1)
	l.want(l.Person, schemas.Read, 0, 1)
	stranger, _ := l.Stranger()
	l.want(stranger, schemas.Read, 60, 1)

	exempt := l.Agent
	exempt.NoRateLimit = true
	Must(l.begin(exempt, schemas.Write))(t)()
	l.Advance(6 * time.Second)
	l.want(l.Agent, schemas.Write, 2, 3)
}

func TestWritesLeaveRoomForReads(t *testing.T) {
	t.Parallel()
	l := newLimited(t, limits.Config{KeyConcurrent: 4, KeyRequests: limits.Rate{PerMinute: 9}})
	first := Must(l.begin(l.Agent, schemas.Write))(t)
	Must(l.begin(l.Agent, schemas.Write))(t)
	l.want(l.Agent, schemas.Write, 0, 1)
	Must(l.begin(l.Agent, schemas.Read))(t)
	Must(l.begin(l.Agent, schemas.Read))(t)
	l.want(l.Agent, schemas.Read, 0, 1)
	first()
	l.want(l.Agent, schemas.Write, 4, 7)
}
