package retrieval

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gyrus/internal/text"
	"gyrus/schemas"
)

// favouredKinds gives each intent's kind candidates of its own, lest another kind crowd it out.
var favouredKinds = map[schemas.Intent]schemas.Kind{
	schemas.IntentExecute: schemas.Routine, schemas.IntentPlan: schemas.Routine, schemas.IntentDebug: schemas.Moment,
}

// Points for what the caller said of the task.
const (
	factPoints       = 3
	constraintPoints = 6
)

// arrangeFor orders hits for an intent and its constraints, and returns a
// warning for each Routine that goes against one.
func (s *search) arrangeFor(hits []Hit, intent schemas.Intent, constraints []string) map[schemas.ID]string {
	clashes := map[schemas.ID]string{}
	for i := range hits {
		h := &hits[i]
		if h.Memory.Kind == schemas.Fact && (intent == schemas.IntentAnswer || intent == schemas.IntentVerify) {
			h.adjust("intent", factPoints)
		}
		if len(constraints) == 0 || !h.Relevant {
			continue
		}
		fit, clash := s.fit(h, constraints)
		h.adjust("constraints", constraintPoints*fit)
		if clash != "" {
			clashes[h.Memory.ID] = fmt.Sprintf("This Routine may go against the constraint %q.", text.Shorten(clash, 80))
		}
	}
	s.arrange(hits)
	if s.overview {
		return clashes
	}
	is := func(kind schemas.Kind) func(*Hit) bool {
		return func(h *Hit) bool { return h.Memory.Kind == kind }
	}
	fits := func(h *Hit) bool {
		return h.Memory.Kind == schemas.Routine && !h.isFormer() && clashes[h.Memory.ID] == ""
	}
	switch intent {
	case schemas.IntentExecute:
		if !moveFirstToFront(hits, 1, fits) {
			moveFirstToFront(hits, 1, is(schemas.Routine))
		}
	case schemas.IntentPlan:
		moveFirstToFront(hits, 3, is(schemas.Fact))
		moveFirstToFront(hits, 2, fits)
	case schemas.IntentDebug:
		moveFirstToFront(hits, 3, isFailure)
	case schemas.IntentAnswer, schemas.IntentVerify:
	}
	return clashes
}

// moveFirstToFront moves the first few relevant hits that pass a test to the front, and reports whether there were any.
func moveFirstToFront(hits []Hit, most int, test func(*Hit) bool) bool {
	moved := 0
	moveToFront(hits, "intent", func(h *Hit) bool {
		if moved == most || !test(h) {
			return false
		}
		moved++
		return true
	})
	return moved > 0
}

var failurePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(fail\w*|errors?|err_\w+|\w*exception|crash\w*|broke\w*|outages?|incidents?|bugs?|panic\w*|` +
		`timed out|timeouts?|hung|hangs|died|killed|stuck|stalled|deadlock\w*|regress\w*|root cause|post-?mortem|rolled back|went down|` +
		`oom\w*|out of (memory|disk|space)|corrupt\w*|refused|rejected|denied|flak\w+|leak\w*|5\d\ds?|(did|does|would) ?n.t work)\b`)
})

// isFailure reports whether a hit tells of something that went wrong.
func isFailure(h *Hit) bool {
	return h.Memory.Kind == schemas.Moment &&
		failurePattern().MatchString(h.Title+"\n"+h.Body[h.Start:h.End]+"\n"+strings.Join(h.Memory.Tags, " "))
}

// fit returns how well a hit agrees with the constraints, from -1 to 1 for
// each, and the first that it goes against. Only a Routine can go against one:
// a Fact that speaks of a constraint bears on the task either way.
func (s *search) fit(h *Hit, constraints []string) (fit float64, clash string) {
	text := h.Body[h.Start:h.End]
	if h.Start > 0 {
		// Preconditions come first.
		text = h.Body[:runeStart(h.Body, min(h.Start, passageSize))] + "\n" + text
	}
	said := stances(&s.analyzer, h.Title+"\n"+text+"\n"+strings.Join(h.Memory.Tags, "\n"))
	for _, constraint := range constraints {
		wanted := stances(&s.analyzer, constraint)
		var agree, differ float64
		for term, stance := range wanted {
			switch {
			case said[term] == 0:
			case said[term] == stance || h.Memory.Kind != schemas.Routine:
				agree++
			default:
				differ++
			}
		}
		if differ > 0 && differ >= agree {
			fit--
			if clash == "" {
				clash = constraint
			}
		} else if agree > 0 {
			fit += agree / float64(len(wanted))
		}
	}
	return fit, clash
}

var (
	// deniesAfter finds the words that rule out what follows them, and deniesBefore what precedes them.
	deniesAfter = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(no|not|non|never|without|avoid\w*|zero|cannot|except|unless|instead of|\w+n['’]t)\b`)
	})
	deniesBefore = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)-free\b|\b(unavailable|unreachable|forbidden|disallowed|disabled|(is|are) down|` +
			`(not|\w+n['’]t) (be )?(available|allowed|installed|needed|required|possible|permitted|acceptable|used))\b`)
	})
	clauseEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[.,;:!?)](\s|$)|[\n(]|\s(but|then|and|so)\s`) })
)

// fillers say how a condition is put, not what it is about. They are stems.
var fillers = []string{"use", "need", "requir", "onli", "allow", "avail", "access", "no", "run", "free"}

// stances maps each term of a text to 1 if the text affirms it, or to -1 if it rules it out anywhere.
func stances(a *text.Analyzer, text string) map[string]int {
	const deniedMax = 3
	said := map[string]int{}
	for _, clause := range clauseEnd().Split(text, -1) {
		affirmed, denied, rest := clause, []string(nil), []string(nil)
		if at := deniesBefore().FindStringIndex(clause); at != nil {
			terms := content(a, clause[:at[0]])
			cut := max(len(terms)-deniedMax, 0)
			affirmed, denied, rest = clause[at[1]:], terms[cut:], terms[:cut]
		} else if at := deniesAfter().FindStringIndex(clause); at != nil {
			terms := content(a, clause[at[1]:])
			cut := min(len(terms), deniedMax)
			affirmed, denied, rest = clause[:at[0]], terms[:cut], terms[cut:]
		}
		for _, term := range append(content(a, affirmed), rest...) {
			if said[term] == 0 {
				said[term] = 1
			}
		}
		for _, term := range denied {
			said[term] = -1
		}
	}
	return said
}

func content(a *text.Analyzer, text string) []string {
	return slices.DeleteFunc(a.Terms(text), func(term string) bool { return slices.Contains(fillers, term) })
}
