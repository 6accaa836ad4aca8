package scale

import (
	"strings"
	"testing"

	"gyrus/engine/enginetest"
	"gyrus/engine/mirror"
)

func TestAStoreThatAnswersButFallsBehindIsDegraded(t *testing.T) {
	t.Parallel()
	eachStore(t, map[string]func(*copied){"until it catches up": func(c *copied) {
		ctx, set := c.t.Context(), enginetest.Must(mirror.NewSet(c.DB, []*mirror.Mirror{c.Mirror}))(c.t)
		c.moments("A parcel arrived.")
		enginetest.Must(c.DB.Exec(ctx, `ALTER TABLE mirrors ADD CONSTRAINT stuck CHECK (stamp = 0)`))(c.t)
		if c.CatchUp(ctx, c.Workspace.ID) == nil {
			c.t.Fatal("the update did not fail")
		}
		if degraded := set.Report(ctx, map[string]int{}); len(degraded) != 1 || !strings.Contains(degraded[0], "updating it fails") {
			c.t.Errorf("degraded is %q", degraded)
		}
		enginetest.Must(c.DB.Exec(ctx, `ALTER TABLE mirrors DROP CONSTRAINT stuck`))(c.t)
		c.sweep()
		if degraded := set.Report(ctx, map[string]int{}); len(degraded) != 0 {
			c.t.Errorf("afterwards, degraded is %q", degraded)
		}
	}})
}
