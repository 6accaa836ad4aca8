package review_test

import (
	"strings"
	"testing"

	"gyrus/engine/enginetest"
	"gyrus/engine/review"
	"gyrus/schemas"
)

func TestListsOfThePastHaveBackdatedClaims(t *testing.T) {
	f := enginetest.New(t, enginetest.WithoutModels)
	for _, date := range []string{"2025-06-01", "2025-01-01"} {
		learning := enginetest.Learning(schemas.Fact, "Ana uses Vim.")
		learning.OccurredAt, learning.Tags = date, []string{"editor"}
		f.Write(f.Agent, learning)
	}
	for asOf, want := range map[string]int{"2024-12-01": 0, "2025-03-01": 1, "2025-07-01": 1} {
		for _, tag := range []string{"", "editor"} {
			args := schemas.MemoriesArgs{PagingArgs: schemas.PagingArgs{WorkspaceID: f.Workspace.ID.String()}, AsOf: asOf, Tag: tag}
			if page := enginetest.Must(review.New(f.Engine).Memories(t.Context(), f.Person, args))(t); len(page.Memories) != want {
				t.Errorf("as of %s, with the tag %q, the dashboard lists %+v", asOf, tag, page.Memories)
			}
		}
		if hits := f.Hits(schemas.SearchArgs{AsOf: asOf}); len(hits) != want {
			t.Errorf("as of %s search_memory lists %+v", asOf, hits)
		}
	}
}

func TestTheInboxWarnsOfADraftThatHasExpired(t *testing.T) {
	base := enginetest.New(t, enginetest.WithoutModels)
	for expires, warns := range map[string]bool{"2020-01-01": true, "2999-01-01": false} {
		f, learning := base.Fresh(t, schemas.Review), enginetest.Learning(schemas.Fact, "The office is closed.")
		learning.ExpiresAt = expires
		f.Write(f.Agent, learning)
		args := schemas.InboxArgs{PagingArgs: schemas.PagingArgs{WorkspaceID: f.Workspace.ID.String()}}
		items := enginetest.Must(review.New(f.Engine).Inbox(t.Context(), f.Person, args))(t).Items
		if len(items) != 1 || strings.Contains(items[0].Reason, "It has expired") != warns {
			t.Errorf("for an expiry on %s, the inbox has %+v", expires, items)
		}
	}
}
