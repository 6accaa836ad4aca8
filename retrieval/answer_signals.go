package retrieval

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"sync"

	"gyrus/internal/text"
	"gyrus/internal/vec"
	"gyrus/schemas"
)

// The signals of a contest.
const (
	// Those of an entrant.
	answerPoints     = iota // Its points from the first ranking.
	answerNote              // The closeness of its note.
	answerClaim             // How much closer its best claim is than that.
	answerClaims            // The logarithm of its number of claims. The more it has, the less its note's vector says of each.
	answerLater             // Among the leaders, the share that are earlier, less the share that are later.
	answerLaterOfAll        // The same among all, for a question about the past.
	answerFormer            // It no longer holds.
	answerNames             // The question asks who, and its claim has a name.
	answerBland             // How much its note is like all the others.
	answerEcho              // It has rare terms of the likeliest others, as a correction has of what it corrects.
	answerCorrects          // The judge found that its note may replace something.
	answerSuccessor         // The question is about the past, and names what replaced it.

	// Those of a handover.
	answerHandover         // Always 1.
	answerRetired          // The gate retired the earlier claim for the later memory,
	answerRetiredClaim     // and for the very claim of it that matches best.
	answerJudged           // How likely the judge found it that the earlier claim was replaced.
	answerRareTerms        // The rare terms that their claims have in common.
	answerTitles           // The share of their titles' terms that they have in common,
	answerTerms            // and of their claims'.
	answerOtherKind        // One is a Fact and one a Routine.
	answerRoutines         // Both are Routines,
	answerRoutineLikeness  // how alike they then are,
	answerRoutineCloseness // and how close the later one is to the query.
	answerAskedTitles      // The share of their titles, if the query has a word of both: two notes on the "Importer status".
	answerListTitles       // The share of their titles, if those or the question are in the plural: two pets, under "Pets".

	// Those of the entrant that a handover is to.
	answerLead   // By how much it matches the query better than the one that gives,
	answerBehind // and worse than the best.

	answerSignalCount
)

// AnswerSignals holds a value or a weight for each signal of a contest.
type AnswerSignals [answerSignalCount]float32

func (s *AnswerSignals) odds(weights *AnswerSignals) float64 {
	return math.Exp(float64(dot(s[:], weights[:])))
}

// AnswerWeights are for questions about the present and about the past.
type AnswerWeights struct {
	Present AnswerSignals `json:"present"`
	Past    AnswerSignals `json:"past"`
}

func (w *AnswerWeights) of(past bool) *AnswerSignals {
	if past {
		return &w.Past
	}
	return &w.Present
}

// answerWeightsJSON is written by `make fit-recall`, with the weights in the order of their signals.
//
//go:embed answer_weights.json
var answerWeightsJSON []byte

var defaultAnswerWeights = sync.OnceValue(func() *AnswerWeights { return mustDecode[AnswerWeights]("answer_weights.json", answerWeightsJSON) })

// mustDecode reads a JSON file that the binary embeds.
func mustDecode[T any](name string, data []byte) *T {
	value := new(T)
	if err := json.Unmarshal(data, value); err != nil {
		panic("retrieval: " + name + ": " + err.Error())
	}
	return value
}

func (s *Searcher) answerWeights() *AnswerWeights {
	return cmp.Or(s.AnswerWeights, defaultAnswerWeights())
}

// ownPoints are those of the first ranking, without what following names added.
func (h *Hit) ownPoints() float32 { return h.scored.Score - h.scored.lift }

// leadersMax is how many of the entrants with the most points are compared by age. Among the rest, the later is no likelier to be right.
const leadersMax = 5

var nameInSentence = pattern(`[\p{Ll},] \p{Lu}\p{Ll}`)

