package models

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/gomlx/go-huggingface/tokenizers/api"
	"github.com/gomlx/go-huggingface/tokenizers/hftokenizer"
)

// pieceRunes is the most text that the library sees at once, because its time
// is quadratic in what it is given.
const pieceRunes = 256

// sequence is one window of input, with its outputs once it has run.
type sequence struct {
	ids    []int
	prefix int // index at which a text starts after its prefix; 0 if it has none

	state  []float32 // the tokens' pooled states
	logits []float32
	// groups has the group of each token of a pair.
	groups []uint8
	// shared is the share of a pair's tokens that both of its texts have.
	shared float32
}

// sectionUnigram holds a SentencePiece tokenizer. Other kinds keep their tokenizer.json.
const sectionUnigram = "unigram"

// tokenizer turns text into sequences that fit a model's window.
type tokenizer struct {
	start, end int // the ids around a sequence
	window     int

	// One of these is set.
	unigram *unigram
	library *hftokenizer.Tokenizer

	words *regexp.Regexp // set for byte-level BPE
}

// tokenizerKind is what tells the kinds of tokenizer.json apart. Older files state no type.
type tokenizerKind struct {
	Model struct {
		Type      string
		UnknownID *int `json:"unk_id"` // only Unigram has it
	}
}

func convertTokenizer(out *packWriter, path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var file tokenizerKind
	if err := json.Unmarshal(data, &file); err != nil {
		return err
	}
	if file.Model.Type != "Unigram" && file.Model.UnknownID == nil {
		out.add(fileTokenizer, data)
		return nil
	}
	u, err := parseUnigram(data)
	if err != nil {
		return err
	}
	var encoded bytes.Buffer
	err = gob.NewEncoder(&encoded).Encode(u)
	out.add(sectionUnigram, encoded.Bytes())
	return err
}

func (l *loader) tokenizer() *tokenizer {
	t := &tokenizer{window: l.pack.Spec.Window}
	var err error
	if _, ok := l.pack.Sections[sectionUnigram]; ok {
		t.unigram = new(unigram)
		err = gob.NewDecoder(bytes.NewReader(loadAll[byte](l, sectionUnigram))).Decode(t.unigram)
		t.start, t.end = t.unigram.Start, t.unigram.End
	} else {
		err = t.loadLibrary(loadAll[byte](l, fileTokenizer))
	}
	if err != nil {
		l.err = cmp.Or(l.err, fmt.Errorf("reading %s: %w", fileTokenizer, err))
	}
	return t
}

func (t *tokenizer) loadLibrary(data []byte) (err error) {
	var definition hftokenizer.TokenizerJSON
	if err := json.Unmarshal(data, &definition); err != nil {
		return err
	}
	// The library turns any added token that it finds in a text into its id.
	// Without them "[SEP]" in a memory is five ordinary characters.
	definition.AddedTokens = nil
	// It also builds a reverse table of the vocabulary, megabytes that only
	// decoding needs, so it is shown the real one afterwards.
	model := &definition.Model
	if model.Type == "" {
		model.Type = "WordPiece"
		if len(model.Merges) > 0 {
			model.Type = "BPE"
		}
	}
	vocabulary := model.Vocab
	model.Vocab = map[string]int{model.UnkToken: vocabulary[model.UnkToken]}
	if t.library, err = hftokenizer.NewFromStruct(nil, &definition); err != nil {
		return err
	}
	model.Vocab, model.Merges = vocabulary, nil
	frame := t.library.Encode("")
	if len(frame) != 2 {
		return errors.New("it does not put one token before a text and one after it")
	}
	t.start, t.end = frame[0], frame[1]
	if pre := definition.PreTokenizer; pre != nil && pre.Type == "ByteLevel" && !pre.AddPrefixSpace {
		t.words = regexp.MustCompile(byteLevelWord)
	}
	return t.library.With(api.EncodeOptions{})
}

// encode returns the ids of text, with no special tokens, in linear time.
func (t *tokenizer) encode(text string) []int {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if t.unigram != nil {
		return t.unigram.encode(text)
	}
	ids := make([]int, 0, len(text)/3)
	for piece := range pieces(text) {
		for piece != "" {
			word := t.firstWord(piece)
			ids, piece = append(ids, t.library.Encode(word)...), piece[len(word):]
		}
	}
	return ids
}

// byteLevelWord is GPT-2's pattern for the first word of a text. The one group
// stands in for a lookahead: white space leaves its last character to what follows.
const byteLevelWord = `^(?:'(?:s|t|re|ve|m|ll|d)| ?\pL+| ?\pN+| ?[^\s\pZ\pL\pN]+|([\s\pZ]+)[\s\pZ][^\s\pZ]|[\s\pZ]+)`

// firstWord returns as much of piece as the library splits correctly. It goes
// wrong only for byte-level BPE, on white space and leading apostrophes.
func (t *tokenizer) firstWord(piece string) string {
	if t.words == nil {
		return piece
	}
	match := t.words.FindStringSubmatch(piece)
	return cmp.Or(match[1], match[0])
}

// pieces cuts text before each space that precedes a word, where every
// tokenizer has a boundary, and inside any run of more than pieceRunes.
func pieces(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, runes := 0, 0
		previous := rune(0)
		for i, r := range text {
			cut := start
			if previous == ' ' && !unicode.IsSpace(r) {
				cut, runes = max(start, i-1), 0
			} else if runes == pieceRunes {
				cut, runes = i, 0
			}
			if cut > start && !yield(text[start:cut]) {
				return
			}
			start, previous = cut, r
			runes++
		}
		if start < len(text) {
			yield(text[start:])
		}
	}
}

// single returns the windows of one text, each beginning with prefix.
func (t *tokenizer) single(prefix, text string) []sequence {
	head := append([]int{t.start}, t.encode(strings.TrimSpace(prefix))...)
	start := len(head)
	if start == 1 {
		start = 0
	}
	var windows []sequence
	for _, part := range split(t.encode(text), t.window-len(head)-1) {
		windows = append(windows, sequence{ids: slices.Concat(head, part, []int{t.end}), prefix: start})
	}
	return windows
}

// pair returns the sequence of two texts that fit a window together.
func (t *tokenizer) pair(first, second []int) sequence {
	return sequence{ids: slices.Concat([]int{t.start}, first, []int{t.end}, second, []int{t.end})}
}

// split cuts ids into the fewest parts of at most limit, equal in length.
func split(ids []int, limit int) [][]int {
	if len(ids) <= limit {
		return [][]int{ids}
	}
	parts := make([][]int, (len(ids)+limit-1)/limit)
	for i := range parts {
		parts[i] = ids[i*len(ids)/len(parts) : (i+1)*len(ids)/len(parts)]
	}
	return parts
}
