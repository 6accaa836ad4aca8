package text

import (
	"maps"
	"regexp"
	"strings"
)

// StemSet holds the stems of a text's words, without the stop words.
type StemSet map[string]bool

// StemsOf returns the stems of some texts together.
func StemsOf(texts ...string) StemSet {
	stems := StemSet{}
	for _, word := range FoldedWords(strings.Join(texts, "\n")) {
		if !IsStopWord(word) {
			stems[Stem(word)] = true
		}
	}
	return stems
}

// Shared counts the stems that both sets have.
func (s StemSet) Shared(others StemSet) (count int) {
	for stem := range s {
		if others[stem] {
			count++
		}
	}
	return count
}

// Remove takes the stems of another set out.
func (s StemSet) Remove(others StemSet) {
	maps.DeleteFunc(s, func(stem string, _ bool) bool { return others[stem] })
}

// blockEnd matches an empty line, a page's end, and the start of a heading, an item or a table's row.
var blockEnd = regexp.MustCompile(`\n\s*\n|\f|\n[ \t]*(?:[#*+|-]|\d+\.)|\z`)

// BestSentence returns the sentence of a passage that shares the most words with a query, or the zero Span if none shares any.
func BestSentence(passage, query string) Span {
	asked, best, most, start := StemsOf(query), Span{}, 0, 0
	for _, end := range blockEnd.FindAllStringIndex(passage, -1) {
		block := passage[start:end[0]]
		for _, sentence := range Sentences(block) {
			if shared := asked.Shared(StemsOf(sentence.Of(block))); shared > most {
				best, most = Span{Start: start + sentence.Start, End: start + sentence.End}, shared
			}
		}
		start = end[0]
	}
	return best
}
