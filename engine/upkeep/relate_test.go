package upkeep

import (
	"reflect"
	"testing"

	"gyrus/internal/vec"
	"gyrus/retrieval"
)

func TestALargeWorkspaceIsSearchedByRareWords(t *testing.T) {
	query := retrieval.Query{Vector: vec.Quantize([]float32{1}), Depth: 4}
	if got := bounded(query, retrieval.Pool{Entries: scanMax}); !reflect.DeepEqual(got, query) {
		t.Errorf("a small workspace is asked for %+v", got)
	}
	for _, c := range []struct {
		entries map[string]int
		want    []retrieval.Term
	}{
		{map[string]int{"own": 1, "rare": 3, "some": 900, "many": 9000, "most": 90_000}, []retrieval.Term{{Text: "rare"}, {Text: "some"}, {Text: "many"}}},
		{map[string]int{"own": 1, "backup": 30_000, "fail": 40_000, "most": 90_000}, []retrieval.Term{{Text: "backup"}, {Text: "fail"}}},
	} {
		counts := retrieval.Pool{Entries: 100_000}
		for text, entries := range c.entries {
			counts.Terms = append(counts.Terms, retrieval.TermCount{Text: text, Entries: entries})
		}
		if got := bounded(query, counts); !reflect.DeepEqual(got, retrieval.Query{Terms: c.want, Depth: 6}) {
			t.Errorf("%v gave %+v", c.entries, got)
		}
	}
}
