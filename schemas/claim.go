package schemas

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Claim is one statement of a Fact, or one step of a Routine.
type Claim struct {
	// ID is unique within the memory, and counts from 1.
	ID int `json:"id"`
	// Text stands alone: unlike the body's wording, it names what "it" refers to.
	Text string `json:"text"`
	// Start and End are the bytes of the body that state the claim. They are equal if none do.
	// Two claims' spans are either the same or do not overlap.
	Start int `json:"start"`
	End   int `json:"end"`
	// From is when the claim last began to hold, and Until when it was retired.
	From  time.Time `json:"from"`
	Until time.Time `json:"until,omitzero"`
	// Earlier are the periods before From in which it also held.
	Earlier []Period `json:"earlier,omitempty"`
	// LearntAt is when Gyrus stored it, and ConfirmedAt the latest time at which a repeat said that it held.
	LearntAt    time.Time `json:"learnt_at"`
	ConfirmedAt time.Time `json:"confirmed_at,omitzero"`
	// SupersededBy is the claim that retired this one. Its ClaimID is 0 if a whole memory did.
	SupersededBy ClaimRef `json:"superseded_by,omitzero"`
	// MayReplace are current claims that this one may have replaced, though the gate was not sure enough to retire them.
	MayReplace []MayReplace `json:"may_replace,omitempty"`
	// BackedByPerson marks a claim that a person stated, in a memory that an agent wrote.
	BackedByPerson bool `json:"vouched,omitempty"`
	// Relation is what an LLM called the edge that the claim makes, such as works_at.
	Relation string `json:"relation,omitempty"`
}

// ClaimRef names one claim of a memory, or with a ClaimID of 0 the whole memory.
type ClaimRef struct {
	MemoryID ID  `json:"memory_id"`
	ClaimID  int `json:"claim_id"`
}

// MayReplace is a claim with the judge's probability that a later one replaced it.
type MayReplace struct {
	ClaimRef
	Probability float32 `json:"probability"`
}

// String is the id by which callers know the claim.
func (r ClaimRef) String() string {
	if r.ClaimID == 0 {
		return r.MemoryID.String()
	}
	return r.MemoryID.String() + "." + strconv.Itoa(r.ClaimID)
}

// ParseClaimID reads the id of a claim or of a whole memory. It returns the zero ClaimRef for anything else.
func ParseClaimID(id string) ClaimRef {
	memory, claim, isClaim := strings.Cut(strings.TrimSpace(id), ".")
	number, err := strconv.Atoi(claim)
	if isClaim && (err != nil || number < 1) || ParseID(memory) == (ID{}) {
		return ClaimRef{}
	}
	return ClaimRef{MemoryID: ParseID(memory), ClaimID: number}
}

// Retired reports whether the claim has stopped being current.
func (c Claim) Retired() bool { return !c.Until.IsZero() }

// HoldsAt reports whether the claim was current at a time. The zero time means now.
func (c Claim) HoldsAt(at time.Time) bool {
	if at.IsZero() {
		return !c.Retired()
	}
	return !at.Before(c.From) && (!c.Retired() || at.Before(c.Until)) || within(c.Earlier, at)
}

// Claim returns the memory's claim with an id, or nil.
func (m *Memory) Claim(id int) *Claim {
	i, found := slices.BinarySearchFunc(m.Claims, id, func(c Claim, id int) int { return c.ID - id })
	if !found {
		return nil
	}
	return &m.Claims[i]
}

// TextAt returns the title and body without the claims that did not hold at a
// time (zero for now). A memory none of whose claims held is returned whole:
// its status says that it is history.
func (m *Memory) TextAt(at time.Time) (title, body string) {
	return m.TextOf(func(c Claim) bool { return c.HoldsAt(at) })
}

// TextOf returns the title and body with only the claims that keep accepts, or
// whole if it accepts none.
func (m *Memory) TextOf(keep func(Claim) bool) (title, body string) {
	var dropped []Claim
	for _, c := range m.Claims {
		if !keep(c) {
			dropped = append(dropped, c)
		}
	}
	if len(dropped) == 0 || len(dropped) == len(m.Claims) {
		return m.Title, m.Body
	}
	body = m.bodyWithout(dropped, keep)
	if echoes(m.Title, dropped, body) {
		return Lead(body, 80), body
	}
	return m.Title, body
}

// bodyWithout cuts the dropped claims' spans. A kept claim that shared a span,
// or that leaned on the sentence before it, is given in its own words.
func (m *Memory) bodyWithout(dropped []Claim, keep func(Claim) bool) string {
	cut := map[int]bool{}
	for _, c := range dropped {
		cut[c.Start] = cut[c.Start] || c.End > c.Start
	}
	claims := slices.Clone(m.Claims)
	slices.SortStableFunc(claims, func(a, b Claim) int { return a.Start - b.Start })
	var out []byte
	at, afterCut := 0, false
	for _, c := range claims {
		if c.End == c.Start || !cut[c.Start] && !afterCut {
			continue
		}
		if c.Start >= at {
			out = append(out, m.Body[at:c.Start]...)
			at = c.End
		} else if keep(c) && len(out) > 0 && !unicode.IsSpace(rune(out[len(out)-1])) {
			out = append(out, ' ')
		}
		if keep(c) {
			out = append(out, c.Text...)
		} else {
			out = append(out, cutMark...)
		}
		afterCut = cut[c.Start]
	}
	if body := closeCuts(string(out) + m.Body[at:]); body != "" {
		return body
	}
	var texts []string
	for _, c := range m.Claims {
		if keep(c) {
			texts = append(texts, c.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// cutMark stands where a claim was cut. Stored text never holds it.
const cutMark = "\x00"

// closeCuts removes the marks, and the lines on which only a list marker is left.
func closeCuts(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if strings.Contains(line, cutMark) {
			line = strings.ReplaceAll(strings.ReplaceAll(line, cutMark+" ", ""), cutMark, "")
			if !strings.ContainsFunc(line, unicode.IsLetter) {
				continue
			}
		}
		out.WriteString(line)
	}
	return strings.TrimSpace(out.String())
}

// echoes reports whether a title has a word that only the dropped claims had.
func echoes(title string, dropped []Claim, rest string) bool {
	words := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsNumber(r)
		})
	}
	gone := map[string]bool{}
	for _, c := range dropped {
		// A claim that leans on the title starts with it, which makes the title no less true.
		for _, word := range words(strings.TrimPrefix(c.Text, title+": ")) {
			gone[word] = true
		}
	}
	for _, word := range words(rest) {
		delete(gone, word)
	}
	return slices.ContainsFunc(words(title), func(word string) bool { return gone[word] })
}

// Lead returns the start of a text on one line, in at most limit characters.
func Lead(text string, limit int) string {
	var lead []rune
	for word := range strings.FieldsSeq(text) {
		runes := []rune(word[:min(len(word), 4*limit+4)])
		switch {
		case len(lead) == 0 && len(runes) > limit:
			return string(runes[:limit-1]) + "…"
		case len(lead) == 0:
			lead = runes
		case len(lead)+1+len(runes) > limit:
			return string(lead[:min(len(lead), limit-1)]) + "…"
		default:
			lead = append(append(lead, ' '), runes...)
		}
	}
	return string(lead)
}
