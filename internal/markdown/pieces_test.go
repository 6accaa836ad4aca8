package markdown_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"gyrus/internal/markdown"
)

// The gate discards a note whose claims are all known, so a word outside every piece could be lost.
func TestPiecesHoldEveryWord(t *testing.T) {
	parts := []string{"word", "word word", "\n", "\n", "\n\n", "\r\n", " ", "    ", "\t", "- ", "1. ", "> ", "# ", "```", "~~~", "|", "|---|", "---", "===", "<div>", "<!--", "-->", "[word]: ", "[ ] "}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var content string
		for range 1 + random.IntN(14) {
			content += parts[random.IntN(len(parts))]
		}
		end, found := 0, 0
		for _, piece := range markdown.Pieces(content) {
			if piece.Start < end || piece.End <= piece.Start {
				t.Fatalf("%q: %+v comes after byte %d", content, piece, end)
			}
			end, found = piece.End, found+strings.Count(piece.Of(content), "word")
		}
		if want := strings.Count(content, "word"); found != want {
			t.Fatalf("%q: the pieces hold %d of %d words: %+v", content, found, want, markdown.Pieces(content))
		}
	}
}
