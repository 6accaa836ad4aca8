package text

import "slices"

// Words outside these lengths are not respelled: a short word has too many
// neighbours that mean something else.
const (
	respellMin = 5
	respellMax = 24
)

// Respellings returns the terms of the words that are one slip away from a
// word: a letter dropped, added, changed or swapped with the next. It returns
// none for a short word, or one that is not all letters from a to z.
func Respellings(word string) []string {
	word = Fold(word)
	if len(word) < respellMin || len(word) > respellMax || !isLowerASCII(word) {
		return nil
	}
	var terms []string
	add := func(variant string) { terms = append(terms, Stem(variant)) }
	// Changing the first letter gives another word far more often than it mends a slip.
	add(word[1:2] + word[:1] + word[2:])
	for i := 1; i <= len(word); i++ {
		head, tail := word[:i], word[i:]
		for _, letter := range "abcdefghijklmnopqrstuvwxyz" {
			add(head + string(letter) + tail)
			if tail != "" {
				add(head + string(letter) + tail[1:])
			}
		}
		if tail != "" {
			add(head + tail[1:])
		}
		if len(tail) > 1 {
			add(head + tail[1:2] + tail[:1] + tail[2:])
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}
