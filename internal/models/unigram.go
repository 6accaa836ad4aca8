package models

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/maphash"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"golang.org/x/text/unicode/norm"

	"gyrus/internal/text"
)

// unigram is a SentencePiece tokenizer. The library's is not used because it
// leaves out the normalization, and needs many times the memory for a
// vocabulary of 128,000 pieces or more.
type unigram struct {
	// Piece i is Text[Bounds[i]:Bounds[i+1]]. The pieces are sorted.
	Text        string
	Bounds, IDs []int32
	Scores      []float32

	Start, End, Unknown int
	UnknownScore        float64

	// Trie is a double array that leads from characters to their normal form,
	// which ends at a zero byte in Forms. Without one, text is put in NFKC.
	Trie      []uint32
	Forms     string
	Lowercase bool

	// slots is a hash table of the pieces' places, counted from 1. A map would take five times the memory.
	slots   []int32
	longest int
	hashed  sync.Once
	words   text.WordCache[[]int]
}

var pieceSeed = maphash.MakeSeed()

// wordMark stands for the space before a word.
const wordMark = "▁"

// normalizer is a node of tokenizer.json's normalizer.
type normalizer struct {
	Type         string
	Normalizers  []normalizer
	CharacterMap []byte `json:"precompiled_charsmap"`
}

// parseUnigram reads a tokenizer.json.
func parseUnigram(data []byte) (*unigram, error) {
	var file struct {
		Added []struct {
			Content string
			Special bool
		} `json:"added_tokens"`
		Normalizer normalizer
		Model      struct {
			Unknown int      `json:"unk_id"`
			Vocab   [][2]any // piece and score
		}
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	u := &unigram{Unknown: file.Model.Unknown, Bounds: []int32{0}}
	ids, scores := map[string]int{}, make([]float64, len(file.Model.Vocab))
	for id, entry := range file.Model.Vocab {
		piece, _ := entry[0].(string)
		ids[piece] = id
		scores[id], _ = entry[1].(float64)
		u.UnknownScore = min(u.UnknownScore, scores[id]-10)
	}
	u.Start, u.End = max(ids["[CLS]"], ids["<s>"]), max(ids["[SEP]"], ids["</s>"])
	if u.Start == u.End {
		return nil, errors.New("it has no tokens to put before and after a text")
	}
	// Without them "[SEP]" in a memory is five ordinary characters.
	for _, token := range file.Added {
		if token.Special {
			delete(ids, token.Content)
		}
	}
	var text strings.Builder
	for _, piece := range slices.Sorted(maps.Keys(ids)) {
		text.WriteString(piece)
		u.Bounds, u.IDs, u.Scores = append(u.Bounds, int32(text.Len())), append(u.IDs, int32(ids[piece])), append(u.Scores, float32(scores[ids[piece]]))
	}
	u.Text = text.String()
	return u, u.setNormalizer(file.Normalizer)
}

func (u *unigram) setNormalizer(n normalizer) error {
	u.Lowercase = u.Lowercase || n.Type == "Lowercase"
	if data := n.CharacterMap; len(data) > 4 {
		size := int(binary.LittleEndian.Uint32(data))
		if size < 4 || size > len(data)-4 {
			return errors.New("its precompiled_charsmap is damaged")
		}
		u.Trie, u.Forms = make([]uint32, size/4), string(data[4+size:])
		copy(bytesOf(u.Trie), data[4:])
	}
	for _, inner := range n.Normalizers {
		if err := u.setNormalizer(inner); err != nil {
			return err
		}
	}
	return nil
}

// encode returns the ids of valid UTF-8 text.
func (u *unigram) encode(text string) []int {
	u.hashed.Do(u.hashPieces)
	ids := make([]int, 0, len(text)/3)
	for word := range strings.FieldsSeq(u.normalize(text)) {
		ids = append(ids, u.words.Get(word, u.encodeWord)...)
	}
	return ids
}

// normalize follows Hugging Face's tokenizers, which look up a short grapheme
// as a whole before they look up its characters.
func (u *unigram) normalize(text string) string {
	if u.Lowercase {
		text = strings.ToLower(text)
	}
	if len(u.Trie) == 0 {
		return norm.NFKC.String(text)
	}
	var out strings.Builder
	for all := graphemes.FromString(text); all.Next(); {
		grapheme := all.Value()
		if form, found := u.normalForm(grapheme); found && len(grapheme) < 6 {
			out.WriteString(form)
			continue
		}
		for at, r := range grapheme {
			form, _ := u.normalForm(grapheme[at:][:utf8.RuneLen(r)])
			out.WriteString(form)
		}
	}
	return out.String()
}

// normalForm returns the trie's entry for the shortest prefix of text that has
// one, or else text itself.
func (u *unigram) normalForm(text string) (form string, found bool) {
	unit := func(at uint32) uint32 { return u.Trie[min(int(at), len(u.Trie)-1)] }
	children := func(node uint32) uint32 { return node >> 10 << (node & (1 << 9) >> 6) }
	at := children(unit(0))
	for i := 0; i < len(text) && text[i] != 0; i++ {
		at ^= uint32(text[i])
		node := unit(at)
		if node&(1<<31|0xFF) != uint32(text[i]) {
			break
		}
		at ^= children(node)
		if isEntry := node&(1<<8) != 0; isEntry {
			form, _, _ = strings.Cut(u.Forms[min(int(unit(at)&^(1<<31)), len(u.Forms)):], "\x00")
			return form, true
		}
	}
	return text, false
}

func (u *unigram) piece(i int) string { return u.Text[u.Bounds[i]:u.Bounds[i+1]] }

func (u *unigram) hashPieces() {
	u.slots = make([]int32, 2*len(u.IDs)+1)
	for i := range u.IDs {
		*u.slotOf(u.piece(i)), u.longest = int32(i+1), max(u.longest, len(u.piece(i)))
	}
}

// slotOf returns the slot that has a piece, or else the empty one where it belongs.
func (u *unigram) slotOf(piece string) *int32 {
	at := int(maphash.String(pieceSeed, piece) % uint64(len(u.slots)))
	for u.slots[at] != 0 && u.piece(int(u.slots[at])-1) != piece {
		at = (at + 1) % len(u.slots)
	}
	return &u.slots[at]
}

// encodeWord returns the pieces of word that have the highest score in all.
func (u *unigram) encodeWord(word string) []int {
	word = wordMark + word
	// best[end] is the last piece of the best way to spell word[:end].
	type choice struct {
		score     float64
		start, id int
	}
	best := slices.Repeat([]choice{{score: math.Inf(-1)}}, len(word)+1)
	best[0].score = 0
	offer := func(start, end, id int, score float64) {
		if score += best[start].score; score > best[end].score {
			best[end] = choice{score, start, id}
		}
	}
	for start, first := range word {
		offer(start, start+utf8.RuneLen(first), u.Unknown, u.UnknownScore)
		for offset, r := range word[start:] {
			size := offset + utf8.RuneLen(r)
			if size > u.longest {
				break
			}
			if place := *u.slotOf(word[start:][:size]); place != 0 {
				offer(start, start+size, int(u.IDs[place-1]), float64(u.Scores[place-1]))
			}
		}
	}
	var backwards []int
	for end := len(word); end > 0; end = best[end].start {
		backwards = append(backwards, best[end].id)
	}
	slices.Reverse(backwards)
	// Unknown characters in a row make one token.
	return slices.CompactFunc(backwards, func(a, b int) bool { return a == u.Unknown && b == u.Unknown })
}
