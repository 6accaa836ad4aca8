package retrieval_test

import (
	"slices"
	"testing"

	"gyrus/retrieval"
	"gyrus/schemas"
)

func TestWhoTheUserIsComesBeforeAProjectsRules(t *testing.T) {
	bothWays(t, func(s *space) {
		city := s.add(schemas.Fact, "The user lives in Ljubljana.")
		job := s.add(schemas.Fact, "The user works at Orrin as a backend developer.")
		for i, rule := range []string{
			"Never merge without a green build.", "Always write a test with a bug fix.", "Use yarn, not npm.", "Every query must filter by branch.",
			"Never store a loan's dates without a zone.", "The project is a catalogue for public libraries.", "Users must renew their cards every year.",
		} {
			s.add(schemas.Fact, rule, daysLater(i+1))
		}
		for _, query := range []string{"What do you know about me?", "tell me a little about myself", "Who is the user, in short?"} {
			result := s.search(query)
			for _, want := range []*schemas.Memory{city, job} {
				if !slices.ContainsFunc(result.Hits[:min(len(result.Hits), 2)], func(h retrieval.Hit) bool { return h.Memory.ID == want.ID }) {
					s.Errorf("%q: got %q", query, titles(result))
				}
			}
		}
	})
}
