package retrieval

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"gyrus/internal/text"
)

// wants is what a question asks for beyond its subject. CueWeights decide past and aboutUser, and English phrases the rest.
type wants struct {
	// past is set for "where did I work before?", latest for "the current status", and all for "list every…".
	past, latest, all bool
	// session is set if the latest that it asks for is a session, as in "where were we?".
	session bool
	// aboutUser is set for "what do you know about me?".
	aboutUser bool
	// subjectless is set if the question names nothing but the time that it asks about.
	subjectless bool
}

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// The patterns are matched against wordsOf a query.
var (
	asksSession = pattern(` where (were|was|are|had|did|have) (we|i)( (get|got|gotten) to| stop\w*| up to| at)? (last time |yesterday |with .*|on .*)?$|` +
		` (left|leave) (\w+ )?off | catch me up | in the middle of $|` +
		`^ what (were we|was i) (doing|working on|up to) $|^ how far (did|have|had) (we|i) (get|got|gotten) $| last worked on | (get|got) to last time |` +
		` (last|latest|previous|most recent) (session|time|conversation|chat|thing) | (we|i) (\w+ )*(last|most recently) $| (did|have) (we|i) last `)
	asksLatest = pattern(` (latest|newest|most recent|most recently) | (current|project) (status|progress) | (status|progress) (of |on |update |$)| things stand | what s (new|next|in flight|in progress) $`)
	asksAll    = pattern(`^ (\w+ )?list | (list|name|show|what are|who are) (me )?(all|every) | how many `)
)

// askingTerms are the terms with which one asks what has been going on, without saying about what.
var askingTerms = sync.OnceValue(func() []string {
	return new(text.Analyzer).Terms(`last latest newest most recent recently lately current previous status progress session time conversation chat
		thing stand leave left off stop get up middle catch pick continue resume recap summarize summarise summary remind tell give show please let
		work talk discuss happen finish end project update new next far flight yesterday changed now okay ok hey hi
		list all every many before previously originally use used`)
})

func readWants(query string) wants {
	// A long text is a task or a pasted log, in which these phrases turn up by chance.
	const queryBytesMax = 300
	if len(query) > queryBytesMax {
		return wants{}
	}
	words, cues := wordsOf(query), Cues(query)
	w := wants{session: asksSession().MatchString(words), all: asksAll().MatchString(words), aboutUser: aboutUserWeights().Points(cues) > 0}
	w.past = !w.session && !w.aboutUser && pastWeights().Points(cues) > 0
	w.latest = !w.past && (w.session || asksLatest().MatchString(words))
	w.subjectless = (w.past || w.latest) && !slices.ContainsFunc(strings.Fields(words), func(word string) bool {
		return len(word) > 1 && !text.IsStopWord(word) && !slices.Contains(askingTerms(), text.Stem(word))
	})
	return w
}
