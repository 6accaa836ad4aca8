package transfer_test

import (
	"context"
	"testing"

	. "gyrus/engine/enginetest"
	"gyrus/engine/transfer"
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

func TestAnExportKeepsBothSidesThatAPersonKept(t *testing.T) {
	f := newFixture(t)
	first := f.Write(f.Person, Learning(schemas.Fact, "The API port is 8080."))
	correction := Learning(schemas.Fact, "The API port is 9090.")
	correction.Replaces = []string{first.ID.String()}
	Must(f.KeepBoth(t.Context(), f.Person, f.Write(f.Agent, correction).ID))(t)
	file := fileOf(t, "all.jsonl", f.export())

	other := f.fresh(t)
	other.Write(other.Person, Learning(schemas.Fact, "The office cat is called Miso."))
	other.imports(file, "map[memory:2], 0 unchanged, 0 skipped")
	for Must(other.Backfill(t.Context()))(t) {
	}
	if hits := other.Hits(schemas.SearchArgs{}); len(hits) != 3 {
		t.Errorf("once it is judged, the workspace has %+v", hits)
	}
}

func TestAnInterruptedImportOfAnExportLeavesNothingPending(t *testing.T) {
	f := newFixture(t)
	f.Fact("The API port is 9090.")
	file := fileOf(t, "all.jsonl", f.export())

	other := f.fresh(t)
	other.Write(other.Person, Learning(schemas.Fact, "The office cat is called Miso."))
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	if _, err := other.service().Import(ctx, other.Person, transfer.ImportArgs{Path: file, Progress: func(int, int) { interrupt() }}); err == nil {
		t.Fatal("the import was not interrupted")
	}
	other.imports(file, "map[], 1 unchanged, 0 skipped")
	for Must(other.Backfill(t.Context()))(t) {
	}
	if hits := other.Hits(schemas.SearchArgs{}); len(hits) != 2 {
		t.Errorf("once it is judged, the workspace has %+v", hits)
	}
}

func TestAnInterruptedImportOfAnExportLeavesNothingUnjudged(t *testing.T) {
	f := newFixture(t)
	f.Fact("The API port is 9090.")
	file := fileOf(t, "all.jsonl", f.export())

	other := f.fresh(t)
	other.Fact("The API port is 8080.")
	wantOnePort := func(when string) {
		for Must(other.Backfill(t.Context()))(t) {
		}
		if hits := other.Hits(schemas.SearchArgs{}); len(hits) != 1 {
			t.Errorf("%s, the workspace has %+v", when, hits)
		}
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	if _, err := other.service().Import(ctx, other.Person, transfer.ImportArgs{Path: file, Progress: func(int, int) { interrupt() }}); err == nil {
		t.Fatal("the import was not interrupted")
	}
	wantOnePort("after the interruption")
	other.imports(file, "map[], 1 unchanged, 0 skipped")
	wantOnePort("after the second run")
	if stats := Must(other.Context(t.Context(), other.Person, schemas.ContextArgs{WorkspaceID: other.Workspace.Name}))(t).Stats; stats.ByStatus[schemas.Superseded] != 1 {
		t.Errorf("the gate has left %v", stats.ByStatus)
	}
}
