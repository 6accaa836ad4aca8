package engine

import (
	"context"
	"math"
	"time"

	"gyrus/engine/change"
	"gyrus/graph"
	"gyrus/internal/lifecycle"
	"gyrus/internal/parse"
	"gyrus/internal/validate"
	"gyrus/internal/wording"
	"gyrus/schemas"
)

// These bounds keep a default result under about 8 KB, the body aside.
const (
	claimsShown    = 60
	relationsShown = 20
	edgesWalked    = 28
)

// GraphScope is the scope for reading a workspace's relations.
func GraphScope(workspace schemas.Workspace) graph.Scope {
	return graph.Scope{Workspace: workspace.ID, Stamp: workspace.Stamp}
}

// Get returns a memory of any status. It needs Read.
func (e *Engine) Get(ctx context.Context, caller schemas.Caller, args schemas.GetArgs) (schemas.MemoryDetail, error) {
	if err := validate.Struct(args); err != nil {
		return schemas.MemoryDetail{}, err
	}
	m, workspace, err := e.Memory(ctx, caller, parse.ClaimID(args.ID).MemoryID, schemas.Read)
	if err != nil {
		return schemas.MemoryDetail{}, err
	}
	detail := describe(m, e.Now())
	if m.Kind == schemas.File {
		window, err := wording.Window(m.Body, schemas.WindowArgs{Offset: args.Offset}, schemas.MaxWindow)
		if err != nil {
			return detail, err
		}
		detail.Body, detail.NextOffset = window.Content, window.NextOffset
	}
	if args.IncludeRelations != nil && !*args.IncludeRelations {
		return detail, nil
	}
	edges, err := e.Graph.Edges(ctx, GraphScope(workspace), []schemas.ID{m.ID}, "", relationsShown)
	if err != nil {
		return detail, err
	}
	ends, err := e.loadEnds(ctx, m, edges)
	detail.Relations = []schemas.Neighbour{}
	for _, edge := range edges {
		if other := ends[edge.Other(m.ID)]; other != nil {
			summary := wording.Summarize(other, 0)
			detail.Relations = append(detail.Relations, schemas.Neighbour{Edge: edge, ID: other.ID, Title: summary.Title, Status: other.Status})
		}
	}
	return detail, err
}

func describe(m *schemas.Memory, now time.Time) schemas.MemoryDetail {
	title, body := wording.TextAt(m, time.Time{})
	detail := schemas.MemoryDetail{
		ID: m.ID, WorkspaceID: m.WorkspaceID, Kind: m.Kind, Label: m.Kind.Label(), Title: title, Body: body,
		Status: m.Status, Source: m.Source, Authority: m.Authority, Version: m.Version, CreatedAt: m.CreatedAt, OccurredAt: m.OccurredAt,
		Strength: change.Fraction(lifecycle.Strength(m, now)), Confidence: lifecycle.Confidence(m), ExpiresAt: m.ExpiresAt, Feedback: m.Feedback, Failures: m.Failures, Pinned: m.Pinned,
		Decay: schemas.Decay{
			HalfLifeDays: math.Round(lifecycle.HalfLifeDays(m)*10) / 10, LastUsedAt: m.LastUsedAt, Uses: m.Uses, ArchiveBelow: lifecycle.ArchiveBelow,
		},
		Tags: append([]string{}, m.Tags...), Entities: append([]string{}, m.Entities...), Domain: m.Domain, SessionID: m.SessionID,
		Claims: []schemas.ClaimDetail{}, MoreClaims: max(len(m.Claims)-claimsShown, 0),
	}
	if body == m.Body {
		detail.Excerpt = m.Excerpt // It may back a claim that was retired.
	}
	for _, claim := range m.Claims[:min(len(m.Claims), claimsShown)] {
		status := schemas.Active
		if claim.SupersededBy != (schemas.ClaimRef{}) {
			status = schemas.Superseded
		} else if claim.Retired() {
			status = schemas.Expired
		}
		detail.Claims = append(detail.Claims, schemas.ClaimDetail{
			ID: schemas.ClaimRef{MemoryID: m.ID, ClaimID: claim.ID}.String(), Earlier: claim.Earlier,
			Text: claim.Text, Status: status, From: claim.From, Until: claim.Until, LearntAt: claim.LearntAt, SupersededBy: claim.SupersededBy.MemoryID,
		})
	}
	return detail
}

// loadEnds loads the memories at the ends of edges. Postgres has the last word on which exist.
func (e *Engine) loadEnds(ctx context.Context, start *schemas.Memory, edges []schemas.Edge) (map[schemas.ID]*schemas.Memory, error) {
	var ids []schemas.ID
	for _, edge := range edges {
		for _, id := range []schemas.ID{edge.From, edge.To} {
			if id != start.ID {
				ids = append(ids, id)
			}
		}
	}
	found, err := e.DB.Memories(ctx, start.WorkspaceID, ids)
	ends := map[schemas.ID]*schemas.Memory{start.ID: start}
	for _, m := range found {
		ends[m.ID] = m
	}
	return ends, err
}
