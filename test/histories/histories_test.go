// Package histories_test plays random histories of every action on a workspace, and then undoes them.
// After each step it checks the promises of the write path; see checks_test.go.
package histories_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"gyrus/engine"
	. "gyrus/engine/enginetest"
	"gyrus/engine/files/filestest"
	"gyrus/engine/review"
	"gyrus/engine/transfer"
	"gyrus/engine/upkeep"
	"gyrus/schemas"
)

var (
	histories = flag.Int("histories", 200, "how many histories to play")
	firstSeed = flag.Int("first", 0, "the seed of the first history")
)

const (
	// players is how many histories are played at once. Each has a database and a clock to itself.
	players = 3
	// failuresMax is how many failing histories a player reports before it stops.
	failuresMax        = 3
	stepsMin, stepsMax = 6, 18
)

func TestHistories(t *testing.T) {
	answers := remember(t)
	for number := range players {
		t.Run(fmt.Sprint("player ", number), func(t *testing.T) {
			t.Parallel()
			p := newPlayer(t, answers)
			failures := 0
			for seed := *firstSeed + number; seed < *firstSeed+*histories && failures < failuresMax; seed += players {
				if script := scriptOf(seed); p.play(script) != "" {
					t.Errorf("history %d fails; -first %[1]d -histories 1 plays it again. Without the steps that make no difference:\n%s", seed, p.play(p.shrink(script)))
					failures++
				}
			}
		})
	}
}

// script is all the chance in a history. Each step has a seed of its own, so that others can be left out.
type script struct {
	mode schemas.ReviewMode
	// shuffled undoes the steps in a random order, and not newest first.
	shuffled bool
	steps    []uint64
	ending   uint64
}

func scriptOf(seed int) script {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	s := script{mode: schemas.Autonomous, shuffled: seed%2 == 1, ending: random.Uint64()}
	if random.IntN(8) == 0 {
		s.mode = schemas.Review
	}
	for range stepsMin + random.IntN(stepsMax-stepsMin+1) {
		s.steps = append(s.steps, random.Uint64())
	}
	return s
}

// player plays one history after another on an engine.
type player struct {
	t        *testing.T
	base     *filestest.Fixture
	review   *review.Service
	upkeep   *upkeep.Service
	transfer *transfer.Service
	// other is a second agent.
	other schemas.Caller
	start time.Time
}

func newPlayer(t *testing.T, models *rememberedModels) *player {
	f := filestest.New(t, func(config *engine.Config) { config.Models = models })
	return &player{
		t: t, base: f, review: review.New(f.Engine), upkeep: upkeep.New(f.Engine, nil), transfer: transfer.New(f.Engine, f.Objects),
		other: f.Key(schemas.Write), start: f.Now().Truncate(time.Hour),
	}
}

// shrink leaves out each step without which a script still fails.
func (p *player) shrink(s script) script {
	for before := 0; before != len(s.steps); {
		before = len(s.steps)
		for i := len(s.steps) - 1; i >= 0; i-- {
			shorter := s
			if shorter.steps = slices.Delete(slices.Clone(s.steps), i, i+1); p.play(shorter) != "" {
				s = shorter
			}
		}
	}
	return s
}

// history is one playing of a script, in a new workspace.
type history struct {
	*player
	*filestest.Fixture
	random *rand.Rand
	// folder holds the files that are imported.
	folder string
	log    []string
	// names are short ones for ids, for the log.
	names map[schemas.ID]string
	model
}

// failure is the panic that ends a history.
type failure string

// play returns the log of a history that fails, and else nothing.
func (p *player) play(s script) (log string) {
	p.base.Advance(p.start.Sub(p.base.Now()))
	h := &history{player: p, Fixture: p.base.Fresh(p.t, s.mode), folder: p.t.TempDir(), names: map[schemas.ID]string{}, model: newModel()}
	defer func() {
		Must(p.base.DeleteWorkspace(p.t.Context(), p.base.Unbound.Person, schemas.WorkspaceArgs{WorkspaceID: h.workspaceID()}))(p.t)
		switch why := recover().(type) {
		case nil:
		case failure:
			log = h.withNames(fmt.Sprintf("in %s mode:\n%s\nFAULT: %s", s.mode, strings.Join(h.log, "\n"), why))
		default:
			panic(why)
		}
	}()
	h.observe()
	for _, seed := range s.steps {
		h.random = rand.New(rand.NewPCG(seed, 0))
		h.step()
	}
	h.random = rand.New(rand.NewPCG(s.ending, 0))
	h.checkSearch()
	if h.random.IntN(4) > 0 {
		h.undoAll(s.shuffled)
		h.checkSearch()
	}
	if h.random.IntN(3) == 0 {
		h.forgetAll()
	}
	return ""
}

// undoAll reverts every decision that stands. Where a revert is refused it does as
// the refusal says, which must lead to a decision that can be reverted, and never in a circle.
func (h *history) undoAll(shuffled bool) {
	const revertsMax = 200
	for range revertsMax {
		left := h.now.standing()
		if len(left) == 0 {
			return
		}
		next := left[len(left)-1]
		if shuffled {
			next = pick(h.random, left)
		}
		var refused []schemas.ID
		for ; next != (schemas.ID{}); next = h.revert(h.Person, next) {
			if slices.Contains(refused, next) {
				h.failf("the decisions %v stand in each other's way", refused)
			}
			refused = append(refused, next)
		}
	}
	h.failf("reverts keep making new decisions")
}

func (h *history) workspaceID() string { return h.Workspace.ID.String() }

func (h *history) logf(format string, args ...any) {
	h.log = append(h.log, fmt.Sprintf(format, args...))
}

func (h *history) failf(format string, args ...any) { panic(failure(fmt.Sprintf(format, args...))) }

// must ends the history on an error.
func (h *history) must(err error) {
	if err != nil {
		h.failf("%v", err)
	}
}

func (h *history) withNames(text string) string {
	for id, name := range h.names {
		text = strings.ReplaceAll(text, id.String(), name)
	}
	return strings.ReplaceAll(text, schemas.ID{}.String(), "-")
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }
