package names

import "gyrus/internal/text"

var (
	// germanGrammar has small words that English does not, and sharedGrammar those that both have.
	germanGrammar = text.Set(`der die das dem den des ein eine einen einem einer eines kein keine und oder aber nicht ist sind wird werden
		wurde hat haben muss kann soll mit fur auf aus bei beim nach uber unter zu zum zur im vom seit ich wir sie sich auch nur noch wenn dass
		mein meine unser unsere jeden jede alle`)
	sharedGrammar = text.Set("in an am so also was will her")
)

// isGerman reports whether a text has more small words of German than of English. German gives every noun a capital.
func isGerman(all []clause) bool {
	surplus := 0
	for _, c := range all {
		for i, t := range c.tokens {
			inName := i > 0 && particles[t.folded] && (particles[c.tokens[i-1].folded] || firstNames()[c.tokens[i-1].folded])
			switch {
			case t.shape != lower && (t.shape != capital || i > 0) || inName:
			case germanGrammar[t.folded]:
				surplus++
			case grammar[t.folded] && !sharedGrammar[t.folded]:
				surplus--
			}
		}
	}
	return surplus > 0
}

// readGermanRun reads the capitalized words from start to end. They are sure to be a name only by
// something else than their capitals: a title, a first name, a known product, a company's form or their spelling.
func (f *finder) readGermanRun(tokens []token, start, end int) {
	for i := start; i < end; i++ {
		t, last := tokens[i], i
		switch {
		case honorifics[t.folded] || germanGrammar[t.folded] || isNeverFirst(t, end-i) || isShouted(t) || !standsAlone(t):
			continue
		case firstNames()[t.folded] || i > start && honorifics[tokens[i-1].folded] || companyForms[tokens[end-1].folded]:
			last = min(end, i+runMax) - 1
			f.add(tokens[i:last+1], true)
		default:
			f.add(tokens[i:i+1], t.shape != capital || products()[t.folded])
		}
		i = last
	}
}
