package gate

import (
	"slices"
	"strings"

	"gyrus/internal/text"
	"gyrus/schemas"
)

// Different Routines share steps, and a step means little outside its order. So a
// Routine of several steps is judged whole, and one of a single line, a rule, like a claim.

// HasSteps reports whether a memory is a Routine of several steps.
func HasSteps(m *schemas.Memory) bool {
	current := func(claim schemas.Claim) bool { return !claim.Retired() }
	first := slices.IndexFunc(m.Claims, current)
	return m.Kind == schemas.Routine && first >= 0 && slices.ContainsFunc(m.Claims[first+1:], current)
}

// StepJudgment limits the judgment of two claims of which either may be a step. A rule
// may repeat a step, and a rule and a step may question each other. Nothing else follows.
func StepJudgment(stored, draft *schemas.Memory, j Judgment) Judgment {
	switch {
	case !HasSteps(stored) && !HasSteps(draft):
	case j.Finding == schemas.Contradiction:
		j.Finding = schemas.Possible
	case HasSteps(draft):
		j.Finding = schemas.New
	}
	return j
}

// weighRoutines adds what follows from the Routines that were compared whole, and reports whether the draft repeats one.
func (r *ruler) weighRoutines() (known bool) {
	if same, found := surest(r.Routines, schemas.Known); found && !r.endsSooner(same) {
		for _, claim := range r.Claims {
			r.repeat(Link{Claim: claim, Stored: same})
		}
		return true
	}
	if old, found := surest(r.Routines, schemas.Contradiction); found {
		old.Reason = "It is another version of a stored Routine." + droppedSteps(old.Memory, r.Draft)
		r.oppose(Link{Claim: Whole(r.Draft).Claim, Stored: old})
	} else if other, found := surest(r.Routines, schemas.Possible); found {
		r.oppose(Link{Claim: Whole(r.Draft).Claim, Stored: other})
	}
	return false
}

// droppedSteps names the steps of a Routine that its next version does not have word for word.
func droppedSteps(old, draft *schemas.Memory) string {
	const stepsNamed, stepLength = 10, 120
	kept := map[string]bool{}
	for _, step := range draft.Claims {
		kept[Normalize(draft.Body[step.Start:step.End])] = true
	}
	var dropped []string
	for _, step := range old.Claims {
		if words := old.Body[step.Start:step.End]; !step.Retired() && words != "" && !kept[Normalize(words)] {
			dropped = append(dropped, "“"+text.Shorten(words, stepLength)+"”")
		}
	}
	if len(dropped) > stepsNamed {
		dropped = append(dropped[:stepsNamed], "and "+text.Count(len(dropped)-stepsNamed, "more step", "more steps"))
	}
	if len(dropped) == 0 {
		return ""
	}
	return " It drops or changes " + strings.Join(dropped, ", ") + "."
}
