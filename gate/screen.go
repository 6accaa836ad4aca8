package gate

import (
	"regexp"
	"strings"
	"unicode"

	"gyrus/internal/text"
	"gyrus/schemas"
)

// Screen returns why a draft is not activated, or "" if nothing is against it.
// The reason never quotes a secret.
func Screen(kind schemas.Kind, title, body string) (reason string) {
	for _, text := range []string{title, body} {
		if name := findSecret(text); name != "" {
			return "It holds what looks like " + name + ". Store where the secret is kept, not the secret itself."
		}
	}
	if kind.HasClaims() && statesNothing(title, body) {
		return "It states nothing to remember: it is only a status, a greeting or a placeholder."
	}
	return ""
}

// secrets are the shapes of credentials. A pattern is tried only on text that
// holds one of its hints in lower case, and its last group is the random part.
var secrets = []struct {
	name    string
	hints   []string
	pattern *regexp.Regexp
}{
	{"a private key", []string{"private key"}, regexp.MustCompile(`-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[nr]|[\w-]+: [^\n]*\n)*([A-Za-z0-9+/]{8,})`)},
	{"a private key", []string{"age-secret-key-"}, regexp.MustCompile(`AGE-SECRET-KEY-1([A-Z0-9]{40,})`)},
	{"an access token", []string{"akia", "asia"}, regexp.MustCompile(`\b(?:AKIA|ASIA)([A-Z0-9]{16})\b`)},
	{"an access token", []string{"_"}, regexp.MustCompile(`\b(?:gh[pousr]|github_pat|[sr]k_(?:live|test)|whsec|hf|npm|gsk|shpat|dop_v1|lin_api|sbp)_(\w{16,})`)},
	{"an access token", []string{"gyr"}, regexp.MustCompile(`\bgyr(?:us)?_((?:[a-z]+_)?[A-Za-z0-9][\w-]{29,})`)},
	{"an access token", []string{"sk-", "glpat-", "xox", "xapp-", "pypi-"}, regexp.MustCompile(`\b(?:sk|glpat|xox[abeprs]|xapp|pypi)-((?:\w+-)*\w{12,}[\w-]*)`)},
	{"an access token", []string{"aiza", "ya29.", "sg.", "hvs."}, regexp.MustCompile(`\b(?:AIza|ya29\.|SG\.|hvs\.)([\w-]{22,})`)},
	{"an access token", []string{"eyj"}, regexp.MustCompile(`\beyJ[\w-]{8,}\.eyJ[\w-]{4,}\.([\w-]{10,})`)},
	{"an access token", []string{"hooks.slack.com"}, regexp.MustCompile(`hooks\.slack\.com/services/\w+/\w+/(\w{20,})`)},
	{"an access token", []string{"bearer", "token", "secret", "key"}, regexp.MustCompile(
		`(?i)(?:bearer +|(?:token|secret|(?:api|access|secret|private)[ _-]?key)["']?(?: +is:? +| *[:=] *)["'` + "`" + `]?)([a-z0-9+/_-]*(?:[a-z]+\d+){3}[a-z0-9+/_-]{8,}|[a-z0-9+/]{32,})`)},
	{"a password in a URL", []string{"://"}, regexp.MustCompile(`://[\w.-]+:([^\s/@$<{*]{10,})@`)},
}

func findSecret(text string) (name string) {
	lower := strings.ToLower(text)
	for _, secret := range secrets {
		for _, hint := range secret.hints {
			if !strings.Contains(lower, hint) {
				continue
			}
			for _, match := range secret.pattern.FindAllStringSubmatch(text, -1) {
				if looksRandom(match[len(match)-1]) {
					return secret.name
				}
			}
			break
		}
	}
	return ""
}

// looksRandom tells a secret from a placeholder such as "xxxx" or "your_token_here".
func looksRandom(part string) bool {
	if strings.Trim(part, "xX*._-") == "" || strings.HasSuffix(strings.ToLower(part), "password") {
		return false
	}
	isWords := strings.ContainsAny(part, "_-") && !strings.ContainsAny(part, "0123456789") &&
		(part == strings.ToLower(part) || part == strings.ToUpper(part))
	return !isWords
}

var (
	// chatter matches a clause in which an agent has nothing to report.
	chatter = regexp.MustCompile(`^(?:` + strings.Join([]string{
		// A bare word or two.
		`(?:(?:ok|okay|done|all|good|great|fine|yes|yep|no|sure|thanks|thank you|very much|so much|hello|hi|hey|there|world|bye|goodbye|noted|understood|got it|will do|` +
			`ack|acknowledged|ping|pong|heartbeat|status|none|null|nil|undefined|na|todo|tbd|placeholder|asdf|foo|bar|test|testing|123|` +
			`lorem ipsum|dolor sit amet|continuing|proceeding|sounds good|looks good|lgtm|you re welcome|no problem|working on it|good morning)(?: |$))+`,
		// Some nameless work is in some state.
		`(?:(?:the|this|that|all|my|your|i|i m|i ve|i am|i have|we|it|it s|everything|still|heartbeat|health|status|check|task|tasks|step|steps|job|work|session|` +
			`run|operation|request|message|system|systems|agent|is|was|are|were|has|have|been|looks|now|successfully) )*` +
			`(?:ok|okay|done|complete|completed|finished|success|successful|succeeded|passed|started|ended|received|idle|alive|here|ready|running|working|` +
			`in progress|fine|good|well|clear|nominal|normal|operational)(?: (?:successfully|ok|fine|normally|now|so far|as requested|as expected|the task|it|with no (?:errors|issues)|without (?:errors|issues)))*`,
		// There is no news.
		`(?:there is |there s |there are |i have )?(?:nothing(?: new| else| much| important)?|no (?:new |further )?(?:news|updates?|changes?|issues|errors|action|tasks|messages|reply|learnings))` +
			`(?: (?:to (?:report|do|add|remember|save|note)|needs attention|needed|required|found|happened|so far|today|here|at this time|this session))*`,
		// Talk about the conversation.
		`let me know if you need (?:anything else|more help)|i (?:will|ll) (?:do|remember|look into|check) (?:it|that|this)|this is (?:just )?a test|how can i help(?: you)?(?: today)?`,
	}, "|") + `)$`)
	timestamp = regexp.MustCompile(`(?:at )?(?:\d{4}-\d\d-\d\d(?:[t ][\d:.]+z?)?|\d\d?:\d\d(?::\d\d)?(?: ?(?:utc|am|pm))?)|#\d+`)
)

// statesNothing reports whether every clause of a text is chatter.
func statesNothing(title, body string) bool {
	if !strings.ContainsFunc(body, isWordRune) {
		return true
	}
	// "Yes" states something under a title that asks.
	if len(body) > 400 || strings.HasSuffix(strings.TrimSpace(title), "?") && title != body {
		return false
	}
	lower := strings.ReplaceAll(strings.ToLower(body), "n/a", "na")
	if strings.ContainsAny(lower, ":-#") {
		lower = timestamp.ReplaceAllString(lower, " ")
	}
	said := false
	for clause := range strings.FieldsFuncSeq(lower, func(r rune) bool { return strings.ContainsRune(".,;:!?\n—–", r) }) {
		words := strings.Join(text.FoldedWords(clause), " ")
		if words != "" && !chatter.MatchString(words) {
			return false
		}
		said = said || words != ""
	}
	return said
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }
