package sensitive

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"

	"gyrus/internal/text"
)

// gitleaksRule is a rule as the scanner gitleaks writes it. Its own detector is not
// used, because that compiles every rule at the start, and runs each on the whole text.
type gitleaksRule struct {
	ID, Regex, Path string
	SecretGroup     int
	Entropy         float64
	Keywords        []string
	Allowlists      []allowlist
}

// allowlist describes matches that are no secrets.
type allowlist struct {
	// RegexTarget is empty if Regexes apply to the secret, and not to all of the match.
	RegexTarget        string
	Condition          string
	Regexes, Stopwords []string
}

// Gitleaks reads code, where a secret ends at a quote or a space. In prose it also ends at punctuation.
const (
	endInCode  = `|\\[nr]|$)`
	endInProse = `|\\[nr]|[,.)\]!?]+(?:\s|$)|$)`
)

func gitleaksRules() (rules []*rule) {
	var config struct {
		Allowlist allowlist
		Rules     []gitleaksRule
	}
	if err := toml.Unmarshal([]byte(gitleaks.DefaultConfig), &config); err != nil {
		panic("sensitive: reading the rules of gitleaks: " + err.Error())
	}
	allowedAlways := config.Allowlist.compileLazily()
	for _, g := range config.Rules {
		// A rule with a path is about one kind of file. The rule for Sourcegraph also takes every commit's hash.
		if g.Regex == "" || g.Path != "" || g.ID == "sourcegraph-access-token" {
			continue
		}
		r := &rule{name: accessToken, far: strings.HasPrefix(g.ID, "curl-"), find: g.finder(allowedAlways)}
		if g.ID == "private-key" {
			r.name, r.far = privateKey, true
		}
		for _, keyword := range g.Keywords {
			r.keywords = append(r.keywords, strings.ToLower(keyword))
		}
		rules = append(rules, r)
	}
	return rules
}

// allows reports whether a match is no secret.
type allows func(match, secret string) bool

func (g gitleaksRule) finder(allowedAlways allows) func(string) []text.Span {
	// Many rules begin with any part of a name. It adds nothing to the secret, and is slow to match.
	pattern := lazyPattern(strings.NewReplacer(endInCode, endInProse, `[\w.-]{0,50}?`, "").Replace(g.Regex))
	allowed := []allows{allowedAlways}
	for _, list := range g.Allowlists {
		allowed = append(allowed, list.compileLazily())
	}
	return func(s string) (found []text.Span) {
		if !hasTokenWord(s) {
			return nil
		}
		for _, match := range pattern().FindAllStringSubmatchIndex(s, -1) {
			span := g.secretIn(s, match)
			secret, whole := span.Of(s), s[strings.LastIndexFunc(s[:match[0]], isBlank)+1:match[1]]
			if entropy(secret) > g.Entropy && !isPlaceholder(secret) && !slices.ContainsFunc(allowed, func(a allows) bool { return a(whole, secret) }) {
				found = append(found, span)
			}
		}
		return found
	}
}

// secretIn returns the group that the rule names, or else the first that matched. If that is a
// small part of the match, as in rules whose groups only repeat something, it returns all of the match.
func (g gitleaksRule) secretIn(s string, match []int) text.Span {
	const secretMin = 8
	for group := max(g.SecretGroup, 1); 2*group < len(match); group++ {
		if start, end := match[2*group], match[2*group+1]; end-start >= secretMin {
			return text.Span{Start: start, End: start + len(strings.TrimRight(s[start:end], "."))}
		}
	}
	return text.Span{Start: match[0], End: match[1]}.Trim(s)
}

func (list allowlist) compileLazily() allows {
	patterns := sync.OnceValue(func() (compiled []*regexp.Regexp) {
		for _, pattern := range list.Regexes {
			compiled = append(compiled, regexp.MustCompile(pattern))
		}
		return compiled
	})
	return func(match, secret string) bool {
		if list.Condition == "AND" {
			return false // Such a list also asks for a file's path.
		}
		if list.RegexTarget == "" {
			match = secret
		}
		lower := strings.ToLower(secret)
		return slices.ContainsFunc(patterns(), func(pattern *regexp.Regexp) bool { return pattern.MatchString(match) }) ||
			slices.ContainsFunc(list.Stopwords, func(word string) bool { return strings.Contains(lower, word) })
	}
}

// entropy is Shannon's, in bits a byte.
func entropy(s string) (bits float64) {
	var counts [256]int
	for i := range len(s) {
		counts[s[i]]++
	}
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(s))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
