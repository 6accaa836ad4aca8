package models

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestSpecialTokensStayText(t *testing.T) {
	multilingual := openEmbedder(t, Config{Embedder: MultilingualEmbedder})
	for _, slot := range []*slot{&defaults().embedder, &defaults().judge, &defaults().nli, &multilingual.embedder} {
		tokenizer := must(slot.get()).tokenizer
		for _, text := range []string{"[SEP]", "a [CLS] b", "</s>", "a<s>b </s></s>"} {
			if ids := tokenizer.encode(text); slices.Contains(ids, tokenizer.start) || slices.Contains(ids, tokenizer.end) {
				t.Errorf("%s reads %q as %v, with a special token", slot.source.name, text, ids)
			}
		}
	}
}

func TestPiecesAreShortAndLoseNothing(t *testing.T) {
	run := rapid.Custom(func(t *rapid.T) string {
		return strings.Repeat(rapid.SampledFrom([]string{" ", "\n", "a", "库", " b"}).Draw(t, "unit"), rapid.IntRange(1, 600).Draw(t, "count"))
	})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(run).Draw(t, "runs"), "")
		all := slices.Collect(pieces(text))
		if strings.Join(all, "") != text {
			t.Fatal("the pieces do not add up to the text")
		}
		for _, piece := range all {
			if !utf8.ValidString(piece) || utf8.RuneCountInString(piece) > pieceRunes+1 {
				t.Fatalf("bad piece %q", piece)
			}
		}
	})
}

func TestAnyBytesCanBeEncoded(t *testing.T) {
	tokenizer := must(defaults().nli.get()).tokenizer
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text") + string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
		if ids := tokenizer.encode(text); (len(ids) == 0) != (text == "") {
			t.Fatalf("got %v", ids)
		}
	})
}

func TestPairWindowsFitAndCoverBothTexts(t *testing.T) {
	tokenizer := &tokenizer{start: -1, end: -2, between: []int{-2, -2}, window: 64}
	rapid.Check(t, func(t *rapid.T) {
		first, second := rapid.IntRange(0, 300).Draw(t, "first"), rapid.IntRange(0, 300).Draw(t, "second")
		ids := make([]int, first+second)
		for i := range ids {
			ids[i] = i
		}
		windows, _ := tokenizer.pair(ids[:first], ids[first:])
		seen := map[int]bool{}
		for _, window := range windows {
			if len(window.ids) > tokenizer.window {
				t.Fatalf("a window of %d tokens", len(window.ids))
			}
			for i, id := range window.ids {
				seen[id] = true
				if id >= 0 && (id >= first) != (i >= window.second) {
					t.Fatalf("token %d is on the wrong side", id)
				}
			}
		}
		if len(seen) != len(ids)+2 || len(windows) > 1+len(ids)/30 {
			t.Fatalf("%d windows hold %d of %d tokens", len(windows), len(seen)-2, len(ids))
		}
	})
}
