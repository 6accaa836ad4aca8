// Command pairs prints the judge's training pairs as JSON lines, in the words in which the gate
// would ask about them. Run it from the repository's root; train/README.md describes its inputs.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"log"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"gyrus/gate"
	"gyrus/internal/models"
)

// The labels. A pair may have two, when its source only rules the third out.
const (
	replaces = "replaces"
	known    = "known"
	fresh    = "new"
)

// claim is a claim's text under its note's title.
type claim struct{ title, text string }

// row is one line of output.
type row struct {
	Stored   string   `json:"stored"`
	Incoming string   `json:"incoming"`
	Labels   []string `json:"labels"`
	Source   string   `json:"source"`
	Epoch    int      `json:"epoch"`
	// Key names a pair in train/labels.tsv, and Doubt has the present judge's chances of "replaces" and "known".
	Key   string    `json:"key,omitempty"`
	Doubt []float64 `json:"doubt,omitempty"`
}

// printer writes each distinct pair once in an epoch.
type printer struct {
	epoch  int
	random *rand.Rand
	out    *json.Encoder
	seen   map[[2]string]bool
	err    error
	// stored has the stored claim of every pair so far, by its text.
	stored map[string]claim
}

func asPair(stored, incoming claim) gate.Pair {
	return gate.Pair{Stored: stored.text, StoredTitle: stored.title, Incoming: incoming.text, IncomingTitle: incoming.title}
}

func (p *printer) print(stored, incoming claim, r row) {
	pair := asPair(stored, incoming)
	question := pair.Question()
	if p.seen[question] || new(gate.Comparer).Repeats(pair) {
		return
	}
	p.seen[question], p.stored[stored.text] = true, stored
	r.Stored, r.Incoming, r.Epoch = question[0], question[1], p.epoch
	p.err = errors.Join(p.err, p.out.Encode(r))
}

// storedClaims returns the stored claims of the pairs so far, shuffled.
func (p *printer) storedClaims() (claims []claim) {
	texts := slices.Sorted(maps.Keys(p.stored))
	for _, i := range p.random.Perm(len(texts)) {
		claims = append(claims, p.stored[texts[i]])
	}
	return claims
}

// An epoch has so many unlabelled neighbours of each real source and of each history, so many pairs of the crowd, and so many made from relations.
const sourceSample, historySample, crowdSample, relationSample = 50, 80, 6000, 14000

var (
	list      = flag.String("list", "train/sources.tsv", "the list of real sources")
	folder    = flag.String("sources", "", "the folder with a clone of each of them, named OWNER+NAME")
	histories = flag.String("histories", "train/data/*.history bench/recall/testdata/histories/fit-*.history", "patterns of labelled histories")
	paws      = flag.String("paws", "", "the PAWS development set, as JSON lines with stored, incoming and label")
	doubted   = flag.Int("doubted", 0, "try this many unlabelled pairs of each source and history, and print only those that the judge doubts")
	easy      = flag.Int("easy", 100, "the percentage to print of unlabelled neighbours and of pairs made from relations")
	exits     = flag.Bool("exits", false, "print the whole crowd, as train/exits.py needs it, although some of its labels are then wrong")
	epochs    = flag.Int("epochs", 3, "how often to print the data, each time with other titles and other compatible neighbours")
)

func main() {
	flag.Parse()
	if *folder == "" || *paws == "" && *doubted == 0 {
		log.Fatal("-sources and -paws are both needed")
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	set := models.Open(context.Background(), models.Config{})
	<-set.Settled()
	inSources, err := readRealPairs(set, *list, *folder)
	if err != nil {
		return err
	}
	inHistories, err := readHistoryPairs(set, strings.Fields(*histories))
	if err != nil {
		return err
	}
	all := slices.Concat(inSources, inHistories)
	if err := addLabels(all); err != nil {
		return err
	}
	p := &printer{random: rand.New(rand.NewPCG(1, 2)), out: json.NewEncoder(os.Stdout), seen: map[[2]string]bool{}, stored: map[string]claim{}}
	if *doubted > 0 {
		return errors.Join(p.doubted(set, all, *doubted), p.err)
	}
	var crowd []foundPair
	for p.epoch = range *epochs {
		clear(p.seen)
		err := errors.Join(p.groups("train/data/*.pairs"), p.sentences("train/data/*.jsonl"), p.relations("train/data/relations.txt", relationSample**easy/100), p.paws(*paws))
		if err == nil && p.epoch == 0 {
			crowd, err = crowdPairs(set, p.storedClaims(), *exits)
		}
		if err != nil {
			return err
		}
		if *exits {
			p.found([][]foundPair{crowd}, len(crowd))
		} else {
			p.found([][]foundPair{crowd}, crowdSample**easy/100)
		}
		p.found(inSources, sourceSample**easy/100)
		p.found(inHistories, historySample**easy/100)
	}
	return p.err
}