func (s *search) measureEntrant(all []Entrant, wordings []claimWording, ties *ties, at int) (signals AnswerSignals) {
	const claimsMax = 8
	e := all[at]
	signals[answerPoints], signals[answerNote], signals[answerFormer] = e.ownPoints(), 10*e.scored.closeness, flag(e.isFormer())
	if closeness := s.claimCloseness(e.Memory, e.claim); closeness != 0 {
		signals[answerClaim] = 10 * (closeness - e.scored.closeness)
	}
	claims := 0
	for i := 0; i < len(e.Memory.Claims) && claims < claimsMax; i++ {
		if e.Memory.Claims[i].Retired() == e.claim.Retired() {
			claims++
		}
	}
	signals[answerClaims] = logs[claims]
	signals[answerNames] = flag(strings.HasPrefix(s.question.words, " who ") && nameInSentence().MatchString(e.claim.Text))
	signals[answerBland], signals[answerEcho] = 5*ties.blandness[at], ties.echo(all, wordings, at)
	signals[answerCorrects] = flag(slices.ContainsFunc(e.Memory.Claims, func(c schemas.Claim) bool { return len(c.MayReplace) > 0 }))
	if len(s.Vector.Values) == 0 {
		// The points must then do the work of the closeness too, and there is none for blandness to correct.
		const wordsOnlyScale = 3
		signals[answerPoints], signals[answerNote], signals[answerBland] = wordsOnlyScale*e.ownPoints(), 0, 0
	}
	if _, successor := s.successorOf(e.claim); successor != nil && s.question.past {
		signals[answerSuccessor] = s.scorer.weigh(s.termsIn(successor.Text).not(s.termsIn(e.claim.Text)))
	}
	for i := 0; s.question.past && i < len(all); i++ {
		signals[answerLaterOfAll] += laterBy(e.Hit, all[i].Hit) / float32(len(all))
	}
	if s.question.all || !e.leads {
		return signals
	}
	for i, other := range all {
		order, earlier, later := laterBy(e.Hit, other.Hit), other.Hit, e.Hit
		if order < 0 {
			earlier, later = later, earlier
		}
		if !other.leads || toldApart(earlier, later, &wordings[at], &wordings[i]) {
			continue
		}
		signals[answerLater] += order / leadersMax
	}
	return signals
}

// laterBy is 1 if a hit is later than another, -1 if it is earlier, and 0 if they are of one sitting.
func laterBy(h, other *Hit) float32 {
	gap := h.since().Sub(other.since())
	return flag(gap > sessionGap) - flag(gap < -sessionGap)
}

// claimWording is what two hits are compared by.
type claimWording struct {
	// title and claim are distinct terms, sorted.
	title, claim []string
	note         schemas.Vector
	// plural is set if the title ends in a plural, and so may head a list.
	plural bool
	// asked is the query's terms in the title.
	asked termSet
}

func (s *search) wordingOf(h *Hit) claimWording {
	distinct := func(words string) []string {
		terms := s.analyzer.Terms(words[:runeStart(words, min(len(words), snippetMax))])
		slices.Sort(terms)
		return slices.Compact(terms)
	}
	w := claimWording{claim: distinct(h.claim.Text), note: s.noteVector(h.Memory, h.Title, h.Body, h.claim)}
	if !text.RepeatsStart(h.Title, h.Body) {
		w.title, w.plural = distinct(h.Title), endsInPlural(h.Title)
	}
	for i, term := range s.pool.Terms {
		if _, has := slices.BinarySearch(w.title, term.Text); has {
			w.asked.add(i)
		}
	}
	return w
}

func endsInPlural(title string) bool {
	return len(title) > 3 && strings.HasSuffix(title, "s") && !strings.ContainsRune("sui", rune(title[len(title)-2]))
}

// noteVector returns the vector of the first passage of a memory's text, or else that of one of its claims.
func (s *search) noteVector(m *schemas.Memory, title, body string, claim *schemas.Claim) schemas.Vector {
	if m.VectorModel == s.Model && len(m.Vectors) > 1 {
		if note := vec.Of(m.Vectors, titled(title, body[:splitBody(body)[0].end])); len(note.Values) > 0 {
			return note
		}
	}
	return s.vectorOf(m, claim)
}

