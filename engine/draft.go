package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"gyrus/engine/change"
	"gyrus/engine/files"
	"gyrus/gate"
	"gyrus/internal/parse"
	"gyrus/internal/text/sensitive"
	"gyrus/schemas"
)

// draft is a memory whose claims are to become current.
type draft struct {
	*schemas.Memory
	// learning is the incoming text. It is nil for a memory that is already stored.
	learning *schemas.Learning
	// claims are those of Memory that are not current yet.
	claims   []schemas.Claim
	replaces []schemas.ClaimRef
	// held says why the draft must wait for approval, or is empty.
	held string
	// action and reason are the decision's, unless the gate holds the draft back. If empty, they are the verdict's.
	action, reason string
	// whole keeps the draft from being discarded or merged.
	whole bool
	// approved marks a draft that the actor approves, and released one that nothing is protected from.
	approved, released bool
	// edited marks a copy of the stored memory with a new text.
	edited   bool
	imported bool
	// waiting is a stored draft with the same text as a new one, or nil.
	waiting *schemas.Memory
	// keep are memories that the draft neither replaces nor questions.
	keep map[schemas.ID]bool
	// hiddenBy, if set, is the decision before which the claims were current. What was current beside them then is not judged again.
	hiddenBy *schemas.Decision
}

// newDraft turns a valid learning into a pending memory. One that had a secret is masked, and waits for approval.
func newDraft(workspace schemas.Workspace, actor Actor, l *schemas.Learning, now time.Time) draft {
	l, masked := withoutSecrets(*l)
	kind, _ := parse.Kind(l.Kind)
	m := change.NewMemory(workspace.ID, actor, kind, l.Title, l.Body, now)
	m.Excerpt, m.Domain, m.SessionID = l.Excerpt, l.Domain, l.SessionID
	m.Tags, m.Entities = change.Without(l.Tags, nil), change.Without(l.Entities, nil)
	m.OccurredAt, m.ExpiresAt = cmp.Or(parse.Time(l.OccurredAt), now), parse.AsOf(l.ExpiresAt).UTC()
	if l.Confidence != nil {
		m.Confidence = *l.Confidence
	}
	for _, ref := range l.SourceRefs {
		m.SourceRefs = append(m.SourceRefs, parse.ID(ref))
	}
	if kind.HasClaims() {
		m.Claims = gate.Split(kind, m.Title, m.Body, l.Claims)
	}
	for i := range m.Claims {
		m.Claims[i].From, m.Claims[i].LearntAt = m.OccurredAt, now
	}
	change.ReadText(m)
	for i := range m.Claims {
		m.Claims[i].From, _ = gate.Began(m.Claims[i])
	}
	d := draft{Memory: m, learning: l, claims: m.Claims, held: cmp.Or(masked, holdReason(workspace, m, l.Confidence != nil))}
	for _, id := range l.Replaces {
		d.replaces = append(d.replaces, parse.ClaimID(id))
	}
	return d
}

// storedDraft returns the draft that makes a stored memory's claims current.
func storedDraft(m *schemas.Memory) draft {
	d := draft{Memory: m.Clone()}
	for _, claim := range m.Claims {
		if !claim.Retired() {
			d.claims = append(d.claims, claim)
		}
	}
	return d
}

// dated reports whether the writer said when the draft was true.
func (d draft) dated() bool { return !d.OccurredAt.Equal(d.CreatedAt) }

func (d draft) expiredBy(now time.Time) bool { return !d.ExpiresAt.IsZero() && !d.ExpiresAt.After(now) }

func (d draft) check(prefix string) error {
	switch {
	case len(d.claims) > schemas.MaxClaims:
		return schemas.Errorf(schemas.Invalid, "%sbody must have at most %d statements, not %d; split it into several memories",
			prefix, schemas.MaxClaims, len(d.claims))
	case d.dated() && !d.ExpiresAt.IsZero() && !d.ExpiresAt.After(d.OccurredAt):
		return schemas.Errorf(schemas.Invalid, "%sexpires_at must be after occurred_at", prefix)
	}
	return nil
}

