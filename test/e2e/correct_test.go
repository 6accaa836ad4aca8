package e2e

import (
	"slices"
	"strings"
	"testing"

	"gyrus/schemas"
	. "gyrus/test/gyrustest"
)

// It does what the tools' descriptions tell an agent to do.
func TestAnAgentCorrectsWhatSimilarShows(t *testing.T) {
	t.Parallel()
	s := serve(t)
	workspace := s.Run("workspace", "create", "second")
	c := s.Connect(s.Key())
	if text := c.Hello.Instructions; !strings.Contains(text, "replaces") || len(text) > 2000 {
		t.Errorf("the instructions have %d bytes, and Claude Code cuts them at 2 KB: %s", len(text), text)
	}

	const outdated = "Mara drinks coffee in the morning."
	old := Call[schemas.WriteResult](c, "draft_memory", Fact(workspace, outdated+" Mara is allergic to peanuts. Mara plays the cello."))
	correction := Fact(workspace, "Mara drinks green tea with breakfast.")
	similar := Call[schemas.WriteResult](c, "draft_memory", correction).Similar
	at := slices.IndexFunc(similar, func(claim schemas.ClaimSummary) bool { return claim.Text == outdated })
	if at < 0 {
		t.Fatalf("similar is %+v", similar)
	}
	correction["replaces"] = []string{similar[at].ClaimID}
	if retired := Call[schemas.WriteResult](c, "draft_memory", correction).Retired; len(retired) != 1 || retired[0].Text != outdated {
		t.Errorf("the second write retired %+v", retired)
	}

	for _, claim := range Call[struct{ Claims []struct{ ID, Text string } }](c, "get_memory", Args{"id": old.ID}).Claims {
		if strings.Contains(claim.Text, "cello") {
			Call[any](c, "manage_memory", Args{"id": claim.ID, "action": "retire"})
		}
	}
	current := strings.Join(snippets(c, workspace, "Mara coffee tea peanuts cello"), " ")
	for word, want := range map[string]int{"coffee": 0, "cello": 0, "peanuts": 1, "green tea": 1} {
		if strings.Count(current, word) != want {
			t.Errorf("want %q %d times in %q", word, want, current)
		}
	}
}
