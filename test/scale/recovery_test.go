package scale

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"gyrus/engine"
	"gyrus/engine/change"
	"gyrus/engine/enginetest"
	"gyrus/engine/mirror"
	"gyrus/internal/store"
	"gyrus/schemas"
)

// copied is a workspace with a copy in one store, which a test can reach behind the mirror's back.
type copied struct {
	*enginetest.Fixture
	*mirror.Mirror
	t   *testing.T
	raw interface {
		Mark(context.Context, schemas.ID) (schemas.Mark, error)
		Reset(context.Context, schemas.Mark) error
		Count(context.Context, schemas.ID) (int, error)
	}
	apply func(schemas.Batch) error
}

// eachStore runs tests on an engine with Qdrant and on one with Neo4j. A read that falls back fails.
func eachStore(t *testing.T, tests map[string]func(*copied)) {
	for name, open := range map[string]func(*testing.T, *enginetest.Fixture) copied{
		"Qdrant": func(t *testing.T, f *enginetest.Fixture) copied {
			s := openQdrant(t, f.DB, anyQdrant(t))
			index := mirror.NewIndex(mirrorConfig(t, f.DB), s, named(""), unwanted{})
			f.Index = index
			return copied{Mirror: index.Mirror, raw: s, apply: func(batch schemas.Batch) error {
				_, err := s.Apply(t.Context(), batch, "", schemas.TermCounts{})
				return err
			}}
		},
		"Neo4j": func(t *testing.T, f *enginetest.Fixture) copied {
			s := openNeo4j(t, f.DB)
			g := mirror.NewGraph(mirrorConfig(t, f.DB), s)
			f.Graph, g.Fallback = g, unwanted{}
			return copied{Mirror: g.Mirror, raw: s, apply: func(batch schemas.Batch) error { return s.Apply(t.Context(), batch) }}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := enginetest.New(t, enginetest.WithoutModels)
			base := open(t, f)
			for name, test := range tests {
				t.Run(name, func(t *testing.T) {
					c := base
					c.Fixture, c.t = f.Fresh(t, schemas.Autonomous), t
					test(&c)
				})
			}
		})
	}
}

// moments writes Moments in sequence, each with an entity of its own, and returns their ids.
func (c *copied) moments(bodies ...string) (ids []schemas.ID) {
	var learnings []schemas.Learning
	for _, body := range bodies {
		learning := enginetest.Learning(schemas.Moment, body)
		learning.Entities = []string{"Ana", body}
		learnings = append(learnings, learning)
	}
	for _, result := range enginetest.Must(c.Reflect(c.t.Context(), c.Agent, schemas.ReflectArgs{WorkspaceID: c.Workspace.ID.String(), Learnings: learnings}))(c.t).Results {
		ids = append(ids, result.ID)
	}
	return ids
}

// sweep does what the periodic job and those that it queues do.
func (c *copied) sweep() {
	for _, workspace := range enginetest.Must(c.Sweep(c.t.Context()))(c.t) {
		must(c.t, c.CatchUp(c.t.Context(), workspace))
	}
}

func (c *copied) mark() schemas.Mark {
	return enginetest.Must(c.raw.Mark(c.t.Context(), c.Workspace.ID))(c.t)
}

// backup returns a function that puts the store back to what it should now hold.
func (c *copied) backup() (whole schemas.Batch, restore func()) {
	start := c.mark()
	start.Stamp = 0
	whole = enginetest.Must(c.DB.Page(c.t.Context(), start, store.PageSize{Memories: 1000, Bytes: 1 << 20}, true))(c.t)
	return whole, func() {
		must(c.t, c.raw.Reset(c.t.Context(), start))
		must(c.t, c.apply(whole))
	}
}

// expect checks the workspace's state. It has none once it is gone from both sides.
func (c *copied) expect(want mirror.State) (found mirror.Comparison) {
	c.t.Helper()
	all := enginetest.Must(c.Compare(c.t.Context()))(c.t)
	if at := slices.IndexFunc(all, func(o mirror.Comparison) bool { return o.Workspace == c.Workspace.ID }); at >= 0 {
		found = all[at]
	}
	if found.State != want {
		c.t.Fatalf("got %+v, want %q", found, want)
	}
	return found
}

// read searches, and reads a memory's relations.
func (c *copied) read(id schemas.ID) error {
	_, searchErr := c.Search(c.t.Context(), c.Agent, schemas.SearchArgs{WorkspaceID: c.Workspace.ID.String(), Query: "Ana"})
	_, getErr := c.Get(c.t.Context(), c.Agent, schemas.GetArgs{ID: id.String()})
	return errors.Join(searchErr, getErr)
}

// mends checks that reads avoid a broken copy, and that a sweep mends it.
func (c *copied) mends(id schemas.ID) {
	c.t.Helper()
	c.expect(mirror.Lost)
	if err := c.read(id); !errors.Is(err, errFellBack) {
		c.t.Errorf("a read of the broken copy gave %v", err)
	}
	c.sweep()
	c.expect(mirror.Agrees)
	must(c.t, c.read(id))
}

