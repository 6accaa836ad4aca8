package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"gyrus/engine/change"
	"gyrus/engine/mirror"
	"gyrus/internal/parse"
	"gyrus/internal/validate"
	"gyrus/retrieval"
	"gyrus/schemas"
)

const (
	wordsOnly     = "The embedding model is unavailable, so this search matched words only."
	partialSearch = "Qdrant cannot answer at present, so only the workspace's newer memories were searched."
	// packetEdgesMax bounds the relations that one packet looks at.
	packetEdgesMax = 400
)

// Scope is the scope for asking the index about a workspace.
func (e *Engine) Scope(workspace schemas.Workspace) retrieval.Scope {
	return retrieval.Scope{Workspace: workspace.ID, Stamp: workspace.Stamp, Model: e.EmbedderName()}
}

func (e *Engine) searcher() *retrieval.Searcher {
	return &retrieval.Searcher{Index: e.Index, Load: e.DB.Memories, Places: e.DB.Places, KnowsRoles: retrieval.KnowsRoles(e.EmbedderName()), EmbedPhrase: e.embedPhrase, Probes: e.probeSet, Graph: walkGraph{e.Graph}}
}

// toolSearcher is a searcher for the tools, which show only part of each memory.
func (e *Engine) toolSearcher(request retrieval.Request) *retrieval.Searcher {
	searcher := e.searcher()
	if request.AsOf.IsZero() {
		searcher.Load = e.DB.Hits
	} else {
		searcher.Load = func(ctx context.Context, workspace schemas.ID, ids []schemas.ID) ([]*schemas.Memory, error) {
			memories, err := e.DB.Memories(ctx, workspace, ids)
			return memories, cmp.Or(err, e.WordAsOf(ctx, memories, request.AsOf))
		}
	}
	return searcher
}

// WordAsOf replaces each memory that has changed since a time by a copy in the words of then. The zero time means now.
func (e *Engine) WordAsOf(ctx context.Context, memories []*schemas.Memory, at time.Time) error {
	if at.IsZero() {
		return nil
	}
	versions, err := e.DB.VersionsAt(ctx, schemas.IDsOf(memories), at)
	if err != nil {
		return fmt.Errorf("loading earlier versions: %w", err)
	}
	for _, version := range versions {
		i := slices.IndexFunc(memories, func(m *schemas.Memory) bool { return m.ID == version.MemoryID })
		memories[i] = change.AsWorded(memories[i], version, at)
	}
	return nil
}

// prepare gives a request its scope, the time and, if there is an embedder, its vector.
func (e *Engine) prepare(ctx context.Context, workspace schemas.Workspace, request *retrieval.Request) (degraded string, err error) {
	request.Scope, request.Now = e.Scope(workspace), e.Now()
	// This comes first, so that after a restart the index loads while the models do.
	text, err := retrieval.InFirstPerson(ctx, e.Index, request.Scope, request.Query)
	if err != nil {
		return "", err
	}
	var embedding []float32
	if err = e.awaitModels(ctx); err == nil {
		embedding, err = e.Models.EmbedQuery(ctx, text)
	}
	calibration := e.calibration.Load()
	if err == nil && calibration == nil {
		calibration, err = retrieval.Calibrate(ctx, e.Models)
		e.calibration.CompareAndSwap(nil, calibration)
	}
	if err != nil {
		e.noteModelFailure(ctx, err)
		return wordsOnly, ctx.Err()
	}
	calibration.SetVector(request, embedding)
	return "", nil
}

// Find searches a workspace that is already authorized, for what is current. It fills in the request's scope, time and vector.
func (e *Engine) Find(ctx context.Context, workspace schemas.Workspace, request retrieval.Request) (retrieval.Result, error) {
	request.CurrentOnly = true
	degraded, err := e.prepare(ctx, workspace, &request)
	if err != nil {
		return retrieval.Result{}, err
	}
	found, err := e.searcher().Search(ctx, request)
	found.Degraded = degraded
	return found, err
}

// applyTimeArgs limits a request to the time that a tool's arguments give. A date alone is that whole day, on the writer's clock.
func applyTimeArgs(request *retrieval.Request, args schemas.TimeArgs) error {
	periodFor := func(bound string) *schemas.Period {
		if len(strings.TrimSpace(bound)) == len(time.DateOnly) {
			return &request.Range.Days
		}
		return &request.Range.Instants
	}
	since, until := parse.Time(args.Since), parse.AsOf(args.Until)
	if !until.IsZero() && until.Before(since) {
		return schemas.Errorf(schemas.Invalid, "until must not be before since")
	}
	periodFor(args.Since).From, request.IncludePast = since, args.IncludePast
	if !until.IsZero() {
		periodFor(args.Until).Until = until.Add(time.Microsecond)
	}
	return nil
}

