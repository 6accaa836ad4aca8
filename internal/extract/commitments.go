package extract

import (
	"slices"
	"strings"
	"time"

	"gyrus/internal/text"
	"gyrus/internal/text/dates"
)

// CommitmentsMax is the most commitments that one text gives.
const CommitmentsMax = 20

// commitmentBytesMax is the length past which a sentence is no single task.
const commitmentBytesMax = 500

// Commitment is something that someone is to do.
type Commitment struct {
	// Text is the sentence that says so.
	Text string
	// Due is the last day on which it is on time, or zero.
	Due time.Time
	// task is the words that say what to do, the verb first.
	task []Word
}

var (
	markers = []string{"todo", "to-do", "fixme", "action item", "follow-up", "next step", "reminder", "remind me to", "remember to",
		"don't forget to"}
	promises = []string{
		"i'll", "we'll", "i will", "we will", "i need to", "we need to", "still need to", "still needs to", "i have to", "we have to",
		"still have to", "i must", "i'm going to", "we're going to", "i am going to", "we are going to", "i'm gonna", "we're gonna",
		"plan to", "plans to", "planning to", "planning on", "promised to", "agreed to", "committed to", "owes", "i owe", "we owe",
	}
	// deadlines make a commitment only with a date.
	deadlines = []string{"will", "must", "need to", "needs to", "has to", "have to", "should", "due", "deadline"}
	hedges    = []string{"if", "maybe", "might", "perhaps", "probably", "someday", "always", "never", "whenever", "every", "hope", "hopefully",
		"not", "don't", "won't", "no longer", "was planning", "were planning"}
	// idle verbs follow "I'll" without promising an act.
	idle = text.Set("be keep see try need feel love miss remember continue stay let do make have get go take think cherish treasure give")
	// clauses start what is no longer the task itself.
	clauses = text.Set("so because before after once when since until which as but")

	finishes = []string{"done", "finished", "completed", "complete", "fixed", "resolved", "shipped", "merged", "landed", "deployed",
		"released", "delivered", "closed", "implemented", "cancelled", "canceled", "dropped", "abandoned"}
	waivers  = []string{"no longer need", "no longer needed", "no need to", "not needed", "decided not to", "decided against", "won't do"}
	setbacks = []string{"not", "haven't", "hasn't", "didn't", "isn't", "wasn't", "couldn't", "can't", "never", "still", "yet", "failed to",
		"forgot", "tried", "started", "almost", "nearly", "half", "partly", "postponed", "will", "should", "must", "if", "to be"}
)

// Commitments returns what the text says that someone is to do. Relative dates are resolved against at.
func (t Text) Commitments(at time.Time) []Commitment {
	var found []Commitment
	listed := false
	for i, s := range t.Sentences {
		if s.Heading || strings.HasSuffix(s.Text, ":") {
			listed = len(s.Words) <= 3 && s.Has("todo", "todos", "to do", "action items", "next steps", "follow-ups")
			continue
		}
		item := listed && words().tasks[s.Words[0].Lower]
		if len(s.Text) > commitmentBytesMax || s.Ticked || !item && !s.commits(at) {
			continue
		}
		c := s.commitment(at)
		// In talk, "I'll" is more often a courtesy than a promise.
		firm := t.Speaker == "" || !c.Due.IsZero() || slices.ContainsFunc(c.task, func(w Word) bool { return w.Thing })
		rest := Text{Sentences: t.Sentences[i+1 : min(i+10, len(t.Sentences))]}
		if firm && len(keysOf(c.task)) > 0 && !rest.Closes(c) {
			if found = append(found, c); len(found) == CommitmentsMax {
				break
			}
		}
	}
	return found
}

// ParseCommitment reads a sentence that is known to be a commitment.
func ParseCommitment(sentence string, at time.Time) Commitment {
	return Sentence{Text: sentence, Words: split(sentence)}.commitment(at)
}

// CommitmentIn reads the sentence that holds a quotation as a commitment. It reports false if no sentence does.
func (t Text) CommitmentIn(quotation string, at time.Time) (Commitment, bool) {
	quotation = strings.TrimSpace(strings.TrimPrefix(quotation, t.Speaker+":"))
	for _, s := range t.Sentences {
		if len(s.Text) <= commitmentBytesMax && !s.Ticked && 3*len(quotation) >= len(s.Text) && strings.Contains(s.Text, quotation) {
			return s.commitment(at), true
		}
	}
	return Commitment{}, false
}

