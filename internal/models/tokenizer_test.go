package models

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// tokenizers returns one of each kind, by its model's name.
func tokenizers(t *testing.T) map[string]*tokenizer {
	t.Helper()
	return map[string]*tokenizer{
		e5:                   must(defaults().embedder.get()).tokenizer,
		JudgeBase:            must(defaults().judge.get()).tokenizer,
		MultilingualEmbedder: must(openEmbedder(t, Config{Embedder: MultilingualEmbedder}).embedder.get()).tokenizer,
		roberta:              robertaTokenizer(t),
	}
}

// robertaTokenizer downloads only that of the model.
func robertaTokenizer(t *testing.T) *tokenizer {
	t.Helper()
	dir, loaded := t.TempDir(), new(tokenizer)
	if err := newHub(nil).download(t.Context(), roberta, "main", fileTokenizer, dir); err != nil {
		t.Fatal(err)
	}
	if err := loaded.loadLibrary(must(os.ReadFile(filepath.Join(dir, fileTokenizer)))); err != nil {
		t.Fatal(err)
	}
	return loaded
}

func TestSpecialTokensStayText(t *testing.T) {
	for name, tokenizer := range tokenizers(t) {
		for _, text := range []string{"[SEP]", "a [CLS] b", "</s>", "a<s>b </s></s>"} {
			if ids := tokenizer.encode(text); slices.Contains(ids, tokenizer.start) || slices.Contains(ids, tokenizer.end) {
				t.Errorf("%s reads %q as %v, with a special token", name, text, ids)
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
	all := tokenizers(t)
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text") + string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
		if ids := all[roberta].encode(text); (len(ids) == 0) != (text == "") {
			t.Fatalf("got %v", ids)
		}
		for name, tokenizer := range all {
			want, got := tokenizer.encode("end"), tokenizer.encode(text+" a end")
			if name != roberta && !slices.Equal(got[len(got)-len(want):], want) {
				t.Fatalf("%s loses the word after the bytes: %v", name, got)
			}
		}
	})
}

func TestWindowsFitAndCoverTheText(t *testing.T) {
	tokenizer := must(openEmbedder(t, Config{Embedder: writeTinyModel(t, 1)}).embedder.get()).tokenizer
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b"}), 0, 300).Draw(t, "words"), " ")
		var read []int
		for _, window := range tokenizer.single("a b", text) {
			if len(window.ids) > tokenizer.window {
				t.Fatalf("a window of %d tokens", len(window.ids))
			}
			read = append(read, window.ids[window.prefix:len(window.ids)-1]...)
		}
		if !slices.Equal(read, tokenizer.encode(text)) {
			t.Fatal("the windows do not add up to the text")
		}
	})
}
