package transfer_test

import (
	"testing"

	. "gyrus/engine/enginetest"
	"gyrus/schemas"
)

func TestAnExportDoesNotGoRoundTheGate(t *testing.T) {
	f := newFixture(t)
	f.Fact("The API port is 9090.")
	f.Fact("The office cat is called Miso.")
	file := fileOf(t, "all.jsonl", f.export())
	for _, pin := range []bool{true, false} {
		other := f.fresh(t)
		own := other.Fact("The API port is 8080.").ID
		wantAtOnce := 3
		if pin {
			other.Do(other.Person, "pin", own)
			wantAtOnce = 1
		}
		other.imports(file, "map[memory:2], 0 unchanged, 0 skipped")
		if hits := other.Hits(schemas.SearchArgs{}); len(hits) != wantAtOnce {
			t.Errorf("before it is judged, the workspace has %+v", hits)
		}
		for more := true; more; {
			more = Must(other.Backfill(t.Context()))(t)
		}
		if hits := other.Hits(schemas.SearchArgs{}); len(hits) != 2 || other.Read(own).Status != schemas.Active {
			t.Errorf("pinned: %v. Once it is judged, the workspace has %+v", pin, hits)
		}
	}
}