func (s Sentence) commits(at time.Time) bool {
	if marked := s.after(markers...); s.Unticked || marked > 0 && marked <= 3 && marked < len(s.Words) &&
		(!s.Words[marked].Joined || s.Words[marked-1].Lower == "to" || s.Words[marked-1].Text == "TODO") {
		return true
	}
	if s.Asks() || s.Has(hedges...) {
		return false
	}
	dated := !dueDate(s.Text, at).IsZero()
	if verb := s.verbAfter(promises...); verb > 0 {
		return dated || !idle[s.Words[verb].Lower] && len(keysOf(s.Words[verb:])) >= 2
	}
	verb := s.verbAfter(deadlines...)
	if verb < 0 {
		return false
	}
	assigned := verb >= 2 && s.Words[verb-1].Lower == "will" && capitalized(s.Words[verb-2]) && words().tasks[s.Words[verb].Lower]
	return assigned || dated && (s.Has("by", "before", "due", "deadline") || words().tasks[s.Words[verb].Lower])
}

// verbAfter returns the index of the word that one of the phrases leads to, past any adverb, or -1.
func (s Sentence) verbAfter(phrases ...string) int {
	at := s.after(phrases...)
	for ; at > 0 && at < len(s.Words); at++ {
		if w := s.Words[at].Lower; w != "also" && w != "just" && w != "then" && (!strings.HasSuffix(w, "ly") || len(w) <= len("supply")) {
			return at
		}
	}
	return -1
}

func (s Sentence) commitment(at time.Time) Commitment {
	task := s.Words[max(0, s.verbAfter(promises...), s.verbAfter(markers...)):]
	if verb := s.verbAfter(deadlines...); len(task) == len(s.Words) && verb > 0 && words().tasks[s.Words[verb].Lower] {
		task = s.Words[verb:]
	}
	for i, w := range task {
		if i > 1 && clauses[w.Lower] {
			task = task[:i]
			break
		}
	}
	return Commitment{Text: s.Text, Due: dueDate(s.Text, at), task: task}
}

func dueDate(sentence string, at time.Time) time.Time {
	// The lead-in makes "on Friday" and "in March" look ahead.
	sentence = "due: " + sentence
	for _, m := range dates.Find(sentence, at) {
		if m.Until.After(at) && (!m.NoYear || m.From.Before(at.AddDate(0, 10, 0))) {
			// "Before February" ends with January, but people say "before Friday" of what is due on Friday.
			before := strings.HasSuffix(strings.ToLower(strings.TrimSpace(sentence[:m.Start])), "before")
			if before && m.From.After(at) && m.Until.After(m.From.AddDate(0, 0, 1)) {
				return m.From.AddDate(0, 0, -1)
			}
			return m.Until.AddDate(0, 0, -1)
		}
	}
	return time.Time{}
}

// Closes reports whether the text says that a commitment was met or given up.
func (t Text) Closes(c Commitment) bool {
	if len(c.task) < 2 {
		return false
	}
	verb, object := text.Stem(c.task[0].Lower), keysOf(c.task[1:])
	return slices.ContainsFunc(t.Sentences, func(s Sentence) bool {
		shared := 0
		for _, key := range object {
			if slices.ContainsFunc(s.Words, func(w Word) bool { return w.Key == key }) {
				shared++
			}
		}
		if shared == 0 || shared < min(2, len(object)) || 2*shared < len(object) || s.Asks() || s.Unticked || differs(c.task[1:], s.Words) {
			return false
		}
		if s.Ticked || s.Has(waivers...) {
			return true
		}
		did := slices.ContainsFunc(s.Words, func(w Word) bool { return w.Past() && text.Stem(w.Lower) == verb }) ||
			s.Words[0].Lower == c.task[0].Lower && slices.Contains([]string{"set", "put", "cut", "read", "split"}, verb)
		return (did || s.Has(finishes...) && 3*shared >= 2*len(object)) && !s.Has(setbacks...) && !s.Has(promises...) && !s.Has(markers...)
	})
}

// differs reports whether two phrases tell the same noun apart, as "staging keys" and "production keys"
// or "PR 12" and "PR 13" do, or each name someone whom the other does not.
func differs(a, b []Word) bool {
	lacks := func(words []Word, w Word) bool {
		return !slices.ContainsFunc(words, func(other Word) bool { return other.Lower == w.Lower || w.Key != "" && other.Key == w.Key })
	}
	telling := func(w Word) bool { return w.Thing || w.Text[0] >= '0' && w.Text[0] <= '9' }
	for i, x := range a {
		for j, y := range b {
			if x.Lower != y.Lower {
				continue
			}
			for _, step := range []int{-1, 1} {
				if min(i, j)+step < 0 || i+step >= len(a) || j+step >= len(b) {
					continue
				}
				p, q := a[i+step], b[j+step]
				if telling(p) && telling(q) && lacks(b, p) && lacks(a, q) && (x.Key != "" || p.Name && q.Name) {
					return true
				}
			}
		}
	}
	return false
}
