package retrieval

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gyrus/internal/lifecycle"
	"gyrus/internal/text"
	"gyrus/internal/wording"
	"gyrus/schemas"
)

// Sizes in bytes. A packet stays under 8 KB, with room for a note on what is degraded.
const (
	packetBytes = 7600
	itemBytes   = 900
	// A procedure is to be followed, so it gets this many times an item's room.
	procedureShare = 5
)

// Bounds on what a packet holds beside its hits.
const (
	conflictsMax = 4
	evidenceMax  = 4
	warningsMax  = 6
)

// packetLimit is the default number of hits.
const packetLimit = 6

// doubtfulBelow is the confidence under which a risky task is warned of a memory, or not shown it.
const doubtfulBelow = 0.8

// Related returns the relations that have one of some memories at either end.
type Related = func(ctx context.Context, ids []schemas.ID) ([]schemas.Edge, error)

// packing is a packet in the making.
type packing struct {
	*search
	hits []Hit
	// backing is evidence that relations led to, and supports says for which hit.
	backing   []Hit
	supports  map[schemas.ID]schemas.ID
	conflicts [][2]Hit
	warnings  []schemas.Warning
}

// Retrieve returns the context packet for a task. It takes the intent,
// constraints, risk level and limit from args, and all else from req.
func (s *Searcher) Retrieve(ctx context.Context, req Request, args schemas.RetrieveArgs, related Related) (schemas.Packet, error) {
	req.Explain = req.Explain || args.Explain
	if args.Limit != nil {
		req.Limit = *args.Limit
	}
	p := packing{search: s.begin(req, packetLimit), supports: map[schemas.ID]schemas.ID{}}
	defer p.end()
	hits, err := p.search.hits(ctx, favouredKinds[args.Intent])
	if err != nil {
		return schemas.Packet{}, err
	}
	// An agent follows the procedure that it is given, so it is given none that is beside the point.
	hits = slices.DeleteFunc(hits, func(h Hit) bool { return h.Memory.Kind == schemas.Routine && !h.Relevant })
	if hits, err = p.putLessonsFirst(ctx, hits); err != nil {
		return schemas.Packet{}, err
	}
	if p.weak() {
		p.warn(schemas.ID{}, noteOnWeak(len(hits)))
	}
	if args.RiskLevel == "high" {
		hits = p.setAsideDoubtful(hits)
	}
	clashes := p.arrangeFor(hits, args.Intent, args.Constraints)
	p.hits = p.finish(hits)
	p.warnOfHits(clashes, args.RiskLevel == "medium")
	if err := p.follow(ctx, related, args.Intent == schemas.IntentVerify); err != nil {
		return schemas.Packet{}, err
	}
	return p.fitted(), nil
}

func (p *packing) warn(id schemas.ID, message string) {
	if len(p.warnings) < warningsMax {
		p.warnings = append(p.warnings, schemas.Warning{MemoryID: id, Message: message})
	}
}

func doubtful(m *schemas.Memory) bool { return !m.Pinned && lifecycle.Confidence(m) < doubtfulBelow }

func (p *packing) setAsideDoubtful(hits []Hit) []Hit {
	var kept []Hit
	aside := 0
	for i, h := range hits {
		if !doubtful(h.Memory) {
			kept = append(kept, h)
		} else if i < p.Limit || h.Relevant {
			aside++
		}
	}
	if aside > 0 {
		p.warn(schemas.ID{}, fmt.Sprintf("Because the risk is high, %s with confidence under %g set aside. A lower risk_level shows low-confidence memories.",
			text.Count(aside, "memory", "memories"), doubtfulBelow))
	}
	return kept
}

func (p *packing) warnOfHits(clashes map[schemas.ID]string, ofDoubt bool) {
	for _, h := range p.hits {
		m := h.Memory
		var notes []string
		if m.Failures > 0 {
			notes = append(notes, fmt.Sprintf("This memory was reported as misleading in %s.", text.Count(m.Failures, "earlier task", "earlier tasks")))
		}
		if clash := clashes[m.ID]; clash != "" {
			notes = append(notes, clash)
		}
		if ofDoubt && doubtful(m) {
			notes = append(notes, fmt.Sprintf("Its confidence is only %.2f; check it before relying on it.", lifecycle.Confidence(m)))
		}
		if len(notes) > 0 {
			p.warn(m.ID, strings.Join(notes, " "))
		}
	}
}

