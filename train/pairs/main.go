// Command pairs prints the judge's training pairs as JSON lines, in the words in which the gate
// would ask about them. Run it from the repository's root; train/README.md describes its inputs.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"log"
	"math/rand/v2"
	"os"

	"gyrus/gate"
	"gyrus/internal/models"
	"gyrus/schemas"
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
	// Key names a pair from a real source in train/labels.tsv.
	Key string `json:"key,omitempty"`
}

// printer writes each distinct pair once in an epoch.
type printer struct {
	epoch  int
	random *rand.Rand
	out    *json.Encoder
	seen   map[[2]string]bool
	err    error

	models  *models.Set
	vectors map[string]schemas.Vector
}

func (p *printer) print(stored, incoming claim, r row) {
	pair := gate.Pair{Stored: stored.text, StoredTitle: stored.title, Incoming: incoming.text, IncomingTitle: incoming.title}
	question := pair.Question()
	if p.seen[question] || new(gate.Comparer).Repeats(pair) {
		return
	}
	p.seen[question] = true
	r.Stored, r.Incoming, r.Epoch = question[0], question[1], p.epoch
	p.err = errors.Join(p.err, p.out.Encode(r))
}

func main() {
	folder := flag.String("sources", "", "the folder with a clone of each repository in train/sources.tsv, named OWNER+NAME")
	paws := flag.String("paws", "", "the PAWS development set, as JSON lines with stored, incoming and label")
	unlabelled := flag.Bool("unlabelled", false, "print all pairs from the real sources that train/labels.tsv lacks, to find hard ones among them")
	epochs := flag.Int("epochs", 3, "how often to print the data, each time with other titles and other compatible neighbours")
	flag.Parse()
	if *folder == "" || *paws == "" {
		log.Fatal("-sources and -paws are both needed")
	}
	p := &printer{random: rand.New(rand.NewPCG(1, 2)), out: json.NewEncoder(os.Stdout)}
	p.models, p.vectors = models.Open(context.Background(), models.Config{}), map[string]schemas.Vector{}
	<-p.models.Settled()
	pairs, err := readRealPairs(*folder)
	if err != nil {
		log.Fatal(err)
	}
	if *unlabelled {
		p.seen = map[[2]string]bool{}
		p.unlabelled(pairs)
		*epochs = 0
	}
	for p.epoch = 0; p.epoch < *epochs; p.epoch++ {
		p.seen = map[[2]string]bool{}
		p.realNotes(pairs)
		err = errors.Join(err, p.groups("train/data/*.pairs"), p.sentences("train/data/*.jsonl"), p.paws(*paws),
			p.histories("train/data/*.history"), p.histories("bench/recall/testdata/histories/fit-*.history"))
	}
	if err := errors.Join(err, p.err); err != nil {
		log.Fatal(err)
	}
}
