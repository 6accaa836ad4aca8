package retrieval_test

import (
	"context"
	"slices"
	"testing"

	"gyrus/internal/vec"
	"gyrus/retrieval"
	"gyrus/retrieval/memstore"
	"gyrus/schemas"
)

// walking returns a workspace of Facts whose searches read nested questions as the engine's do.
func walking(t *testing.T, facts ...string) (s *space, stored []*schemas.Memory) {
	s = withModels(t)
	s.KnowsRoles = retrieval.KnowsRoles(s.models.EmbedderName())
	s.EmbedPhrase = func(ctx context.Context, phrase string) (schemas.Vector, error) {
		embedding, err := s.models.EmbedQuery(ctx, phrase)
		return vec.Quantize(embedding), err
	}
	for _, fact := range facts {
		stored = append(stored, s.add(schemas.Fact, fact))
	}
	return s, stored
}

// reached returns the hits that names led to, in order, and the texts of all.
func (s *space) reached(question string) (followed, all []string) {
	for _, h := range s.search(question, func(r *retrieval.Request) { r.Follow = true }).Hits {
		if all = append(all, h.Body); len(h.Path) > 0 {
			followed = append(followed, h.Body)
		}
	}
	return followed, all
}

func TestAChainGoesTheWayThatTheQuestionAsks(t *testing.T) {
	s, _ := walking(t, "Tova Lind manages Ravi Shah.", "Tova Lind reports to Emil Brandt.", "Ravi Shah lives in Porto.", "Emil Brandt lives in Ghent.",
		"Nick Reyes plays the position of goalkeeper.", "goalkeeper is a position in handball.", "The ledger keeps its tables in pg-teal.", "pg-teal is run by Ravi Shah.")
	for question, want := range map[string]string{
		"Where does the boss of Tova Lind live?":                  "Emil Brandt lives in Ghent.",
		"Where does the person that manages Tova Lind live?":      "Emil Brandt lives in Ghent.",
		"Where does the person that Tova Lind manages live?":      "Ravi Shah lives in Porto.",
		"Which sport has the position that Nick Reyes plays?":     "goalkeeper is a position in handball.",
		"In which city does the administrator of pg-teal reside?": "Ravi Shah lives in Porto.",
	} {
		if followed, all := s.reached(question); len(followed) == 0 || followed[0] != want {
			t.Errorf("%q led to %q among %q, want %q first", question, followed, all, want)
		}
	}
}

func TestAChainLeavesOutTheFactThatALaterOneLikelyReplaced(t *testing.T) {
	s, stored := walking(t, "Kestrel is owned by Tova Lind.", "Tova Lind lives in Porto.", "Emil Brandt lives in Ghent.", "Kestrel now belongs to Emil Brandt.")
	old, later := stored[0], stored[3]
	later.Claims[0].MayReplace = []schemas.MayReplace{{ClaimRef: schemas.ClaimRef{MemoryID: old.ID, ClaimID: 1}, Probability: 0.6}}
	s.put(later)
	const question = "Where does the owner of Kestrel live?"
	if followed, all := s.reached(question); len(followed) == 0 || followed[0] != stored[2].Body || slices.Contains(all, old.Body) {
		t.Errorf("it led to %q among %q", followed, all)
	}
	old.Authority = schemas.High
	s.put(old)
	if _, all := s.reached(question); !slices.Contains(all, old.Body) {
		t.Errorf("a person's fact gave way to a guess: %q", all)
	}
}

func TestASureChainComesWithoutFillerButWithItsAlternatives(t *testing.T) {
	want := []string{"Kestrel depends on Heron.", "Kestrel depends on the fernlog library.", "Heron is owned by Tova Lind.", "Emil Brandt owns fernlog."}
	filler := []string{"Tova Lind keeps bees.", "Osprey is owned by Ravi Shah.", "Osprey depends on Plover.", "Plover is owned by Ines Moura.", "Heron has four replicas."}
	s, _ := walking(t, slices.Concat(want, filler)...)
	_, all := s.reached("Who owns the services that Kestrel depends on?")
	if slices.Sort(all); !slices.Equal(all, slices.Sorted(slices.Values(want))) {
		t.Errorf("it found %q, want %q", all, want)
	}
}

