package engine

import (
	"context"
	"slices"

	"gyrus/engine/change"
	"gyrus/schemas"
)

// restore shows an archived or expired memory again. A rejected draft returns to where it waited, so that this is no way round approval.
func (w *writer) restore(ctx context.Context, m *schemas.Memory) (none schemas.WriteResult, _ error) {
	if err := mayChange(w.Actor, m, "restore"); err != nil {
		return none, err
	}
	switch {
	case m.Status == schemas.Active:
		return none, nil
	case m.Status == schemas.Superseded:
		return none, wrongStatus(m, "comes back when you revert the decision that superseded it")
	case m.Waits():
		return none, wrongStatus(m, "becomes active when it is approved")
	case m.Status == schemas.Archived && m.ArchivedFrom != schemas.Active:
		w.Decide("restore", m.ID, "Restored.")
		w.SetStatus(m.ID, m.ArchivedFrom)
		return none, nil
	}
	history, err := w.History(ctx, m.ID)
	if err != nil {
		return none, err
	}
	d := storedDraft(m)
	d.action, d.reason, d.whole = "restore", "Restored.", true
	hid := func(e schemas.Effect) bool {
		return e.Op == schemas.OpStatus && e.MemoryID == m.ID && e.Was == schemas.Active
	}
	// If it was edited while it was hidden, all of it is judged afresh.
	at := slices.IndexFunc(history, func(d *schemas.Decision) bool { return d.RevertedAt.IsZero() && change.ChangesClaims(d, m.ID) })
	// So is one that had expired before it arrived, and so was never judged.
	shown := func(e schemas.Effect) bool {
		return e.Op == schemas.OpStatus && e.MemoryID == m.ID && e.Now == schemas.Active
	}
	if at >= 0 && m.Judged && slices.ContainsFunc(history[at].Effects, hid) && !slices.ContainsFunc(history[at].Effects, shown) {
		d.hiddenBy = history[at]
	}
	w.deferIfLarge(len(d.claims))
	return w.makeCurrent(ctx, d)
}
