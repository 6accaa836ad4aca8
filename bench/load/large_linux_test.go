package load

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gyrus/engine/enginetest"
	"gyrus/internal/localpg"
	"gyrus/internal/store"
	"gyrus/schemas"
	. "gyrus/test/gyrustest"
)

// prose returns the next size bytes of sentences.
func (in *install) prose(size int, gap string) string {
	var text strings.Builder
	for text.Len() < size {
		text.WriteString(in.sentences[in.stored.Add(1)-1] + gap)
	}
	return strings.ToValidUTF8(text.String()[:size], "")
}

// vault returns a folder of notes of 2.5 KB with two links each.
func (in *install) vault(b *testing.B, notes int) string {
	folder := b.TempDir()
	for i := range notes {
		note := fmt.Sprintf("%s\n\nSee [[note %d]] and [[note %d]].\n", in.prose(2500, " "), i/2, (i+7)%notes)
		enginetest.Must(0, os.WriteFile(filepath.Join(folder, fmt.Sprintf("note %d.md", i)), []byte(note), 0o600))(b)
	}
	return folder
}

// growTo removes the Files and copies the other memories, past the gate, until there are some number.
func (in *install) growTo(b *testing.B, count int) {
	ctx := b.Context()
	postgres := enginetest.Must(localpg.Open(ctx, localpg.Config{Dir: in.Data}))(b)
	defer postgres.Close()
	db := enginetest.Must(store.Open(ctx, postgres.URL()))(b)
	defer db.Close()
	var columns string
	enginetest.Must(0, db.QueryRow(ctx, `SELECT string_agg(quote_ident(column_name), ',') FROM information_schema.columns
		WHERE table_name = 'memories' AND column_name NOT IN ('id', 'seq')`).Scan(&columns))(b)
	enginetest.Must(db.Exec(ctx, `DELETE FROM memories WHERE kind = $1`, schemas.File))(b)
	enginetest.Must(db.Exec(ctx, `INSERT INTO memories (id, `+columns+`) SELECT gen_random_uuid(), `+columns+`
		FROM (SELECT generate_series(1, 1000)) copies, memories LIMIT $1 - (SELECT count(*) FROM memories)`, count))(b)
	enginetest.Must(db.Exec(ctx, `VACUUM ANALYZE memories`))(b)
}

// BenchmarkLargeInput times large writes, small calls beside large work, and a restart, from the first of the sizes.
func BenchmarkLargeInput(b *testing.B) {
	const restartSize, notes = 100_000, 2000
	in := start(b)
	c := in.Connect(in.key)
	for size := in.sizes(b)[0]; in.stored.Load() < int64(size); {
		in.loadBatch(c)
	}
	facts := in.stored.Load()
	run := func(name string, calls int, call func(*Client)) {
		b.Run(name, func(b *testing.B) { in.measure(b, 1, calls, call) })
	}
	smallCalls := func(when string) {
		run("search_"+when, 300, func(c *Client) { in.askAmong(c, "search_memory", facts) })
		run("fact_"+when, 100, func(c *Client) { Call[any](c, "draft_memory", in.next()) })
		run("moment_"+when, 100, func(c *Client) {
			moment := in.next()
			moment["kind"] = "episodic"
			Call[any](c, "draft_memory", moment)
		})
	}
	settle := func() { Eventually(b, "the backfill to end", func() bool { return in.backlog(b) == 0 }) }

	Call[any](c, "memory_write", Args{"path": "log", "content": in.prose(176_000, "\n\n")})
	settle()
	smallCalls("idle")
	run("append_to_176KB", 50, func(c *Client) { Call[any](c, "memory_append", Args{"path": "log", "text": "- " + in.prose(90, " ")}) })
	run("append_link_to_176KB", 50, func(c *Client) {
		Call[any](c, "memory_append", Args{"path": "log", "text": fmt.Sprintf("- %s [[task %d]]", in.prose(70, " "), in.stored.Load())})
	})
	settle()
	for _, body := range []string{in.prose(5000, " "), in.prose(10_000, " "), in.prose(20_000, " "), in.prose(100_000, " "), strings.Repeat("1.", 25_000)} {
		var written schemas.WriteResult
		run(fmt.Sprintf("fact_of_%d_bytes", len(body)), 1, func(c *Client) { written = Call[schemas.WriteResult](c, "draft_memory", Fact("default", body)) })
		Call[any](c, "manage_memory", Args{"id": written.ID, "action": "forget"})
	}
	run("note_of_40KB", 5, func(c *Client) {
		Call[any](c, "memory_write", Args{"path": fmt.Sprint("long ", in.stored.Load()), "content": in.prose(40_000, "\n\n")})
	})

	importing, ended := in.Command("import", in.vault(b, notes)), make(chan error, 1)
	began, before := time.Now(), in.backlog(b)
	go func() { ended <- importing.Run() }()
	Eventually(b, "the import to begin", func() bool { return in.backlog(b) > before })
	if smallCalls("during_import"); len(ended) > 0 {
		b.Error("the import ended before the calls did")
	}
	enginetest.Must(0, <-ended)(b)
	rate := notes / time.Since(began).Seconds()
	b.Run("import", func(b *testing.B) { b.ReportMetric(rate, "notes/s") })

	before = in.backlog(b)
	Eventually(b, "the backfill to go on", func() bool { return in.backlog(b) < before })
	if smallCalls("during_backfill"); in.backlog(b) == 0 {
		b.Error("the backfill ended before the calls did")
	}

	in.Stop()
	in.growTo(b, restartSize)
	b.Run(fmt.Sprint("restart_at_", restartSize), func(*testing.B) { in.askAmong(in.Start().Connect(in.key), "search_memory", facts) })
}
