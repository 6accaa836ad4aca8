package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"gyrus/internal/text"
	"gyrus/schemas"
)

// hopSources are the questions that need several memories each.
type hopSources struct {
	sources
	Multihop string `required:"" type:"existingdir" help:"A folder with hotpotqa.json and musique.json, and any further chains."`
	Chains   string `type:"existingdir" default:"bench/recall/testdata" help:"The folder with chains-fit*.json and chains-report*.json."`
}

// hopSet is some questions, and the number of hits in which all their evidence is to be.
type hopSet struct {
	name   string
	hits   int
	trials []trial
}

// readHops reads passages, and questions whose evidence gives their places.
func readHops(path string, kind schemas.Kind) (c corpus, err error) {
	var file struct {
		Passages []struct {
			Title, Text string
			Replaces    []int
		}
		Questions []struct {
			Question string
			Evidence []int
		}
	}
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &file)
	}
	for i, p := range file.Passages {
		c.items = append(c.items, item{id: strconv.Itoa(i), kind: kind, title: p.Title, body: p.Text})
		for _, old := range p.Replaces {
			// The gate does not notice every correction, so one outdated fact in three stays current.
			if old%3 == 0 {
				continue
			}
			c.items[old].claims = []schemas.Claim{{ID: 1, Text: c.items[old].body, End: len(c.items[old].body), Until: time.Unix(1, 0)}}
		}
	}
	for _, q := range file.Questions {
		asked := question{text: q.Question}
		for _, place := range q.Evidence {
			asked.evidence = append(asked.evidence, strconv.Itoa(place))
		}
		c.questions = append(c.questions, asked)
	}
	return c, err
}

// load returns one half of the questions. Those of the public sets take turns.
func (s hopSources) load(ctx context.Context, l *lab, h half) (sets []hopSet, err error) {
	for _, name := range []string{"hotpotqa", "musique"} {
		// A File has the same passage as a Fact, and no claims to embed.
		c, err := readHops(filepath.Join(s.Multihop, name+".json"), schemas.File)
		if err != nil {
			return nil, err
		}
		all, err := l.load(ctx, []corpus{c})
		if err != nil {
			return nil, err
		}
		set := hopSet{name: name, hits: 8}
		for i, t := range all {
			if (i%2 == 0) == (h == fitted) {
				set.trials = append(set.trials, t)
			}
		}
		sets = append(sets, set)
	}
	pattern := "chains-" + h.choose("fit", "report") + "*.json"
	paths, _ := filepath.Glob(filepath.Join(s.Chains, pattern))
	more, _ := filepath.Glob(filepath.Join(s.Multihop, pattern))
	paths = append(paths, more...)
	chains := make([]corpus, len(paths))
	for i, path := range paths {
		if chains[i], err = readHops(path, schemas.Fact); err != nil {
			return nil, err
		}
	}
	all, err := l.load(ctx, chains)
	if err != nil || len(all) == 0 {
		return sets, err
	}
	c := chains[0]
	for hops := 2; hops <= 4; hops++ {
		trials := slices.DeleteFunc(slices.Clone(all), func(t trial) bool { return len(t.evidence) != hops })
		sets = append(sets, hopSet{fmt.Sprintf("chains of %d", hops), 10, trials})
	}
	// Agents also ask in keywords, which do not show the hops.
	c.questions = slices.DeleteFunc(c.questions, func(q question) bool { return len(q.evidence) > 2 })
	for i, q := range c.questions {
		c.questions[i].text = strings.Join(slices.DeleteFunc(strings.Fields(q.text), func(word string) bool { return text.IsStopWord(strings.ToLower(word)) }), " ")
	}
	all, err = l.ask(ctx, all[0].Scope, c.questions)
	return append(sets, hopSet{"2 as keywords", 10, all}), err
}

// places returns the place of each of a question's evidence among the hits, from 1, and one past the limit for what is not there.
func (l *lab) places(ctx context.Context, t trial) ([]int, error) {
	ids, err := l.search(ctx, t.Request)
	places := make([]int, len(t.evidence))
	for i, id := range t.evidence {
		if places[i] = 1 + slices.IndexFunc(ids, func(hit schemas.ID) bool { return l.itemIDs[hit] == id }); places[i] == 0 {
			places[i] = t.Limit + 1
		}
	}
	return places, err
}

type hopsCommand struct {
	hopSources
	Fitted bool `help:"Measure on the half that the weights were fitted on."`
}

// Run prints how often all the evidence is found with and without the walk, and what the walk does to the other sets.
func (c *hopsCommand) Run(ctx context.Context) error {
	l, err := openLab(ctx, c.sources)
	if err != nil {
		return err
	}
	sets, err := c.load(ctx, l, half(c.Fitted))
	if err != nil {
		return err
	}
	both := []bool{false, true}
	for _, set := range sets {
		var whole [2]float64
		for _, t := range set.trials {
			for i := range both {
				t.Follow, t.Limit = both[i], set.hits
				places, err := l.places(ctx, t)
				if err != nil {
					return err
				}
				whole[i] += 100 * share(slices.Max(places) <= set.hits) / float64(len(set.trials))
			}
		}
		fmt.Printf("%-12s %3d questions  all in %2d hits: %3.0f without the walk, %3.0f with\n", set.name, len(set.trials), set.hits, whole[0], whole[1])
	}
	others, err := c.sets(half(c.Fitted))
	if err != nil {
		return err
	}
	for _, set := range others {
		trials, err := l.load(ctx, set.corpora)
		var tallies [2]tally
		for i := range both {
			for at := 0; err == nil && at < len(trials); at++ {
				trials[at].Follow = both[i]
				err = l.count(ctx, &tallies[i], trials[at], l.search)
			}
		}
		if err != nil {
			return err
		}
		fmt.Printf("%-24s %v\n  %-22s %v\n", set.name, tallies[0], "with the walk", tallies[1])
	}
	return nil
}