// follow reads the hits' relations for open contradictions and, to verify, for evidence.
func (p *packing) follow(ctx context.Context, related Related, verify bool) error {
	if related == nil || len(p.hits) == 0 {
		return nil
	}
	ids := make([]schemas.ID, len(p.hits))
	for i, h := range p.hits {
		ids[i] = h.Memory.ID
	}
	edges, err := related(ctx, ids)
	if err != nil {
		return err
	}
	var useful []schemas.Edge
	var ends []schemas.ID
	for _, id := range ids {
		for _, e := range edges {
			conflict := e.Relation == schemas.Contradicts && e.Open && (e.From == id || e.To == id)
			backs := e.Relation == schemas.DerivedFrom && e.From == id || e.Relation == schemas.Supports && e.To == id
			if (conflict || verify && backs) && len(useful) < 50 && !slices.Contains(useful, e) {
				useful, ends = append(useful, e), append(ends, e.From, e.To)
			}
		}
	}
	if err := p.load(ctx, ends); err != nil {
		return err
	}
	for _, e := range useful {
		from, to := p.visible(e.From), p.visible(e.To)
		switch {
		case from == nil || to == nil:
		case e.Relation == schemas.DerivedFrom:
			p.addEvidence(to, from.ID)
		case e.Relation == schemas.Supports:
			p.addEvidence(from, to.ID)
		case len(p.conflicts) < conflictsMax:
			p.conflicts = append(p.conflicts, [2]Hit{p.whole(from), p.whole(to)})
		}
	}
	return nil
}

func (p *packing) addEvidence(m *schemas.Memory, supports schemas.ID) {
	if _, added := p.supports[m.ID]; !added && len(p.backing) < evidenceMax {
		p.supports[m.ID], p.backing = supports, append(p.backing, p.whole(m))
	}
}

// whole makes a hit of a memory that a relation led to.
func (p *packing) whole(m *schemas.Memory) Hit {
	h := newHit(m)
	h.setText(wording.TextAt(m, p.AsOf))
	return h
}

// fitted returns the packet with the longest texts that keep it small.
func (p *packing) fitted() schemas.Packet {
	room := 0
	shrinkToFit(packetBytes, len(p.hits)+len(p.backing)+procedureShare, itemBytes, func(r int) any {
		room = r
		return p.build(room, false)
	})
	return p.build(room, p.Explain)
}

func (p *packing) build(room int, explain bool) schemas.Packet {
	packet := schemas.Packet{
		Facts: []schemas.PacketItem{}, Episodes: []schemas.PacketItem{}, Evidence: []schemas.PacketItem{},
		Warnings: append([]schemas.Warning{}, p.warnings...), Conflicts: []schemas.PacketConflict{},
		RetrievedIDs: []schemas.ID{}, Weak: p.weak(),
	}
	for i := range p.hits {
		h := &p.hits[i]
		item := p.item(h, room)
		if explain {
			item.Explain = h.Explain
		}
		if !slices.Contains(packet.RetrievedIDs, item.ID) {
			packet.RetrievedIDs = append(packet.RetrievedIDs, item.ID)
		}
		switch kind := h.Memory.Kind; {
		case kind == schemas.Fact:
			packet.Facts = append(packet.Facts, item)
		case kind == schemas.Moment:
			packet.Episodes = append(packet.Episodes, item)
		case kind == schemas.Routine && packet.Procedure == nil && !h.isFormer():
			// Steps are given from the first, wherever the match was.
			item.Text = p.snippet(&Hit{Body: h.Body, End: runeStart(h.Body, min(len(h.Body), procedureShare*room))}, procedureShare*room)
			packet.Procedure = &item
		case kind == schemas.Routine:
			packet.Alternatives = append(packet.Alternatives, item)
		case p.supports[item.ID] == schemas.ID{}:
			packet.Evidence = append(packet.Evidence, item)
		}
	}
	for i := range p.backing {
		item := p.item(&p.backing[i], room)
		item.Supports = p.supports[item.ID]
		packet.Evidence = append(packet.Evidence, item)
		if !slices.Contains(packet.RetrievedIDs, item.ID) {
			packet.RetrievedIDs = append(packet.RetrievedIDs, item.ID)
		}
	}
	side := func(h *Hit) schemas.ConflictSide {
		return schemas.ConflictSide{ID: h.Memory.ID, Text: p.snippet(h, min(room, 300))}
	}
	for i := range p.conflicts {
		pair := &p.conflicts[i]
		packet.Conflicts = append(packet.Conflicts, schemas.PacketConflict{Newer: side(&pair[0]), Older: side(&pair[1])})
	}
	return packet
}

func (p *packing) item(h *Hit, room int) schemas.PacketItem {
	m := h.Memory
	snippet := p.snippet(h, room)
	return schemas.PacketItem{
		ID: m.ID, Title: shorten(h.Title, min(room, titleMax)), Text: snippet, Place: h.Place(),
		Confidence: round(lifecycle.Confidence(m), 2), OccurredAt: m.OccurredAt, Pinned: m.Pinned, Validity: h.Validity, Path: h.Path,
	}
}
