// Package review has the commands with which a person oversees a workspace:
// the Review Inbox, and the lists of decisions, memories and versions.
//
// Lists are paged by key, so a page costs the same in a workspace of any size.
package review

import (
	"cmp"
	"context"
	"strings"
	"time"
	"unicode"
	"uuid"

	"gyrus/engine"
	"gyrus/internal/lifecycle"
	"gyrus/internal/text"
	"gyrus/internal/wording"
	"gyrus/schemas"
)

const (
	pageDefault   = 25
	titleLength   = 300
	snippetLength = 220
)

// last sorts after every id, so a first page starts before it.
var last = uuid.Max()

var errCursor = schemas.Errorf(schemas.Invalid, "cursor must be the next_cursor of the page before")

// Service runs the commands. Each list needs Read.
type Service struct{ engine *engine.Engine }

// New returns the commands on an engine.
func New(e *engine.Engine) *Service { return &Service{e} }

// open validates a list's arguments, and returns its workspace and the size of its page.
func (s *Service) open(ctx context.Context, caller schemas.Caller, args any, page schemas.PagingArgs) (schemas.Workspace, int, error) {
	workspace, err := s.engine.Open(ctx, caller, args, page.WorkspaceID, schemas.Read)
	return workspace, cmp.Or(page.Limit, pageDefault), err
}

// searchWords returns the first words of a query, without the punctuation around them.
func searchWords(query string) (words []string) {
	const wordsMax, wordLength = 20, 200
	for field := range strings.FieldsSeq(query) {
		word := []rune(cmp.Or(strings.TrimFunc(field, unicode.IsPunct), field))
		if len(words) < wordsMax {
			words = append(words, string(word[:min(len(word), wordLength)]))
		}
	}
	return words
}

func byID(memories []*schemas.Memory, err error) (map[schemas.ID]*schemas.Memory, error) {
	found := make(map[schemas.ID]*schemas.Memory, len(memories))
	for _, m := range memories {
		found[m.ID] = m
	}
	return found, err
}

func card(m *schemas.Memory, at time.Time) schemas.Card {
	title, body := wording.TextAt(m, at)
	return schemas.Card{
		Summary: schemas.Summary{
			ID: m.ID, Kind: m.Kind, Label: m.Kind.Label(), Title: text.Shorten(title, titleLength), Snippet: text.Shorten(body, snippetLength), Status: m.Status,
		},
		Source: m.Source, Authority: m.Authority, Pinned: m.Pinned, Confidence: lifecycle.Confidence(m), Tags: append([]string{}, m.Tags...),
		OccurredAt: m.OccurredAt, CreatedAt: m.CreatedAt,
	}
}

// Cards returns those of some memories that are in an authorized workspace, as they read at a time.
func (s *Service) Cards(ctx context.Context, workspace schemas.Workspace, ids []schemas.ID, at time.Time) (map[schemas.ID]schemas.Card, error) {
	memories, err := s.engine.DB.Briefs(ctx, workspace.ID, ids)
	err = cmp.Or(err, s.engine.WordAsOf(ctx, memories, at))
	cards := map[schemas.ID]schemas.Card{}
	for _, m := range memories {
		cards[m.ID] = card(m, at)
	}
	return cards, err
}