func TestRecovery(t *testing.T) {
	t.Parallel()
	eachStore(t, map[string]func(*copied){
		"ExistingDataIsCopiedInBatches": func(c *copied) {
			for i := range 12 {
				bodies := make([]string, 25)
				for k := range bodies {
					bodies[k] = fmt.Sprintf("Counted crate %d on pallet %d", k, i)
				}
				c.moments(bodies...)
			}
			c.expect(mirror.Behind)
			var stamps []int64
			must(c.t, c.Rebuild(c.t.Context(), c.Workspace.ID, func(stamp int64) { stamps = append(stamps, stamp) }))
			if got := c.expect(mirror.Agrees); got.Held != 300 || !slices.Equal(stamps, []int64{11, 12}) {
				c.t.Errorf("got %+v after the stamps %v", got, stamps)
			}
		},
		"JobsMayRunTwiceAndTogether": func(c *copied) {
			c.moments("Opened the gate", "Fed the hens")
			var group sync.WaitGroup
			for range 4 {
				group.Go(func() {
					if err := c.CatchUp(c.t.Context(), c.Workspace.ID); err != nil {
						c.t.Error(err)
					}
				})
			}
			group.Wait()
			whole, _ := c.backup()
			must(c.t, c.apply(whole))
			c.expect(mirror.Agrees)
		},
		"ALateBatchBringsNothingBack": func(c *copied) {
			ids := c.moments("Opened the gate", "Fed the hens")
			c.sweep()
			late, _ := c.backup()
			c.Do(c.Person, "forget", ids[1])
			c.sweep()
			must(c.t, c.apply(late))
			c.sweep()
			c.expect(mirror.Agrees)
		},
		"AnEmptiedStoreIsRebuilt": func(c *copied) {
			ids := c.moments("Opened the gate", "Fed the hens")
			c.sweep()
			empty := func() { must(c.t, c.raw.Reset(c.t.Context(), schemas.Mark{Workspace: c.Workspace.ID})) }
			empty()
			c.mends(ids[0])
			empty()
			c.sweep() // With no read to notice it first.
			c.expect(mirror.Agrees)
		},
		"ARestoredStoreGoesOnFromItsMark": func(c *copied) {
			ids := c.moments("Opened the gate", "Fed the hens")
			c.sweep()
			whole, restore := c.backup()
			c.moments("Mended the fence")
			c.Do(c.Person, "forget", ids[1])
			c.sweep()
			restore()
			if c.mends(ids[0]); c.mark().Generation != whole.Generation {
				c.t.Error("the copy was started afresh")
			}
		},
		"AStoreAheadOfPostgresIsRebuilt": func(c *copied) {
			ids := c.moments("Opened the gate")
			c.sweep()
			ghost := change.NewMemory(c.Workspace.ID, engine.Worker("test"), schemas.Moment, "Lost", "Written after the backup", c.Now())
			ghost.Status = schemas.Active
			ahead := schemas.Batch{Mark: c.mark(), After: 1, Memories: []*schemas.Memory{ghost}}
			ahead.Stamp++
			must(c.t, c.apply(ahead))
			c.mends(ids[0])
		},
		"DamageIsFoundAndRebuilt": func(c *copied) {
			ids := c.moments("Opened the gate", "Fed the hens")
			c.sweep()
			must(c.t, c.apply(schemas.Batch{Mark: c.mark(), Memories: []*schemas.Memory{{ID: ids[0], Forgotten: true}}}))
			if got := c.expect(mirror.Differs); got.Held != 1 || got.Expected != 2 || got.Wrong == 0 {
				c.t.Errorf("got %+v", got)
			}
			must(c.t, c.Rebuild(c.t.Context(), c.Workspace.ID, func(int64) {}))
			c.expect(mirror.Agrees)
		},
		"ADeletedWorkspaceIsRemovedEvenFromABackup": func(c *copied) {
			c.moments("Opened the gate")
			c.sweep()
			_, restore := c.backup()
			enginetest.Must(c.DeleteWorkspace(c.t.Context(), c.Person, schemas.WorkspaceArgs{WorkspaceID: c.Workspace.ID.String()}))(c.t)
			for _, again := range []func(){restore, func() {}} {
				c.expect(mirror.LeftOver)
				c.sweep()
				c.expect("")
				held, tables := enginetest.Must(c.raw.Count(c.t.Context(), c.Workspace.ID))(c.t), c.TablesHolding(c.Workspace.ID.String())
				// last_stamps keeps the id alone, for a backup that brings the workspace back.
				if held > 0 || !slices.Equal(tables, []string{"last_stamps"}) {
					c.t.Errorf("the store holds %d things of the workspace, and so do the tables %v", held, tables)
				}
				again()
			}
		},
	})
}