func TestAChainDoesNotPassTheDirectAnswerByBeingNewer(t *testing.T) {
	s, stored := walking(t, "Tim had a long chat with a Harry Potter fan from Fresno.")
	for day, fact := range []string{"Fresno has a large zoo.", "Rosa Diaz grew up in Fresno.", "Tim got stuck on a plot twist."} {
		s.put(memstore.New(s.id, schemas.Fact, march10.AddDate(0, 0, day+1), fact))
	}
	const question = "After how many weeks did Tim reconnect with the fellow Harry Potter fan?"
	if followed, all := s.reached(question); len(followed) == 0 || all[0] != stored[0].Body {
		t.Errorf("it led to %q among %q", followed, all)
	}
}

func TestAChainGoesByTheNewerOfTwoValues(t *testing.T) {
	const owner, home = "Who owns the service that Kestrel needs?", "Where does the owner of Kestrel live?"
	const staging = "Who administers the staging database of Kestrel?"
	const gone, marked, kept = "gone", "marked", "kept"
	branchOf := map[string]string{owner: "Heron is owned by Tova Lind.", home: "Tova Lind lives in Porto.", staging: "Ravi Shah administers pg-teal."}
	for _, c := range []struct {
		name, older, later, question, want string
		byPerson, withPast                 bool
	}{
		{"one owner at a time", "Tova Lind maintains Kestrel.", "Kestrel is owned by Emil Brandt.", home, gone, false, false},
		{"a change", "Kestrel relies on Heron.", "Kestrel now depends on Plover.", owner, gone, false, false},
		{"a second dependency", "Kestrel relies on Heron.", "Kestrel depends on Plover.", owner, kept, false, false},
		{"another database", "Kestrel stores its staging data in pg-teal.", "Kestrel stores its production data in pg-rust.", staging, kept, false, false},
		{"a person's word", "Kestrel relies on Heron.", "Kestrel now depends on Plover.", owner, marked, true, false},
		{"the past too", "Kestrel relies on Heron.", "Kestrel now depends on Plover.", owner, marked, false, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, stored := walking(t, c.older, branchOf[owner], branchOf[home], branchOf[staging], "Plover is owned by Ines Moura.", "Emil Brandt lives in Ghent.", "Ines Moura administers pg-rust.")
			later := memstore.New(s.id, schemas.Fact, march10.AddDate(0, 0, 1), c.later)
			s.put(later)
			if c.byPerson {
				stored[0].Authority = schemas.High
				s.put(stored[0])
			}
			newerIDs := map[string]schemas.ID{}
			for _, h := range s.search(c.question, func(r *retrieval.Request) { r.Follow, r.IncludePast = true, c.withPast }).Hits {
				newerIDs[h.Body] = h.NewerID
			}
			newerID, hasOlder := newerIDs[c.older]
			_, hasBranch := newerIDs[branchOf[c.question]]
			if hasOlder == (c.want == gone) || c.want != marked && hasBranch != hasOlder || c.want == marked && newerID != later.ID {
				t.Errorf("the older is not %s: %v", c.want, newerIDs)
			}
		})
	}
}

func TestAChainLeavesTheFormerValueAloneAndDoesNotMarkItsOwnFacts(t *testing.T) {
	s, _ := walking(t, "Tova Lind lives in Porto.", "Emil Brandt took over Kestrel from Tova Lind.")
	s.put(memstore.New(s.id, schemas.Fact, march10.AddDate(0, 0, 1), "Emil Brandt lives in Ghent."))
	hits := s.search("Where does the owner of Kestrel live?", func(r *retrieval.Request) { r.Follow = true }).Hits
	if len(hits) != 2 || hits[1].Body != "Emil Brandt lives in Ghent." || hits[0].NewerID != (schemas.ID{}) {
		t.Errorf("it found %+v", hits)
	}
}

func TestAQuestionMayAskTheSameTwice(t *testing.T) {
	s, _ := walking(t, "Tova Lind's manager is Ravi Shah.", "Ravi Shah reports to Emil Brandt.", "Ravi Shah lives in Porto.")
	if followed, all := s.reached("Who is Tova Lind's manager's manager?"); !slices.Contains(followed, "Ravi Shah reports to Emil Brandt.") {
		t.Errorf("it led to %q among %q", followed, all)
	}
}
