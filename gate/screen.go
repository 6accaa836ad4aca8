package gate

import (
	"regexp"
	"strings"
	"unicode"

	"gyrus/internal/text"
	"gyrus/internal/text/sensitive"
	"gyrus/schemas"
)

// Screen returns why a draft is not activated, or "" if nothing is against it.
// The reason never quotes a secret.
func Screen(kind schemas.Kind, title, body string) (reason string) {
	for _, text := range []string{title, body} {
		if found := sensitive.Find(text); len(found) > 0 {
			return "It holds what looks like " + found[0].Name + ". Store where the secret is kept, not the secret itself."
		}
	}
	if kind.HasClaims() && statesNothing(title, body) {
		return "It states nothing to remember: it is only a status, a greeting or a placeholder."
	}
	return ""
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
