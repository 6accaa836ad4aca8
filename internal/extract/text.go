// Package extract reads entities, a domain and commitments out of English text
// by rule. It needs no model, and takes time in proportion to the text.
package extract

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"gyrus/internal/markdown"
	"gyrus/internal/text"
)

// Text is prose that has been split into sentences and words.
type Text struct {
	// Speaker is the name before a chat turn, as in "Ana: I'm back".
	Speaker   string
	Sentences []Sentence
}

// Sentence is a sentence, a heading or a list item, without its marker.
type Sentence struct {
	Text  string
	Words []Word
	// Unticked and Ticked mark the items of a task list.
	Unticked, Ticked bool
	Heading          bool
}

// Word is one word or identifier of a sentence.
type Word struct {
	Text, Lower string
	// Key is the same for all forms of a word. It is empty for one that says nothing of the subject.
	Key string
	// Name marks a proper name or an identifier; Thing marks those and likely nouns.
	Name, Thing bool
	// Joined is set when only a space parts it from the word before.
	Joined bool
}

const (
	wordBytesMax = 80
	// gapBytesMax is how much of the space and punctuation before a word is read.
	gapBytesMax = 8
)

var (
	speakerPattern  = regexp.MustCompile(`^(\p{Lu}[\p{L}.]*(?: \p{Lu}[\p{L}.]*)?): `)
	checkboxPattern = regexp.MustCompile(`^\[[ xX]\] `)
)

// Read splits a text. Fenced code, and asides in square brackets such as "[image: ...]", are left out.
func Read(body string) Text {
	var t Text
	if found := speakerPattern.FindStringSubmatch(body[:min(len(body), wordBytesMax)]); found != nil {
		if key := strings.ToLower(found[1]); !plain(key) && !words().labels[key] && words().domains[text.Stem(key)] == "" {
			t.Speaker, body = found[1], body[len(found[0]):]
		}
	}
	for _, line := range markdown.Prose(body) {
		box := checkboxPattern.FindString(line.Text)
		s := Sentence{Unticked: box == "[ ] ", Ticked: strings.EqualFold(box, "[x] "), Heading: line.Heading}
		prose := withoutClosingAside(line.Text[len(box):])
		for _, span := range text.Sentences(prose) {
			s.Text = span.Of(prose)
			if s.Words = split(s.Text); len(s.Words) > 0 && !isAside(s.Text) {
				t.Sentences = append(t.Sentences, s)
			}
			s.Unticked = false
		}
	}
	t.markOpeningNames()
	return t
}

