package dashboard

import (
	"fmt"
	"slices"
	"strings"

	"gyrus/internal/text"
	"gyrus/schemas"
	"gyrus/web"
)

// label is a word for people, with the class that colours it.
type label struct{ Text, Tone string }

var actions = map[string]label{
	"create": {"Created", "good"}, "merge": {"Merged", "accent"}, "discard": {"Discarded", ""}, "quarantine": {"Quarantined", "bad"},
	"approve": {"Approved", "good"}, "reject": {"Rejected", "bad"}, "release": {"Kept both", "good"}, "settle": {"Settled", "accent"},
	"edit": {"Edited", "accent"}, "pin": {"Pinned", ""}, "unpin": {"Unpinned", ""}, "archive": {"Archived", ""}, "restore": {"Restored", ""},
	"forget": {"Forgotten", "bad"}, "decay": {"Faded", "warn"}, "misleading": {"Misleading", "warn"}, "outdated": {"Outdated", "warn"},
	"retire": {"Retired", "warn"}, "expire": {"Expired", "warn"}, "hold": {"Held", ""},
}

func describeAction(action string) label {
	if known, found := actions[action]; found {
		return known
	}
	return label{Text: strings.TrimSuffix(web.Sentence(action), ".")}
}

// decisionLabel tells a write that retired something from one that only added.
func decisionLabel(d schemas.DecisionEntry) label {
	if len(d.Losses) > 0 && d.Losses[0].Kind == schemas.LossRetired && slices.Contains([]string{"create", "approve", "merge", "discard"}, d.Action) {
		return label{"Replaced", "warn"}
	}
	return describeAction(d.Action)
}

var findings = map[schemas.Finding]label{
	schemas.New: {"New", "good"}, schemas.Known: {"Already known", ""},
	schemas.Contradiction: {"Contradicts", "bad"}, schemas.Possible: {"May contradict", "warn"},
	schemas.Replacement: {"Replaces", "accent"}, schemas.Addition: {"Adds to", "accent"},
}

func describeFinding(finding schemas.Finding) label { return findings[finding] }

// tone is the class that colours a status.
func tone(status schemas.Status) string {
	return map[schemas.Status]string{schemas.Active: "good", schemas.Pending: "accent", schemas.Quarantined: "bad", schemas.Expired: "warn"}[status]
}

// itemCount writes a count of inbox items, which is open-ended from where conflicts stop being counted.
func itemCount(n int) string {
	switch {
	case n == 0:
		return ""
	case n >= schemas.ConflictsCounted:
		return fmt.Sprint(schemas.ConflictsCounted-1, "+")
	}
	return fmt.Sprint(n)
}

func workspaceName(workspaces []schemas.Workspace, id schemas.ID) string {
	if at := slices.IndexFunc(workspaces, func(w schemas.Workspace) bool { return w.ID == id }); at >= 0 {
		return workspaces[at].Name
	}
	return "(gone)"
}

// outcome says what the gate made of a text, without quoting it.
func outcome(verdict schemas.Verdict, superseded, conflicts []schemas.ID) (said string) {
	switch verdict {
	case schemas.Discard:
		said = " All of it was already known, so nothing was added."
	case schemas.Merge:
		said = " It was merged into a memory that already had part of it."
	case schemas.Quarantine:
		return " It contradicts a protected memory, so it is in quarantine."
	}
	if len(superseded) > 0 {
		said += " It supersedes a claim in " + text.Count(len(superseded), "memory", "memories") + "."
	}
	if len(conflicts) > 0 {
		said += " It may contradict another memory, which is now in the inbox."
	}
	return said
}
