package dashboard

import (
	"slices"

	"gyrus/internal/text"
	"gyrus/schemas"
)

// undoing is what reverting a decision does: the button's label, and the whole effect in a sentence.
type undoing struct {
	Label, Effect string
	// Asks is set if the button makes something current that never was, so it asks first.
	Asks bool
	// KeepsBoth is set if the newer text can then be kept beside the one that comes back.
	KeepsBoth bool
	// Dropped is what the decision dropped and no revert brings back, because the rest of the draft was stored without it.
	Dropped string
}

var backToInbox = undoing{Label: "Return to the inbox", Effect: "It stops being used, and waits in the inbox."}

var undoings = map[string]undoing{
	"create":     backToInbox,
	"approve":    backToInbox,
	"release":    backToInbox,
	"reject":     {Label: "Return to the inbox", Effect: "It waits in the inbox again."},
	"quarantine": {Label: "Release", Effect: "Release it from quarantine? It becomes current, beside the protected claim that it contradicts.", Asks: true},
	"discard":    {Label: "Store it anyway", Effect: "Store the dropped text as a memory of its own? The memory that it was taken to repeat stays too.", Asks: true},
	"merge":      {Label: "Undo the merge", Effect: "The added text leaves that memory, and the whole draft waits in the inbox."},
	"edit":       {Label: "Undo the edit", Effect: "The earlier text comes back."},
	"settle":     {Label: "Ask again", Effect: "Both claims are current again, and the conflict returns to the inbox."},
	"pin":        {Label: "Unpin", Effect: "It is no longer pinned."},
	"unpin":      {Label: "Pin again", Effect: "It is pinned again."},
	"restore":    {Label: "Put away again", Effect: "It is hidden as it was before."},
	"misleading": {Label: "Undo the report", Effect: "Its confidence comes back, and the warning goes."},
}

// describeUndo says what reverting a decision would do.
func describeUndo(d schemas.DecisionEntry) undoing {
	undo := effectOfUndo(d)
	for _, loss := range d.Losses {
		if d.Action == "create" && d.Memory != nil && loss.Kind == schemas.LossDropped {
			undo.Dropped += loss.Lost + "\n"
		}
	}
	return undo
}

func effectOfUndo(d schemas.DecisionEntry) undoing {
	retired := slices.ContainsFunc(d.Losses, func(loss schemas.Loss) bool { return loss.Kind == schemas.LossRetired })
	has := func(op schemas.Op) bool {
		return slices.ContainsFunc(d.Effects, func(e schemas.Effect) bool { return e.Op == op })
	}
	switch {
	case retired && slices.Contains([]string{"create", "approve", "release", "discard"}, d.Action):
		return undoing{
			Label: "Undo: bring the old back", Effect: "The retired text is current again, and the newer one waits in the inbox.",
			KeepsBoth: d.Action != "discard" && d.Memory != nil && d.Memory.Kind != schemas.File,
		}
	case d.Action == "discard" && d.Draft == nil:
		return undoings["reject"] // An approved draft that was already known.
	case d.Action == "approve" && has(schemas.OpRewrite):
		return undoing{Label: "Undo the edit", Effect: "The earlier text comes back, and the change waits in the inbox."}
	}
	known, found := undoings[d.Action]
	if !found {
		known = undoing{Label: "Bring it back", Effect: "What was put away or retired is current again."}
	}
	if retired && found && d.Action != "settle" {
		known.Effect += " What it retired is current again."
	}
	return known
}

// undoneMessage says what came of reverting a decision with an action.
func undoneMessage(action string, result schemas.ManageResult) string {
	switch {
	case len(result.AlsoReverted) > 0:
		return "Undone, together with " + text.Count(len(result.AlsoReverted), "other decision", "other decisions") + " that could not be undone apart from it."
	case result.Status == schemas.Pending:
		return "Undone. The draft waits in the inbox."
	case action == "quarantine" && result.Status == schemas.Active:
		return "Released. It is current beside the claim that it contradicts."
	case action == "discard" && result.Status == schemas.Active:
		return "Stored as a memory of its own." + outcome("", result.Superseded, result.Conflicts)
	case action == "merge":
		return "Undone. The draft waits in the inbox."
	}
	return "Undone. The memory is " + string(result.Status) + "."
}

// undoable returns a write's decision if reverting it simply takes the write back, and else the zero id.
// Reverting a quarantine or a discard would do the opposite, and let the text in.
func undoable(verdict schemas.Verdict, decision schemas.ID) schemas.ID {
	if verdict == schemas.Quarantine || verdict == schemas.Discard {
		return schemas.ID{}
	}
	return decision
}