// Search returns the memories that best fit a query, or without one lists the newest. It needs Read.
// Being served to a hook counts as a use, which holds off decay.
func (e *Engine) Search(ctx context.Context, caller schemas.Caller, args schemas.SearchArgs) (schemas.SearchResult, error) {
	if err := validate.Struct(args); err != nil {
		return schemas.SearchResult{}, err
	}
	workspace, err := e.Authorize(ctx, caller, args.WorkspaceID, schemas.Read)
	if err != nil {
		return schemas.SearchResult{}, err
	}
	result, err := e.searchIn(ctx, workspace, args)
	if err == nil && strings.TrimSpace(args.Query) != "" {
		err = e.addPersonalHits(ctx, caller, workspace, args, &result)
	}
	return result, err
}

func (e *Engine) searchIn(ctx context.Context, workspace schemas.Workspace, args schemas.SearchArgs) (schemas.SearchResult, error) {
	request := retrieval.Request{Query: args.Query, Tags: args.Tags, Unasked: args.Unasked, Follow: !args.Unasked, AsOf: parse.AsOf(args.AsOf), Explain: args.Explain}
	request.Kinds, _ = parse.Kinds(args.Kind)
	request.ExceptSession = args.ExceptSession
	if args.Limit != nil {
		request.Limit = *args.Limit
	}
	if err := applyTimeArgs(&request, args.TimeArgs); err != nil {
		return schemas.SearchResult{}, err
	}
	if strings.TrimSpace(args.Query) == "" {
		request.Scope, request.Now = e.Scope(workspace), e.Now()
		page, err := e.toolSearcher(request).List(ctx, request, args.Cursor)
		return page.SearchResult(), err
	}
	if args.Cursor != "" {
		return schemas.SearchResult{}, schemas.Errorf(schemas.Invalid, "cursor continues a listing, so leave out query; for more hits of a search, raise limit")
	}
	ctx, partial := mirror.WatchPartial(ctx)
	degraded, err := e.prepare(ctx, workspace, &request)
	if err != nil {
		return schemas.SearchResult{}, err
	}
	found, err := e.toolSearcher(request).Search(ctx, request)
	result := found.SearchResult()
	if result.Degraded = degraded; partial.Load() {
		result.Degraded = partialSearch
	}
	if err == nil && args.Unasked && len(found.Hits) > 0 {
		served := make([]schemas.ID, len(found.Hits))
		for i, hit := range found.Hits {
			served[i] = hit.Memory.ID
		}
		err = e.DB.MarkUsed(ctx, served, request.Now)
	}
	return result, err
}

// Retrieve returns the context packet for a task. It needs Read. Being in a
// packet of the present counts as a use, which holds off decay.
func (e *Engine) Retrieve(ctx context.Context, caller schemas.Caller, args schemas.RetrieveArgs) (schemas.Packet, error) {
	if err := validate.Struct(args); err != nil {
		return schemas.Packet{}, err
	}
	workspace, err := e.Authorize(ctx, caller, args.WorkspaceID, schemas.Read)
	if err != nil {
		return schemas.Packet{}, err
	}
	packet, err := e.retrieveIn(ctx, workspace, args)
	if err == nil {
		err = e.addPersonalItems(ctx, caller, workspace, args, &packet)
	}
	return packet, err
}

func (e *Engine) retrieveIn(ctx context.Context, workspace schemas.Workspace, args schemas.RetrieveArgs) (schemas.Packet, error) {
	request := retrieval.Request{Query: args.Query, Entities: args.Entities, Follow: true, AsOf: parse.AsOf(args.AsOf), Explain: args.Explain}
	request.Kinds, _ = parse.Kinds(args.Kinds...)
	if err := applyTimeArgs(&request, args.TimeArgs); err != nil {
		return schemas.Packet{}, err
	}
	ctx, partial := mirror.WatchPartial(ctx)
	degraded, err := e.prepare(ctx, workspace, &request)
	if err != nil {
		return schemas.Packet{}, err
	}
	packet, err := e.toolSearcher(request).Retrieve(ctx, request, args, func(ctx context.Context, ids []schemas.ID) ([]schemas.Edge, error) {
		return e.Graph.Edges(ctx, GraphScope(workspace), ids, "", packetEdgesMax)
	})
	if err != nil {
		return packet, err
	}
	if packet.Degraded = cmp.Or(degraded, packet.Degraded); partial.Load() {
		packet.Degraded = partialSearch
	}
	if request.AsOf.IsZero() && !packet.Weak {
		err = e.DB.MarkUsed(ctx, packet.RetrievedIDs, request.Now)
	}
	return packet, err
}