// checkReferences checks that what a draft names is in the workspace.
func (w *writer) checkReferences(ctx context.Context, d draft, prefix string) error {
	if err := w.Load(ctx, append(memoriesOf(d.replaces), d.SourceRefs...)...); err != nil {
		return err
	}
	for i, id := range d.SourceRefs {
		if w.Peek(id) == nil {
			return schemas.Errorf(schemas.Invalid, "%ssource_refs[%d] is not a memory of this workspace", prefix, i)
		}
	}
	for i, ref := range d.replaces {
		switch m := w.Peek(ref.MemoryID); {
		case m == nil || ref.ClaimID != 0 && m.Claim(ref.ClaimID) == nil:
			return schemas.Errorf(schemas.Invalid, "%sreplaces[%d] is not a claim or a memory of this workspace", prefix, i)
		case m.Kind == schemas.File:
			return schemas.Errorf(schemas.Invalid, "%sreplaces[%d] is a File, which a learning cannot replace; edit or archive it", prefix, i)
		}
	}
	return nil
}

func memoriesOf(refs []schemas.ClaimRef) (ids []schemas.ID) {
	for _, ref := range refs {
		ids = append(ids, ref.MemoryID)
	}
	return ids
}

// holdReason says why a draft must wait for approval, or is empty.
func holdReason(workspace schemas.Workspace, m *schemas.Memory, hasConfidence bool) string {
	if reason := screen(m); reason != "" {
		return reason
	}
	switch {
	case m.Authority == schemas.High:
		return ""
	case workspace.ReviewMode == schemas.Review:
		return "In this workspace a person approves what agents write."
	case !hasConfidence && m.AuthorID == schemas.ID{}:
		return "Gyrus drew it from other memories."
	case !hasConfidence:
		return fmt.Sprintf("It gives no confidence, and %v is needed to skip approval.", activationConfidence)
	case m.Confidence < activationConfidence:
		return fmt.Sprintf("Its confidence is below the %v needed to skip approval.", activationConfidence)
	}
	return ""
}

// screen checks every text of a memory that retrieval could show.
func screen(m *schemas.Memory) string {
	rest := append([]string{m.Excerpt, m.Domain}, m.Tags...)
	rest = append(rest, m.Entities...)
	for _, claim := range m.Claims {
		if !claim.Retired() && m.Body[claim.Start:claim.End] != claim.Text {
			rest = append(rest, claim.Text)
		}
	}
	return cmp.Or(gate.Screen(m.Kind, m.Title, m.Body), gate.Screen(schemas.Moment, "", strings.Join(rest, "\n")))
}

// withoutSecrets returns a learning with its secrets masked, and without what is between <private> tags.
// If it had a secret, notice tells its writer.
func withoutSecrets(l schemas.Learning) (_ *schemas.Learning, notice string) {
	l.Claims, l.Tags, l.Entities = slices.Clone(l.Claims), slices.Clone(l.Tags), slices.Clone(l.Entities)
	parts := []*string{&l.Body, &l.Title, &l.Excerpt, &l.Domain}
	for _, list := range [][]string{l.Claims, l.Tags, l.Entities} {
		for i := range list {
			parts = append(parts, &list[i])
		}
	}
	// A tag that is never closed may be only a mention of it. It counts if a title or a claim is cut from a body that closes it.
	if slices.ContainsFunc(parts, func(s *string) bool { return sensitive.ClosesPrivate(*s) }) {
		for _, s := range parts {
			if kept := sensitive.WithoutPrivate(*s); kept != *s {
				*s = cmp.Or(strings.TrimSpace(kept), sensitive.Masked)
			}
		}
	}
	return &l, sensitive.Notice(sensitive.MaskTogether(parts...))
}

// maskEdit masks the secrets of an edit to a memory. If there was one, it returns what to tell the writer.
func maskEdit(m *schemas.Memory, args *schemas.EditArgs) (notice string) {
	if category := files.CategoryOf(m); category != nil {
		masked, notice := withoutSecrets(schemas.Learning{Tags: args.Tags})
		args.Tags = masked.Tags
		return cmp.Or(category.Mask(&args.Body), notice)
	}
	masked, notice := withoutSecrets(schemas.Learning{Title: args.Title, Body: args.Body, Tags: args.Tags})
	args.Title, args.Body, args.Tags = masked.Title, masked.Body, masked.Tags
	return notice
}