// inCommon returns the share of two sorted sets that they have in common.
func inCommon(a, b []string) float32 {
	shared := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch order := cmp.Compare(a[i], b[j]); {
		case order < 0:
			i++
		case order > 0:
			j++
		default:
			shared, i, j = shared+1, i+1, j+1
		}
	}
	return 2 * float32(shared) / float32(max(len(a)+len(b), 1))
}

// alikeFrom is the share of their terms from which two claims are worded alike.
const alikeFrom = 0.5

// toldApart reports whether the query's words pick the earlier of two like claims, as "staging" does between two
// ports, or of two Routines with like titles, as "unit" does between "Unit tests" and "Load tests".
func toldApart(earlier, later *Hit, a, b *claimWording) bool {
	if areRoutines(earlier, later) && a.asked.not(later.scored.has) != (termSet{}) && inCommon(a.title, b.title) > 0 {
		return true
	}
	// Numbers sort first. They are the values, which differ either way.
	words := func(terms []string) []string {
		at, _ := slices.BinarySearch(terms, ":")
		return terms[at:]
	}
	return earlier.scored.has.not(later.scored.has) != termSet{} && inCommon(words(a.claim), words(b.claim)) >= alikeFrom
}

func areRoutines(a, b *Hit) bool {
	return a.Memory.Kind == schemas.Routine && b.Memory.Kind == schemas.Routine
}

func judgedSignal(probability float64) float32 {
	return float32(math.Log(max(probability/possiblyReplaced, 1)))
}

// unjudgedReplacing stands in for the judge's finding on two claims in much the same words, until it has read the later one.
const unjudgedReplacing = 0.8

// measureHandover reports whether one hit may have changed what another says, and measures how likely that is.
func (s *search) measureHandover(all []Entrant, wordings []claimWording, ties *ties, from, to int) (signals AnswerSignals, possible bool) {
	older, later, a, b := all[from].Hit, all[to].Hit, &wordings[from], &wordings[to]
	if older == later {
		return signals, false
	}
	judged := s.probabilityOfReplacing(older, later.Memory)
	retired := older.isFormer() && older.correction.MemoryID == later.Memory.ID
	linked := retired || judged > 0
	writtenTogether := older.Memory.CreatedAt.Equal(later.Memory.CreatedAt) && older.since().Equal(later.since())
	if !linked && (byAge(later, older) <= 0 || writtenTogether || older.Memory == later.Memory || s.question.all || s.answered) {
		return signals, false
	}
	terms, titles := inCommon(a.claim, b.claim), inCommon(a.title, b.title)
	if !linked {
		if toldApart(older, later, a, b) {
			return signals, false
		}
		if terms >= alikeFrom && !later.Memory.Judged && older.scored.has == later.scored.has && older.scored.coverage > 0.75 {
			judged = unjudgedReplacing
		}
		signals[answerAskedTitles] = titles * flag(a.asked.not(b.asked) != a.asked)
		signals[answerListTitles] = titles * flag(!areRoutines(older, later) && (a.plural || s.question.plural))
	}
	signals[answerHandover], signals[answerRetired] = 1, flag(retired)
	signals[answerRetiredClaim] = flag(retired && (older.correction.ClaimID == 0 || older.correction.ClaimID == later.claim.ID))
	signals[answerJudged] = judgedSignal(judged)
	signals[answerTitles], signals[answerTerms], signals[answerRareTerms] = titles, terms, ties.rareTerms[from][to]
	signals[answerOtherKind] = flag(older.Memory.Kind != later.Memory.Kind)
	if areRoutines(older, later) {
		signals[answerRoutines], signals[answerRoutineLikeness] = 1, 5*(ties.likeness[from][to]-0.4)
		signals[answerRoutineCloseness] = 10 * (later.scored.closeness - 0.25)
	}
	return signals, true
}

// measureTaker sets the signals of the entrant that a handover is to.
func (c *Contest) measureTaker(h *Handover) {
	scaled := func(points float32) float32 { return min(max(points, -10), 10) / 3 }
	taker := &c.Entrants[h.To]
	h.Signals[answerLead] = scaled(taker.ownPoints() - c.Entrants[h.From].ownPoints())
	h.Signals[answerBehind] = scaled(taker.behind)
}
