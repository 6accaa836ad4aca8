package change

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"gyrus/schemas"
)

// HostOf returns the memory that a decision merged a draft into, or else the one that it is about.
func HostOf(d *schemas.Decision) schemas.ID {
	if at := slices.IndexFunc(d.Effects, func(e schemas.Effect) bool { return e.Op == schemas.OpAppend }); at >= 0 {
		return d.Effects[at].MemoryID
	}
	return d.MemoryID
}

// EraseDrafts forgets drafts that became no memory of their own, because the gate discarded them or merged them into another.
// Their words leave the decisions, and those that they added leave the other memory and its versions.
func (c *Change) EraseDrafts(ctx context.Context, decisions []*schemas.Decision) error {
	added := map[schemas.ID]sentences{}
	for _, d := range decisions {
		d, host := cmp.Or(c.amended[d.ID], d), HostOf(d)
		for i := range d.Findings {
			finding := &d.Findings[i]
			if d.Action == string(schemas.Merge) && finding.Finding != schemas.Known {
				if _, listed := added[host]; !listed {
					added[host] = newSentences()
				}
				added[host].add(finding.Claim)
			}
			finding.Claim, finding.Reason = "", redacted
		}
		d.Draft, d.Reason, c.amended[d.ID] = nil, redacted, d
	}
	hosts := slices.SortedFunc(maps.Keys(added), schemas.ID.Compare)
	if err := c.Load(ctx, hosts...); err != nil {
		return err
	}
	var emptied []schemas.ID
	for _, id := range hosts {
		switch host := c.Peek(id); {
		case host == nil:
		case added[id].hasAll(host.Claims):
			emptied = append(emptied, id)
		default:
			if err := c.cutSentences(ctx, host, added[id].has); err != nil {
				return err
			}
		}
	}
	if _, err := c.Erase(ctx, emptied...); err != nil {
		return err
	}
	return c.DB.EraseQuotes(ctx, c.Workspace.ID, hosts, c.Now)
}
