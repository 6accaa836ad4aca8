package review

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"gyrus/internal/lifecycle"
	"gyrus/internal/parse"
	"gyrus/internal/store"
	"gyrus/internal/validate"
	"gyrus/schemas"
)

const (
	othersShown   = 5
	versionsShown = 5
	readsMax      = 8
)

var endOfTime = time.Date(10000, time.January, 1, 0, 0, 0, 0, time.UTC)

// Memories returns a page of a workspace's memories, the latest to occur first.
func (s *Service) Memories(ctx context.Context, caller schemas.Caller, args schemas.MemoriesArgs) (schemas.MemoryPage, error) {
	page := schemas.MemoryPage{Memories: []schemas.Card{}}
	workspace, limit, err := s.open(ctx, caller, args, args.PagingArgs)
	if err != nil {
		return page, err
	}
	asOf := parse.AsOf(args.AsOf)
	listing, err := listingOf(args, asOf, limit+1)
	if err != nil {
		return page, err
	}
	// What was not current at asOf is left out here, so a page may take several reads, and after the last may be short.
	more := true
	for read := 0; more && read < readsMax && len(page.Memories) < limit; read++ {
		memories, err := s.engine.DB.List(ctx, workspace.ID, listing)
		if err = cmp.Or(err, s.engine.WordAsOf(ctx, memories, asOf)); err != nil {
			return page, err
		}
		more = len(memories) == listing.Limit
		for _, m := range memories {
			if len(page.Memories) == limit {
				more = true
				break
			}
			listing.Before, listing.BeforeID = m.OccurredAt, m.ID
			if asOf.IsZero() || lifecycle.VisibleAt(m, asOf) {
				page.Memories = append(page.Memories, card(m, asOf))
			}
		}
	}
	if more {
		page.NextCursor = listing.Before.UTC().Format(time.RFC3339Nano) + "_" + listing.BeforeID.String()
	}
	stats, err := s.engine.DB.Stats(ctx, workspace.ID)
	page.Stats = stats[workspace.ID]
	return page, err
}

func listingOf(args schemas.MemoriesArgs, asOf time.Time, limit int) (store.Listing, error) {
	l := store.Listing{
		Statuses: []schemas.Status{cmp.Or(args.Status, schemas.Active)}, Tag: strings.TrimSpace(args.Tag), Pinned: args.Pinned, Words: searchWords(args.Query),
		Before: endOfTime, BeforeID: last, Limit: limit,
	}
	if l.Kinds, _ = parse.Kinds(args.Kind); len(l.Kinds) == 0 {
		l.Kinds = schemas.Kinds
	}
	l.Kinds = slices.Compact(slices.Sorted(slices.Values(l.Kinds)))
	if !asOf.IsZero() {
		l.Statuses, l.BegunBy = []schemas.Status{schemas.Active, schemas.Superseded, schemas.Expired, schemas.Archived, schemas.Quarantined}, asOf
	}
	if args.Cursor != "" {
		when, id, _ := strings.Cut(args.Cursor, "_")
		if l.Before, l.BeforeID = parse.Time(when), parse.ID(id); l.Before.IsZero() || l.BeforeID == (schemas.ID{}) {
			return l, errCursor
		}
	}
	return l, nil
}

// Versions returns a page of a memory's earlier texts, newest first.
func (s *Service) Versions(ctx context.Context, caller schemas.Caller, args schemas.VersionsArgs) (schemas.VersionPage, error) {
	page := schemas.VersionPage{Versions: []schemas.Revision{}}
	if err := validate.Struct(args); err != nil {
		return page, err
	}
	m, _, err := s.engine.Memory(ctx, caller, parse.ID(args.ID), schemas.Read)
	if err != nil {
		return page, err
	}
	// The version that the page before ended with is read again, as the text that replaced this page's first.
	from := cmp.Or(args.Cursor, m.Version)
	versions, err := s.engine.DB.Versions(ctx, m.ID, from+1, versionsShown+2)
	next := schemas.Version{Title: m.Title, Body: m.Body}
	for _, version := range versions {
		if len(page.Versions) == versionsShown {
			page.NextCursor = next.Number
			break
		}
		if version.Number < from {
			page.Versions = append(page.Versions, schemas.Revision{Version: version, NextTitle: next.Title, NextBody: next.Body})
		}
		next = version
	}
	return page, err
}

// Unused reports whether a workspace holds no memory of any status. It needs Read.
func (s *Service) Unused(ctx context.Context, caller schemas.Caller, args schemas.WorkspaceArgs) (bool, error) {
	workspace, err := s.engine.Authorize(ctx, caller, args.WorkspaceID, schemas.Read)
	if err != nil {
		return false, err
	}
	stats, err := s.engine.DB.Stats(ctx, workspace.ID)
	return len(stats[workspace.ID].ByStatus) == 0, err
}
