package change

import (
	"slices"

	"gyrus/schemas"
)

// redactMemory removes whatever a decision says in a memory's words, and reports whether there was any.
func redactMemory(d *schemas.Decision, id schemas.ID) bool {
	own := d.MemoryID == id || slices.ContainsFunc(d.Effects, func(e schemas.Effect) bool { return e.Op == schemas.OpAppend && e.MemoryID == id })
	quoted := own
	for i := range d.Findings {
		if finding := &d.Findings[i]; finding.Match.MemoryID == id {
			if finding.Finding == schemas.Known {
				finding.Claim, d.Draft = "", nil
			}
			finding.MatchText, finding.Reason, quoted = "", redacted, true
		}
	}
	if own {
		d.Draft, d.Findings = nil, nil
		for i := range d.Effects {
			if d.Effects[i].MemoryID == id {
				d.Effects[i].Tags, d.Effects[i].Entities = nil, nil
			}
		}
	}
	if quoted {
		d.Reason = redacted
	}
	return quoted
}

// redactSentences removes some sentences from a decision, and reports whether it had any.
func redactSentences(d *schemas.Decision, gone func(words string) bool) (quoted bool) {
	for i := range d.Findings {
		finding := &d.Findings[i]
		if gone(finding.Claim) {
			finding.Claim, finding.Reason, d.Draft, d.Reason, quoted = "", redacted, nil, redacted, true
		}
		if gone(finding.MatchText) {
			finding.MatchText, finding.Reason, d.Reason, quoted = "", redacted, redacted, true
		}
	}
	return quoted
}
