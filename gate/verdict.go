package gate

import (
	"fmt"
	"slices"

	"gyrus/schemas"
)

// Match is a stored claim, with the judgment of an incoming claim against it.
type Match struct {
	Memory *schemas.Memory
	// Claim has the id 0 if the match is the whole memory.
	Claim schemas.Claim
	Judgment
	// Closeness is (cosine - b)/(1 - b), where b is the embedder's mean cosine between unrelated sentences.
	Closeness float32
	// Unlikely is set if the claims have too little in common to be worth judging.
	Unlikely bool
}

// DoubtFartherMatches holds a claim's matches, given nearest first, to stricter
// probabilities, except for the nearest that it does not repeat.
func DoubtFartherMatches(matches []Match) {
	nearest := slices.IndexFunc(matches, func(m Match) bool { return m.Finding != schemas.Known })
	for i, match := range matches {
		switch {
		case i == nearest || match.Finding == schemas.Known:
		case match.Certainty < fartherFlagAt:
			matches[i].Finding = schemas.New
		case match.Finding == schemas.Contradiction && match.Certainty < fartherSupersedeAt:
			matches[i].Finding = schemas.Possible
		}
	}
}

// Whole returns the match for all of a memory, which holds from when the latest of its claims does.
func Whole(m *schemas.Memory) Match {
	whole := schemas.Claim{From: m.OccurredAt, LearntAt: m.CreatedAt}
	for i, claim := range m.Claims {
		if i == 0 || !claim.Retired() && claim.From.After(whole.From) {
			whole.From, whole.LearntAt, whole.ConfirmedAt = claim.From, claim.LearntAt, claim.ConfirmedAt
		}
	}
	whole.Text, whole.BackedByPerson = m.Title, m.BackedByPerson()
	return Match{Memory: m, Claim: whole}
}

// Ref names the stored claim.
func (m Match) Ref() schemas.ClaimRef {
	return schemas.ClaimRef{MemoryID: m.Memory.ID, ClaimID: m.Claim.ID}
}

// Case is everything that a verdict depends on.
type Case struct {
	Draft *schemas.Memory
	// Claims are those of the draft that are to become current, and Matches has the judged candidates of each.
	Claims  []schemas.Claim
	Matches [][]Match
	// Routines are the stored Routines with which the draft was compared whole.
	Routines []Match
	// Named are what the writer says that the draft replaces.
	Named []Match
	// KeepWhole is set for a draft that stays a memory of its own, whatever is known of it.
	KeepWhole bool
	// Released is set when a person lets the draft out of quarantine: nothing is protected from it.
	Released bool
}

// Ruling is a verdict with what follows from it.
type Ruling struct {
	Verdict  schemas.Verdict
	Reason   string
	Findings []schemas.ClaimFinding
	// Host is the memory on the draft's subject that has most of its known claims. With
	// a Create verdict the host may not be rewritten, and the draft keeps only its Fresh claims.
	Host *schemas.Memory
	// Known are the draft's claims that repeat stored ones, and Fresh its others.
	Known []Link
	Fresh []schemas.Claim
	// Replacements are the sure contradictions, of which only one side stays current.
	Replacements []Link
	// Conflicts are the memories that a person should compare the draft with:
	// protected ones under Quarantine, else those that it possibly contradicts.
	Conflicts []*schemas.Memory
}

// Link pairs one of the draft's claims, or with the id 0 all of the draft, with what is stored.
type Link struct {
	Claim  schemas.Claim
	Stored Match
	// Named is set if the writer said that the claim replaces the stored one.
	Named bool
}

// StoredHoldsLater reports whether the stored side of a replacement is the one that stays current.
func (l Link) StoredHoldsLater() bool { return !l.Named && HoldsLater(l.Stored.Claim, l.Claim) }

func (l Link) finding() schemas.ClaimFinding {
	return schemas.ClaimFinding{
		Claim: l.Claim.Text, ClaimID: l.Claim.ID, Finding: l.Stored.Finding, Match: l.Stored.Ref(), MatchText: l.Stored.Claim.Text,
		Reason: l.Stored.Reason, Named: l.Named, HoldsLater: l.Stored.Finding == schemas.Contradiction && l.StoredHoldsLater(),
	}
}

// ruler builds a Ruling.
type ruler struct {
	Case
	Ruling
	// protected are the contradictions of what the draft may not change.
	protected []Link
}

