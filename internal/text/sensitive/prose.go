package sensitive

import (
	"strings"

	"gyrus/internal/text"
)

// What a secret looks like.
const (
	accessToken = "an access token"
	privateKey  = "a private key"
	password    = "a password"
)

// proseRules find what a scanner of code does not: a secret that a sentence
// introduces, one that was pasted in part, and Gyrus's own keys.
func proseRules() []*rule {
	return []*rule{
		{name: password, keywords: append([]string{"passw", "passphrase", "passcode", "pw"}, foreignNames...), find: findPasswords},
		{name: "a password in a URL", keywords: []string{"://"}, find: lastGroup(`://[\w.%-]*:([^\s/$<{*\[]{3,})@`)},
		{name: privateKey, keywords: []string{"private key"}, far: true, find: lastGroup(
			`-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[nr]|[\w-]+: [^\n]*\n)*([A-Za-z0-9+/]{8,}=*(?:(?:\s|\\[nr])+[A-Za-z0-9+/=]{16,})*)`)},
		{name: accessToken, keywords: []string{"gyr_", "gyrus_"}, find: lastGroup(`\b(gyr(?:us)?_(?:[a-z]+_)?[A-Za-z0-9][\w-]{29,})`)},
		{name: accessToken, keywords: []string{"akia", "asia"}, find: lastGroup(`\b((?:AKIA|ASIA)[A-Z0-9]{16})\b`)},
		{
			name:     accessToken,
			keywords: strings.Fields("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ k_live_ k_test_ whsec_ hf_ npm_ gsk_ sbp_ sk- glpat- xox aiza ya29."),
			find: lastGroup(`\b((?:gh[pousr]|github_pat|[sr]k_(?:live|test)|whsec|hf|npm|gsk|sbp)_\w{16,}|` +
				`(?:sk|glpat|xox[abeprs])-(?:\w+-)*\w{12,}[\w-]*|(?:AIza|ya29\.)[\w-]{22,})`),
		},
		{name: accessToken, keywords: []string{"bearer", "token", "secret", "key"}, find: lastGroup(
			`(?i)(?:bearer +|(?:token|secret|(?:api|access|secret|private)[ _-]?key)["']?(?: +is:? +| *[:=] *)["'\x60]?)` +
				`([a-z0-9+/_-]*(?:[a-z]+\d+){3}[a-z0-9+/_-]{8,}|[a-z0-9+/]{32,})`)},
	}
}

// lastGroup returns a finder for a pattern whose last group is the secret.
func lastGroup(source string) func(string) []text.Span {
	pattern := lazyPattern(source)
	return func(s string) (found []text.Span) {
		if !hasTokenWord(s) {
			return nil
		}
		for _, match := range pattern().FindAllStringSubmatchIndex(s, -1) {
			if span := (text.Span{Start: match[len(match)-2], End: match[len(match)-1]}); !isPlaceholder(span.Of(s)) {
				found = append(found, span)
			}
		}
		return found
	}
}

// examples are what manuals write where a password goes.
var examples = text.Set("pass pwd passwd secret postgres root admin guest user test example changeme redacted")

// isPlaceholder tells a stand-in, such as "xxxx" or "your_token_here", from a secret.
func isPlaceholder(s string) bool {
	lower := strings.ToLower(s)
	if strings.Trim(lower, "x*._-•…") == "" || strings.Contains(lower, "xxxxxxxx") || strings.HasSuffix(lower, "password") || examples[lower] || strings.Contains(s, Masked) {
		return true
	}
	return strings.ContainsAny(s, "_-") && !strings.ContainsAny(s, "0123456789") && (s == lower || s == strings.ToUpper(s))
}
