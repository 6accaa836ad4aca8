package engine_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"gyrus/engine"
	. "gyrus/engine/enginetest"
	"gyrus/schemas"
)

// countingModels counts the bytes that the real models accept.
type countingModels struct {
	engine.Models
	bytes *atomic.Int64
}

func (m countingModels) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	m.bytes.Add(int64(len(strings.Join(texts, ""))))
	return m.Models.Embed(ctx, texts)
}

func (m countingModels) Judge(ctx context.Context, pairs [][2]string) ([][3]float32, error) {
	logits, err := m.Models.Judge(ctx, pairs)
	for _, pair := range pairs[:len(logits)] {
		m.bytes.Add(int64(len(pair[0]) + len(pair[1])))
	}
	return logits, err
}

func TestAWriteLeavesCostlyTextToTheBackfill(t *testing.T) {
	t.Parallel()
	readings := func(from, count int) (body string) {
		for n := range count {
			body += fmt.Sprintf("Gauge %d read %s today.\n\n", from+n, strings.Repeat("1,2;", 28))
		}
		return body
	}
	for name, test := range map[string]struct {
		kind              schemas.Kind
		stored, body      string
		awaits            string
		bytesAtOnceAtMost int64
	}{
		"a long Moment":                {schemas.Moment, "", readings(0, 200), "vectors", 0},
		"a claim of many short tokens": {schemas.Fact, "", strings.Repeat("1.", 25_000), "judgments", 0},
		"claims with many neighbours":  {schemas.Fact, readings(0, 5), readings(100, 50), "judgments", 16_000},
	} {
		t.Run(name, func(t *testing.T) {
			var bytes atomic.Int64
			f := New(t, func(config *engine.Config) { config.Models = countingModels{config.Models, &bytes} })
			f.Write(f.Agent, Learning(schemas.Fact, "The harbour opens at six.\n\n"+test.stored))
			bytes.Store(0)
			written := f.Write(f.Agent, Learning(test.kind, test.body))
			if written.Status != schemas.Active || bytes.Load() > test.bytesAtOnceAtMost {
				t.Errorf("the write is %s after the models read %d bytes", written.Status, bytes.Load())
			}
			if backlog := f.Health(t.Context()).Backlog; backlog[test.awaits] != 1 || (written.Degraded != "") != (test.awaits == "judgments") {
				t.Errorf("the backlog is %v, and the writer is told %q", backlog, written.Degraded)
			}
		})
	}
}
