package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gyrus/bench/history"
	"gyrus/internal/vec"
	"gyrus/retrieval"
	"gyrus/schemas"
)

type exportCommand struct {
	Files []string `arg:"" help:"Labelled histories."`
	Cache string   `required:"" help:"A folder in which to keep vectors between runs."`
}

// exportedHistory is what train/search/adapter.py reads.
type exportedHistory struct {
	// Claims has a vector for each current claim: a blend of its own and its note's.
	Claims  [][]float32     `json:"claims"`
	Queries []exportedQuery `json:"queries"`
}

// exportedQuery has, in each of its lists, a value for each claim.
type exportedQuery struct {
	Text string `json:"text"`
	// Closeness is without the search adapter, and Words is the points that the claim's note gets for the query's words.
	Closeness []float32 `json:"closeness"`
	Words     []float32 `json:"words"`
	Right     []bool    `json:"right"`
	Outdated  []bool    `json:"outdated"`
}

// keptForWeights reports whether a fit-* history is among the quarter that the search adapter is not trained on.
// The weights are fitted on those, since on the others they would trust the adapter too much.
func keptForWeights(h history.History) bool { return vec.Key(h.Name)%4 == 0 }

// Run prints a line of JSON for each history.
func (c *exportCommand) Run(ctx context.Context) error {
	l, err := openLab(ctx, sources{Cache: c.Cache})
	if err != nil {
		return err
	}
	l.embedSearch, *l.Weights = l.models.embedQuery, retrieval.Weights{}
	if err := l.Weights.Usual.UnmarshalJSON([]byte(`{"words": 2.5, "coverage": 1.5}`)); err != nil {
		return err
	}
	var histories []history.History
	for _, file := range c.Files {
		more, err := history.Read(file)
		if err != nil {
			return err
		}
		if strings.HasPrefix(filepath.Base(file), "fit-") {
			more = slices.DeleteFunc(more, keptForWeights)
		}
		histories = append(histories, more...)
	}
	for n, notes := range corporaOf(histories) {
		notes.questions = append(slices.Concat(notes.questions, notes.prompts), question{text: followUps[n%len(followUps)]})
		exported, err := l.export(ctx, notes)
		if err != nil {
			return err
		}
		if err := json.NewEncoder(os.Stdout).Encode(exported); err != nil {
			return err
		}
	}
	return nil
}

// heldClaim is a current claim of a Fact, or the whole of another memory.
type heldClaim struct {
	memory schemas.ID
	text   string
	vector schemas.Vector
}

func (l *lab) export(ctx context.Context, notes corpus) (exported exportedHistory, _ error) {
	trials, err := l.load(ctx, []corpus{notes})
	if err != nil {
		return exported, err
	}
	var claims []heldClaim
	for _, it := range notes.items {
		memories, err := l.store.Load(ctx, trials[0].Workspace, []schemas.ID{it.memory})
		if err != nil {
			return exported, err
		}
		claims = append(claims, heldClaims(memories[0])...)
	}
	for _, claim := range claims {
		exported.Claims = append(exported.Claims, floatsOf(claim.vector))
	}
	for _, t := range trials {
		scored, err := l.Score(ctx, t.Request)
		if err != nil {
			return exported, err
		}
		words := map[schemas.ID]float32{}
		for _, c := range scored {
			words[c.Memory] = max(words[c.Memory], c.Score)
		}
		q := exportedQuery{Text: t.text}
		for _, claim := range claims {
			id := l.itemIDs[claim.memory]
			q.Closeness = append(q.Closeness, (vec.Cosine(t.Vector, claim.vector)-t.Baseline)/(1-t.Baseline))
			q.Words = append(q.Words, words[claim.memory])
			q.Right = append(q.Right, slices.Contains(t.evidence, id) && (claim.text == "" || slices.Contains(t.claims, claim.text)))
			q.Outdated = append(q.Outdated, slices.Contains(t.outdated, id))
		}
		// A question about the past may have no answer among the current claims.
		if len(t.evidence) == 0 || slices.Contains(q.Right, true) {
			exported.Queries = append(exported.Queries, q)
		}
	}
	return exported, nil
}

// claimShare is small because search ranks whole notes, and uses a claim's vector only to choose the snippet.
const claimShare = 0.25

func heldClaims(m *schemas.Memory) (claims []heldClaim) {
	whole := vec.Of(m.Vectors, retrieval.Texts(m)[0])
	if m.Kind != schemas.Fact && m.Status == schemas.Active {
		return []heldClaim{{memory: m.ID, vector: whole}}
	}
	for _, claim := range m.Claims {
		if claim.Retired() {
			continue
		}
		mean := floatsOf(whole)
		for i, x := range floatsOf(vec.Of(m.Vectors, claim.Text)) {
			mean[i] += claimShare * (x - mean[i])
		}
		claims = append(claims, heldClaim{m.ID, claim.Text, vec.Quantize(mean)})
	}
	return claims
}