// Rule turns the judgments of a draft's claims into a verdict.
func Rule(c Case) Ruling {
	r := &ruler{Case: c}
	for _, named := range c.Named {
		named.Judgment = Judgment{Finding: schemas.Contradiction, Reason: "Its writer or its approver says that it replaces this.", Certainty: 1}
		r.oppose(Link{Claim: r.closestTo(named), Stored: named, Named: true})
	}
	if !r.weighRoutines() {
		for i, claim := range c.Claims {
			r.weigh(claim, c.Matches[i])
		}
	}
	if len(r.protected) > 0 {
		return r.quarantine()
	}
	r.addDependents()
	r.decide()
	return r.Ruling
}

// closestTo returns the draft's claim that takes the place of a named one, or all of the draft for a whole memory.
func (r *ruler) closestTo(named Match) schemas.Claim {
	if len(r.Claims) == 1 || len(r.Claims) > 0 && named.Claim.ID != 0 {
		return r.Claims[Closest(named.Claim.Text, r.Claims)]
	}
	return Whole(r.Draft).Claim
}

// neighbourMargin is how much less certain than a claim's clearest contradiction
// another may be. A claim corrects one thing, so the rest are only its neighbours.
const neighbourMargin = 0.12

// weigh adds what follows from one claim's matches.
func (r *ruler) weigh(claim schemas.Claim, matches []Match) {
	clearest, sure := surest(matches, schemas.Contradiction)
	// A correction that resembles some third claim is still a correction.
	known, isKnown := surest(slices.DeleteFunc(slices.Clone(matches), r.endsSooner), schemas.Known)
	isKnown = isKnown && known.Certainty >= clearest.Certainty
	if !sure {
		clearest, _ = surest(matches, schemas.Possible)
	}
	findings := len(r.Findings)
	if isKnown {
		r.repeat(Link{Claim: claim, Stored: known})
	} else {
		r.Fresh = append(r.Fresh, claim)
	}
	for _, match := range matches {
		link := Link{Claim: claim, Stored: match}
		switch {
		case match.Finding == schemas.New || match.Finding == schemas.Known:
		case !isKnown && r.Protects(match):
			r.oppose(link)
		case match.Certainty < clearest.Certainty-neighbourMargin || r.restates(match):
		case !isKnown:
			r.oppose(link)
		case match.Finding == schemas.Contradiction && match.Memory.ID != known.Memory.ID && !r.Protects(match) && !link.StoredHoldsLater():
			r.oppose(link) // A known claim still retires what it surely replaces.
		}
	}
	if len(r.Findings) == findings {
		r.Findings = append(r.Findings, schemas.ClaimFinding{Claim: claim.Text, ClaimID: claim.ID, Finding: schemas.New, Reason: "No stored claim says this."})
	}
}

// endsSooner reports whether a stored claim expires before the draft does, and so cannot stand in for it.
func (r *ruler) endsSooner(match Match) bool {
	stored, own := match.Memory.ExpiresAt, r.Draft.ExpiresAt
	return !stored.IsZero() && (own.IsZero() || stored.Before(own))
}

func (r *ruler) repeat(link Link) {
	r.Known, r.Findings = append(r.Known, link), append(r.Findings, link.finding())
}

// oppose notes a sure or a possible contradiction.
func (r *ruler) oppose(link Link) {
	r.Findings = append(r.Findings, link.finding())
	switch {
	case r.Protects(link.Stored):
		r.protected = append(r.protected, link)
	case link.Stored.Finding == schemas.Contradiction:
		r.Replacements = append(r.Replacements, link)
	default:
		r.Conflicts = appendOnce(r.Conflicts, link.Stored.Memory)
	}
}

// Protects reports whether a stored claim is safe from the draft.
func (c Case) Protects(match Match) bool {
	outranks := c.Draft.Authority != schemas.High && (match.Claim.BackedByPerson || match.Memory.Authority == schemas.High)
	return !c.Released && (match.Memory.Pinned || outranks)
}

// restates reports whether one of the draft's claims repeats a stored claim more surely than this match contradicts it.
func (r *ruler) restates(match Match) bool {
	return slices.ContainsFunc(r.Matches, func(matches []Match) bool {
		return slices.ContainsFunc(matches, func(other Match) bool {
			return other.Finding == schemas.Known && other.Ref() == match.Ref() && other.Certainty >= match.Certainty
		})
	})
}

