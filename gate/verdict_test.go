package gate_test

import (
	"strings"
	"testing"
	"time"

	"gyrus/gate"
	"gyrus/internal/parse"
	"gyrus/schemas"
)

var noon = time.Date(2026, time.June, 10, 12, 0, 0, 0, time.UTC)

func memoryOf(kind schemas.Kind, title, body string, written time.Time) *schemas.Memory {
	m := &schemas.Memory{ID: schemas.NewID(), Kind: kind, Authority: schemas.Low, Title: title, Body: body, Claims: gate.Split(kind, title, body, nil)}
	for i := range m.Claims {
		m.Claims[i].From, m.Claims[i].LearntAt = written, written
	}
	return m
}

func storedFact(title, body string) *schemas.Memory {
	return memoryOf(schemas.Fact, title, body, noon.Add(-time.Hour))
}

func judged(m *schemas.Memory, claim int, finding schemas.Finding, certainty float64) gate.Match {
	return gate.Match{Memory: m, Claim: m.Claims[claim], Judgment: gate.Judgment{Finding: finding, Certainty: certainty}}
}

// ruleOn rules on a Fact, given the matches of its first claims.
func ruleOn(title, body string, matches ...[]gate.Match) gate.Ruling {
	draft := memoryOf(schemas.Fact, title, body, noon)
	return gate.Rule(gate.Case{Draft: draft, Claims: draft.Claims, Matches: append(matches, make([][]gate.Match, len(draft.Claims))...)})
}

func TestAKnownClaimStillRetiresWhatItReplaces(t *testing.T) {
	same, old := storedFact("CI", "Bumped CI timeout to 45 min"), storedFact("CI", "Timeout is 20 minutes")
	rule := func(known float64) gate.Ruling {
		return ruleOn("CI", "The CI timeout is 45 minutes", []gate.Match{judged(same, 0, schemas.Known, known), judged(old, 0, schemas.Contradiction, 0.9)})
	}
	for known, want := range map[float64]schemas.Verdict{0.6: schemas.Create, 1: schemas.Discard} {
		if r := rule(known); r.Verdict != want || len(r.Replacements) != 1 || r.Replacements[0].Stored.Memory != old {
			t.Errorf("known at %v: got %+v", known, r)
		}
	}
	old.Pinned = true
	if r := rule(1); r.Verdict != schemas.Discard || len(r.Replacements) != 0 {
		t.Errorf("beside a pinned claim: got %+v", r)
	}
}

func TestOnlyNotesOnOneSubjectAreMerged(t *testing.T) {
	team := storedFact("Team", "Ana leads the platform group. Ben is on call.")
	shared := []gate.Match{judged(team, 0, schemas.Known, 1)}
	if r := ruleOn("Team", "Ana leads the platform group. Carla joined in May.", shared); r.Verdict != schemas.Merge || r.Host != team {
		t.Errorf("on the same subject: got %+v", r)
	}
	if r := ruleOn("Migration status", "Ana leads the platform group. The cutover slipped to May.", shared); r.Verdict != schemas.Create || r.Host != nil {
		t.Errorf("on another subject: got %+v", r)
	}
}

func TestAClaimThatLeansOnARetiredOneGoesWithIt(t *testing.T) {
	old := storedFact("Uploads", "Uploads over 2 GB fail. Not fixed yet. Downloads are served from the CDN.")
	r := ruleOn("Uploads", "Uploads over 2 GB work.", []gate.Match{judged(old, 0, schemas.Contradiction, 0.9)})
	if len(r.Replacements) != 2 || r.Replacements[1].Stored.Claim.ID != 2 {
		t.Errorf("got %+v", r.Replacements)
	}
}

func TestANewVersionOfARoutineNamesTheStepsThatItDrops(t *testing.T) {
	old := gate.Whole(memoryOf(schemas.Routine, "Deploy", "1. Run the tests\n2. Take a backup\n3. Push the tag", noon.Add(-time.Hour)))
	old.Finding = schemas.Contradiction
	draft := memoryOf(schemas.Routine, "Deploy", "1. Run the tests\n2. Push the tag", noon)
	r := gate.Rule(gate.Case{Draft: draft, Claims: draft.Claims, Matches: make([][]gate.Match, 2), Routines: []gate.Match{old}})
	if len(r.Replacements) != 1 || !strings.Contains(r.Reason, "Take a backup") || strings.Contains(r.Reason, "Push the tag") {
		t.Errorf("got %+v", r)
	}
}

func TestWhichClaimHoldsLater(t *testing.T) {
	claim := func(from string, learnt time.Duration) schemas.Claim {
		return schemas.Claim{From: parse.Time(from), LearntAt: noon.Add(learnt)}
	}
	for name, pair := range map[string][2]schemas.Claim{
		"the later time, though written first": {claim("2026-06-10T11:00:00Z", 0), claim("2026-06-10T10:00:00Z", time.Hour)},
		"today's bare date, written later":     {claim("2026-06-10", time.Hour), claim("2026-06-10T12:00:00Z", 0)},
		"a time within a bare date":            {claim("2026-06-09T08:00:00Z", time.Hour), claim("2026-06-09", 0)},
		"today, after yesterday's bare date":   {claim("2026-06-10T01:00:00Z", 0), claim("2026-06-09", time.Hour)},
		"now, after a date in the future":      {claim("2026-06-10T13:00:00Z", time.Hour), claim("2031-01-01", 0)},
		"the later write of a tie":             {claim("2026-01-01T09:00:00Z", time.Hour), claim("2026-01-01T09:00:00Z", 0)},
	} {
		if !gate.HoldsLater(pair[0], pair[1]) || gate.HoldsLater(pair[1], pair[0]) {
			t.Errorf("%s is not the later", name)
		}
	}
}

func TestFartherMatchesNeedMoreCertainty(t *testing.T) {
	found := func(finding schemas.Finding, certainty float64) gate.Match {
		return gate.Match{Judgment: gate.Judgment{Finding: finding, Certainty: certainty}}
	}
	matches := []gate.Match{
		found(schemas.Known, 0.6), found(schemas.Contradiction, 0.95), found(schemas.Contradiction, 0.99),
		found(schemas.Contradiction, 0.95), found(schemas.Possible, 0.8), found(schemas.Possible, 0.6),
	}
	gate.DoubtFartherMatches(matches)
	for i, want := range []schemas.Finding{schemas.Known, schemas.Contradiction, schemas.Contradiction, schemas.Possible, schemas.Possible, schemas.New} {
		if matches[i].Finding != want {
			t.Errorf("match %d is %s, want %s", i, matches[i].Finding, want)
		}
	}
}
