package change

import (
	"context"
	"slices"

	"gyrus/gate"
	"gyrus/schemas"
)

// EraseDraft forgets a draft that became no memory of its own, because the gate discarded it or merged it into another.
// Its words leave the decision, and those that it added leave the other memory and its versions.
func (c *Change) EraseDraft(ctx context.Context, d *schemas.Decision) error {
	if amended := c.amended[d.ID]; amended != nil {
		d = amended
	}
	added := sentences{}
	for i := range d.Findings {
		finding := &d.Findings[i]
		if d.Action == string(schemas.Merge) && finding.Finding != schemas.Known {
			added[gate.Normalize(finding.Claim)] = true
		}
		finding.Claim, finding.Reason = "", redacted
	}
	d.Draft, d.Reason, c.amended[d.ID] = nil, redacted, d
	if err := c.Load(ctx, d.MemoryID); err != nil || len(added) == 0 || c.Peek(d.MemoryID) == nil {
		return err
	}
	host := c.Peek(d.MemoryID)
	if !slices.ContainsFunc(host.Claims, func(claim schemas.Claim) bool { return !added.has(claim) }) {
		_, err := c.Erase(ctx, host.ID)
		return err
	}
	if err := c.cutSentences(ctx, host, func(words string) bool { return added[gate.Normalize(words)] }); err != nil {
		return err
	}
	return c.DB.EraseQuotes(ctx, c.Workspace.ID, []schemas.ID{host.ID}, c.Now)
}