// addDependents retires with each replaced claim those that lean on it, unless the draft says them again.
func (r *ruler) addDependents() {
	for _, link := range slices.Clone(r.Replacements) {
		if link.StoredHoldsLater() {
			continue
		}
		for _, id := range Dependents(link.Stored.Memory, link.Stored.Claim.ID) {
			dependent := Match{Memory: link.Stored.Memory, Claim: *link.Stored.Memory.Claim(id)}
			if !dependent.Claim.Retired() && !r.Protects(dependent) && !r.restates(dependent) {
				r.Replacements = append(r.Replacements, Link{Claim: link.Claim, Stored: dependent, Named: true})
			}
		}
	}
}

func (r *ruler) quarantine() Ruling {
	ruling := Ruling{Verdict: schemas.Quarantine, Findings: r.Findings}
	for _, link := range r.protected {
		ruling.Conflicts = appendOnce(ruling.Conflicts, link.Stored.Memory)
	}
	ruling.Reason = "It conflicts with a memory that is pinned or that a person stands behind, so it is hidden until a person decides. " +
		r.protected[0].Stored.Reason
	return ruling
}

func (r *ruler) decide() {
	host := commonest(r.Known)
	share := fmt.Sprintf("Partly known (%d of %d claims)", len(r.Known), len(r.Claims))
	switch {
	case host == nil || r.KeepWhole:
		r.Verdict, r.Reason = schemas.Create, "New."
	case len(r.Fresh) == 0:
		r.Verdict, r.Host, r.Reason = schemas.Discard, host, "Already known. "+r.Known[0].Stored.Reason
	case r.Draft.Kind != schemas.Fact || !host.ExpiresAt.Equal(r.Draft.ExpiresAt) || !SameSubject(host, r.Draft):
		r.Verdict, r.Reason = schemas.Create, share+", but it is a note of its own, so it is kept whole."
	case r.mayMergeInto(host):
		r.Verdict, r.Host, r.Reason = schemas.Merge, host, share+", so the rest was added to that memory."
	default:
		r.Verdict, r.Host, r.Reason = schemas.Create, host, share+", so the rest became a related memory."
	}
	r.Reason += r.Consequences()
}

// mayMergeInto keeps apart what an agent may not rewrite, what a person has yet to
// compare, and what would outgrow a memory.
func (r *ruler) mayMergeInto(host *schemas.Memory) bool {
	size := len(host.Body)
	for _, claim := range r.Fresh {
		size += len(claim.Text) + 1
	}
	guarded := r.Draft.Authority != schemas.High && (host.Pinned || host.BackedByPerson())
	return !guarded && len(r.Conflicts) == 0 && size <= schemas.MaxBody && len(host.Claims)+len(r.Fresh) <= schemas.MaxClaims
}

// Consequences says what the ruling does to stored claims, in sentences that each start with a space.
func (r Ruling) Consequences() string {
	var sentences string
	if at := slices.IndexFunc(r.Replacements, func(l Link) bool { return !l.StoredHoldsLater() }); at >= 0 {
		sentences += " It supersedes an earlier claim. " + r.Replacements[at].Stored.Reason
	}
	if at := slices.IndexFunc(r.Replacements, Link.StoredHoldsLater); at >= 0 {
		sentences += " A stored claim that holds later contradicts it, so it is kept as history. " + r.Replacements[at].Stored.Reason
	}
	if len(r.Conflicts) > 0 {
		sentences += " It may contradict a stored claim, so both are kept until a person decides."
	}
	return sentences
}

// surest returns the most certain match with a finding; of equals, the first.
func surest(matches []Match, finding schemas.Finding) (best Match, found bool) {
	for _, match := range matches {
		if match.Finding == finding && (!found || match.Certainty > best.Certainty) {
			best, found = match, true
		}
	}
	return best, found
}

// commonest returns the memory that has most of the links' stored claims, or nil.
func commonest(links []Link) *schemas.Memory {
	var best *schemas.Memory
	counts := map[*schemas.Memory]int{}
	for _, link := range links {
		if counts[link.Stored.Memory]++; counts[link.Stored.Memory] > counts[best] {
			best = link.Stored.Memory
		}
	}
	return best
}

func appendOnce(memories []*schemas.Memory, m *schemas.Memory) []*schemas.Memory {
	if slices.Contains(memories, m) {
		return memories
	}
	return append(memories, m)
}
