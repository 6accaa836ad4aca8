package main

import (
	"path/filepath"
	"slices"

	"gyrus/bench/history"
)

// sources are the flags that every command takes.
type sources struct {
	Locomo    string `required:"" type:"existingfile" help:"Chats between people, in the LoCoMo layout."`
	Beam      string `type:"existingfile" help:"Working chats between a user and an assistant, in the same layout."`
	Scifact   string `type:"existingdir" help:"SciFact in the BEIR layout."`
	Histories string `type:"existingdir" default:"bench/recall/testdata/histories" help:"Labelled histories of agents' notes."`
	Cache     string `required:"" help:"A folder in which to keep vectors between runs."`
	Embedder  string `help:"Another embedder than the default."`
}

// The kinds of text.
const (
	notes        = "notes"
	documents    = "documents"
	chats        = "chats"
	workingChats = "working chats"
)

var kinds = []string{notes, documents, chats, workingChats}

// set is some corpora of one kind of text.
type set struct {
	name, kind string
	// weight is how much all its questions together count in a fit.
	weight  float64
	corpora []corpus
}

// half is the part of each source that is fitted on, or the part that is reported on.
type half bool

const (
	fitted   half = true
	reported half = false
)

func (h half) of(corpora []corpus) []corpus {
	if h == fitted {
		return corpora[:len(corpora)/2]
	}
	return corpora[len(corpora)/2:]
}

func (h half) choose(ifFitted, ifReported string) string {
	if h == fitted {
		return ifFitted
	}
	return ifReported
}

// sets reads one half of the sources that were given.
func (s sources) sets(h half) ([]set, error) {
	conversations, err := readConversations(s.Locomo)
	if err != nil {
		return nil, err
	}
	laidOut := func(layout func(corpus) corpus) (corpora []corpus) {
		for _, c := range h.of(conversations) {
			corpora = append(corpora, layout(c))
		}
		return corpora
	}
	histories, err := history.Read(filepath.Join(s.Histories, h.choose("fit", "report")+"-*.history"))
	if err != nil {
		return nil, err
	}
	if h == fitted {
		histories = slices.DeleteFunc(histories, func(one history.History) bool { return !keptForWeights(one) })
	}
	sets := []set{
		{"LoCoMo turns", chats, 1, h.of(conversations)},
		{"LoCoMo short messages", chats, 0.7, laidOut(corpus.inShortMessages)},
		{"LoCoMo turns and Facts", chats, 0.4, laidOut(func(c corpus) corpus { return c.withFacts(2) })},
		{"LoCoMo Facts", notes, 0.4, laidOut(func(c corpus) corpus { return c.withFacts(1) })},
		{"Histories", notes, 0.4, corporaOf(histories)},
		{"Histories, single claims", notes, 0.3, corporaOf(inSingleClaims(histories))},
	}
	if s.Beam != "" {
		working, err := readConversations(s.Beam)
		if err != nil {
			return nil, err
		}
		// There are too few to halve, so all are fitted on, and measuring fits again without each in turn.
		sets = append(sets, set{"BEAM", workingChats, 1, working})
	}
	if s.Scifact != "" {
		abstracts, err := readAbstracts(s.Scifact, h.choose("train", "test"))
		if err != nil {
			return nil, err
		}
		sets = append(sets, set{"SciFact", documents, 1, []corpus{abstracts}})
	}
	return sets, nil
}