func isAside(text string) bool {
	return strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") && !strings.HasPrefix(text, "[[")
}

// withoutClosingAside drops an aside such as "[image: ...]" from the end of a line.
func withoutClosingAside(line string) string {
	if at := strings.LastIndex(line, " ["); at > 0 && isAside(line[at+1:]) && strings.Contains(line[at:], ": ") {
		return line[:at]
	}
	return line
}

// split classes the words of a sentence.
func split(sentence string) []Word {
	var out []Word
	previous := -1 // where the last word ended, if the next may be joined to it
	for _, span := range text.Words(sentence) {
		written := strings.TrimLeft(span.Of(sentence), "/-.#@~")
		if text.IsUnspaced(written) {
			out, previous = append(out, pairs(written)...), -1
			continue
		}
		if len(written) > wordBytesMax {
			previous = -1
			continue
		}
		start := span.End - len(written)
		gap := sentence[max(previous, start-gapBytesMax, 0):start]
		joined := previous >= 0 && strings.TrimSpace(gap) == ""
		w := wordOf(written, len(out) == 0 || !joined && endsClause(out, gap[strings.LastIndexByte(gap, ' ')+1:]))
		w.Joined = joined
		w.Name = w.Name || w.Key != "" && strings.HasSuffix(gap, "`") && strings.HasPrefix(sentence[span.End:], "`")
		w.Thing = w.Name || w.Key != "" && w.Joined && followsDeterminer(out[len(out)-1], w)
		out, previous = append(out, w), span.End
		if len(w.Text) != len(written) { // A possessive ends a name.
			previous = -1
		}
	}
	return out
}

// endsClause reports whether a capital after punctuation may be only the start of a quotation or of what a label leads to.
func endsClause(before []Word, punctuation string) bool {
	return strings.ContainsAny(punctuation, `"“`) || len(before) <= 2 && words().labels[before[0].Lower]
}

// MayBeNoun reports whether a word has none of the marks of a verb or an adverb. That is all
// there is to go by in terse notes, which leave out the articles that make a word a Thing.
func (w Word) MayBeNoun() bool {
	return w.Key != "" && !w.Past() && !strings.HasSuffix(w.Lower, "ly") && !words().verbs[w.Lower] && !words().tasks[w.Lower]
}

func followsDeterminer(before, w Word) bool {
	if before.Thing {
		return !strings.HasSuffix(w.Lower, "ed") && !words().verbs[w.Lower] && !plural(before.Lower)
	}
	return words().determiners[before.Lower] && !strings.HasSuffix(w.Lower, "ed")
}

func plural(lower string) bool {
	return strings.HasSuffix(lower, "s") && !strings.HasSuffix(lower, "ss")
}

// wordOf classes a word. The capital of an opening word proves nothing.
func wordOf(written string, opening bool) Word {
	written = strings.TrimSuffix(strings.ReplaceAll(written, "’", "'"), "'s")
	w := Word{Text: written, Lower: strings.ToLower(written)}
	first, size := utf8.DecodeRuneInString(written)
	switch {
	case plain(w.Lower):
	case isIdentifier(written, w.Lower) || strings.ContainsFunc(written[size:], unicode.IsUpper):
		w.Key, w.Name = w.Lower, true
	case unicode.IsLetter(first) && (len(written) > 2 || !opening && unicode.IsUpper(first)):
		w.Key, w.Name = text.Stem(w.Lower), !opening && unicode.IsUpper(first)
		if !w.Name && (words().vague[w.Key] || words().filler[w.Lower]) {
			w.Key = ""
		}
	}
	return w
}

// isIdentifier reports whether a word looks like code: user_id, pkg/auth.go, s3, billing-api.
func isIdentifier(text, lower string) bool {
	if first, _ := utf8.DecodeRuneInString(text); !unicode.IsLetter(first) || len(text) < 2 {
		return false
	}
	if at := strings.LastIndexByte(lower, '-'); at > 0 && words().components[lower[at+1:]] {
		return true
	}
	return strings.ContainsAny(text, "_0123456789+#") || strings.Contains(text, ".") && !strings.Contains(text, "..") && len(text) > 4
}

// pairs stands in for the words of a script without spaces.
func pairs(field string) []Word {
	var out []Word
	runes := []rune(field)
	for i := 1; i < len(runes); i++ {
		pair := string(runes[i-1 : i+1])
		out = append(out, Word{Text: pair, Lower: pair, Key: pair})
	}
	return out
}

// plain reports whether a word is one of grammar or of the calendar.
func plain(lower string) bool {
	base, _, _ := strings.Cut(lower, "'")
	return words().grammar[base] || strings.HasSuffix(lower, "n't")
}

// markOpeningNames finds the names among the words that open sentences.
func (t Text) markOpeningNames() {
	named := map[string]bool{}
	for _, s := range t.Sentences {
		for _, w := range s.Words {
			named[w.Text] = named[w.Text] || w.Name
		}
	}
	for _, s := range t.Sentences {
		if w := &s.Words[0]; !w.Name && w.Key != "" && w.Text != w.Lower && (named[w.Text] || opensWithName(s)) {
			w.Name, w.Thing = true, true
		}
	}
}

func opensWithName(s Sentence) bool {
	w := s.Words[0]
	if len(s.Words) < 2 || s.Heading || s.Unticked || s.Ticked || w.Past() || words().tasks[w.Lower] ||
		strings.HasSuffix(w.Lower, "ing") || words().domains[w.Key] != "" {
		return words().products[w.Lower]
	}
	next := s.Words[1]
	if !next.Joined {
		return strings.HasPrefix(s.Text, w.Text+"'s") || words().products[w.Lower]
	}
	return words().verbs[next.Lower] || words().products[w.Lower] || next.Name && next.Text[1:] == next.Lower[1:] && next.Text != next.Lower ||
		next.Lower == "and" && len(s.Words) > 2 && (s.Words[2].Name || s.Words[2].Lower == "i")
}

// Past reports whether the word looks like a verb in the past.
func (w Word) Past() bool { return text.IsPast(w.Lower) }

// Keys returns the distinct keys of the sentence's words, in order.
func (s Sentence) Keys() []string { return keysOf(s.Words) }

func keysOf(words []Word) []string {
	var keys []string
	seen := map[string]bool{"": true}
	for _, w := range words {
		if !seen[w.Key] {
			keys, seen[w.Key] = append(keys, w.Key), true
		}
	}
	return keys
}

// Has reports whether the sentence holds one of the phrases, which are in lower case.
func (s Sentence) Has(phrases ...string) bool { return s.after(phrases...) >= 0 }

// after returns the index of the word after the first of the phrases in the sentence, or -1.
func (s Sentence) after(phrases ...string) int {
	for i := range s.Words {
		for _, phrase := range phrases {
			for at := i; at < len(s.Words); at++ {
				word, rest, more := strings.Cut(phrase, " ")
				if word != s.Words[at].Lower {
					break
				}
				if phrase = rest; !more {
					return at + 1
				}
			}
		}
	}
	return -1
}

// Asks reports whether the sentence is a question.
func (s Sentence) Asks() bool { return strings.HasSuffix(strings.TrimRight(s.Text, "!\"”)"), "?") }

// Key returns the Key that a word has inside a sentence.
func Key(word string) string { return wordOf(word, false).Key }

func capitalized(w Word) bool { return w.Name && w.Text[0] != w.Lower[0] }
