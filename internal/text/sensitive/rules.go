package sensitive

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	ahocorasick "github.com/BobuSumisu/aho-corasick"

	"gyrus/internal/text"
)

// How many bytes around a keyword a rule looks at. The stretch is then widened to whole words.
const (
	reachBefore = 40
	reachAfter  = 80
	// reachFar is for a rule whose secret may come several lines after its keyword.
	reachFar = 16 << 10
)

// rule finds one shape of secret. It is tried only near one of its keywords, so most rules are never compiled.
type rule struct {
	name string
	// keywords are in lower case.
	keywords []string
	far      bool
	find     func(s string) []text.Span
}

// ruleSet finds the keywords of all rules in one pass.
type ruleSet struct {
	keywords *ahocorasick.Trie
	// rules has the rules of each keyword, by its number.
	rules [][]*rule
}

var loadRules = sync.OnceValue(func() *ruleSet {
	set := &ruleSet{}
	var keywords []string
	for _, r := range slices.Concat(gitleaksRules(), proseRules()) {
		for _, keyword := range r.keywords {
			if !slices.Contains(keywords, keyword) {
				keywords, set.rules = append(keywords, keyword), append(set.rules, nil)
			}
			number := slices.Index(keywords, keyword)
			set.rules[number] = append(set.rules[number], r)
		}
	}
	set.keywords = ahocorasick.NewTrieBuilder().AddStrings(keywords).Build()
	return set
})

// placesIn returns the stretches of a text that each rule has to look at, in order and apart.
func (set *ruleSet) placesIn(s string) map[*rule][]text.Span {
	lower := []byte(s)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	places := map[*rule][]text.Span{}
	set.keywords.Walk(lower, func(last, length, number int64) bool {
		for _, r := range set.rules[number] {
			start, end := max(int(last-length)-reachBefore, 0), int(last)+reachAfter
			if r.far {
				end += reachFar
			}
			end = min(end, len(s))
			before := places[r]
			switch n := len(before) - 1; {
			case n < 0 || start > before[n].End:
				places[r] = append(before, text.Span{Start: strings.LastIndexFunc(s[:start], isBlank) + 1, End: wordEnd(s, end)})
			case end > before[n].End:
				before[n].End = wordEnd(s, end)
			}
		}
		return true
	})
	return places
}

func isBlank(r rune) bool { return r <= unicode.MaxASCII && unicode.IsSpace(r) }

func wordEnd(s string, from int) int {
	if length := strings.IndexFunc(s[from:], isBlank); length >= 0 {
		return from + length
	}
	return len(s)
}

// hasTokenWord reports whether a text has a word that could be a generated token. Ordinary prose then skips the slow patterns.
func hasTokenWord(s string) bool {
	const withDigitMin, withoutDigitMin = 10, 20
	length, digit := 0, false
	for i := range len(s) {
		if c := s[i]; c <= ' ' || c > '~' {
			length, digit = 0, false
			continue
		}
		length, digit = length+1, digit || text.IsDigit(s[i])
		if length >= withoutDigitMin || length >= withDigitMin && digit {
			return true
		}
	}
	return false
}
