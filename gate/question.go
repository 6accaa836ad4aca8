package gate

import (
	"slices"
	"strings"

	"gyrus/internal/text"
)

// The judge reads 126 tokens of each side, which these bounds leave room for.
const (
	titleMax = 70  // characters
	claimMax = 400 // bytes
	// openingMax is how much of a longer claim's start is always read, since it names the subject.
	openingMax = 90
)

// reading is a pair as the judge reads it.
type reading struct {
	// Pair has only titles of their own, and quantities that both claims state are written alike.
	Pair
	question [2]string
	// notation is the first quantity that was rewritten: as stored, and as it came in.
	notation [2]string
	// storedCut and incomingCut are set if words were left out that the other claim lacks.
	storedCut, incomingCut bool
}

// Question returns the two texts that the judge reads for a pair, in training as in use.
func (p Pair) Question() [2]string { return read(p).question }

func read(pair Pair) reading {
	r := reading{Pair: pair.withOwnTitles()}
	r.Incoming, r.notation = inStoredNotation(r.Incoming, r.Stored)
	stored, incoming := text.OneLine(r.Stored), text.OneLine(r.Incoming)
	if max(len(stored), len(incoming)) > claimMax {
		stored, incoming = withoutSharedEnds(stored, incoming)
		r.storedCut, r.incomingCut = len(stored) > claimMax, len(incoming) > claimMax
		stored, incoming = partAbout(stored, incoming), partAbout(incoming, stored)
	}
	r.question = [2]string{titled(r.StoredTitle, stored), titled(r.IncomingTitle, incoming)}
	return r
}

func titled(title, claim string) string {
	if title == "" {
		return claim
	}
	return text.Shorten(title, titleMax) + " | " + claim
}

// withOwnTitles takes off the title that Split put before a claim, and drops one that only repeats its claim.
func (p Pair) withOwnTitles() Pair {
	apart := func(title, claim string) (string, string) {
		if isStartOf(title, claim) && !strings.HasPrefix(claim, title+":") {
			return "", claim
		}
		if rest, ok := strings.CutPrefix(claim, text.Shorten(title, contextMax)+":"); ok && len(rest) > 1 && rest[0] <= ' ' {
			return title, rest[1:]
		}
		return title, claim
	}
	p.StoredTitle, p.Stored = apart(p.StoredTitle, p.Stored)
	p.IncomingTitle, p.Incoming = apart(p.IncomingTitle, p.Incoming)
	return p
}

// withoutSharedEnds shortens the words with which two long texts both begin and end, to leave room for where they differ.
func withoutSharedEnds(a, b string) (string, string) {
	const opening, margin = 10, 8 // words
	one, other := strings.Fields(a), strings.Fields(b)
	start, end := sharedEnds(one, other)
	shorten := func(words []string) string {
		words = words[:len(words)-max(0, end-margin)]
		if start > opening+margin {
			words = slices.Concat(words[:opening], []string{"…"}, words[start-margin:])
		}
		return strings.Join(words, " ")
	}
	return shorten(one), shorten(other)
}

// sharedEnds counts the words with which two lists both begin, and those of the rest with which both end.
func sharedEnds(a, b []string) (start, end int) {
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	for start+end < min(len(a), len(b)) && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return start, end
}

// partAbout returns a claim that fits the judge: its opening, and the stretch with the most terms of another claim.
func partAbout(claim, other string) string {
	if len(claim) <= claimMax {
		return claim
	}
	const stretch = claimMax - openingMax
	wanted, rest := termsOf(other), claim[openingMax:]
	hits := slices.DeleteFunc(new(text.Analyzer).Tokens(rest), func(t text.Token) bool { return !wanted[t.Term] })
	from, most, first := 0, 0, 0
	for last, hit := range hits {
		for first < last && hit.End-hits[first].Start > stretch {
			first++
		}
		if last-first+1 > most {
			// The hits stand in the middle of the stretch.
			from, most = max(0, min((hits[first].Start+hit.End-stretch)/2, len(rest)-stretch)), last-first+1
		}
	}
	gap := " … "
	if from == 0 {
		gap = ""
	}
	return strings.ToValidUTF8(claim[:openingMax]+gap+rest[from:from+stretch], "")
}
