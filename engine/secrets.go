package engine

import (
	"cmp"
	"slices"
	"strings"

	"gyrus/engine/files"
	"gyrus/internal/text/sensitive"
	"gyrus/schemas"
)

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
