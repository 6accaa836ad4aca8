package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"gyrus/internal/text"
	"gyrus/schemas"
)

// corpus is one workspace's memories and the questions about them.
type corpus struct {
	name      string
	items     []item
	questions []question
	// prompts are what a user types to an agent. One without evidence needs no memory.
	prompts []question
	// notes are Facts that were drawn from the turns.
	notes []note
}

type note struct {
	item
	// turns holds the ids of the turns that it was drawn from.
	turns []string
}

type item struct {
	id                   string
	kind                 schemas.Kind
	title, body, speaker string
	// at is when a Moment occurred. Those of one time make a thread.
	at time.Time
	// memory, unless zero, is the id under which it is stored.
	memory schemas.ID
	// claims, if any, take the place of the one claim that a Fact is by default.
	claims []schemas.Claim
}

type question struct {
	text, answer string
	// evidence holds the ids of the items that answer it.
	evidence []string
	// claims holds the texts of the claims that answer it, where those are known.
	claims []string
	// misleading marks a question that names the wrong speaker on purpose.
	misleading bool
	// outdated holds the ids of the items that answered it once, and still say so.
	outdated []string
}

func moment(id, speaker, text string, at time.Time) item {
	body := speaker + ": " + text
	runes := []rune(body)
	return item{id: id, kind: schemas.Moment, title: string(runes[:min(len(runes), 60)]), body: body, speaker: speaker, at: at}
}

// readConversations reads a file in the layout of LoCoMo (Maharana et al. 2024), one memory for each turn.
func readConversations(path string) ([]corpus, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var samples []struct {
		Name         string                         `json:"sample_id"`
		Conversation map[string]json.RawMessage     `json:"conversation"`
		Observations map[string]map[string][][2]any `json:"observation"`
		QA           []struct {
			Question    string   `json:"question"`
			Answer      any      `json:"answer"`
			Adversarial string   `json:"adversarial_answer"`
			Evidence    []string `json:"evidence"`
		} `json:"qa"`
	}
	if err := json.Unmarshal(data, &samples); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	corpora := make([]corpus, len(samples))
	for i, sample := range samples {
		c := &corpora[i]
		c.name = sample.Name
		if c.items, err = readTurns(sample.Conversation); err != nil {
			return nil, fmt.Errorf("%s: %s: %w", path, sample.Name, err)
		}
		c.readNotes(sample.Observations)
		unknown := func(id string) bool { return !slices.ContainsFunc(c.items, func(it item) bool { return it.id == id }) }
		for _, qa := range sample.QA {
			if qa.Adversarial != "" {
				qa.Answer = qa.Adversarial
			}
			if len(qa.Evidence) > 0 && !slices.ContainsFunc(qa.Evidence, unknown) {
				c.questions = append(c.questions, question{text: qa.Question, answer: fmt.Sprint(qa.Answer), evidence: qa.Evidence, misleading: qa.Adversarial != ""})
			}
		}
	}
	return corpora, nil
}

func readTurns(conversation map[string]json.RawMessage) ([]item, error) {
	var items []item
	for n := 1; ; n++ {
		session := fmt.Sprintf("session_%d", n)
		if conversation[session] == nil {
			return items, nil
		}
		var turns []struct {
			ID      string `json:"dia_id"`
			Speaker string `json:"speaker"`
			Text    string `json:"text"`
			Caption string `json:"blip_caption"`
		}
		if err := json.Unmarshal(conversation[session], &turns); err != nil {
			return nil, err
		}
		at, err := time.Parse(`"3:04 pm on 2 January, 2006"`, strings.ToLower(string(conversation[session+"_date_time"])))
		if err != nil {
			return nil, err
		}
		for _, turn := range turns {
			if turn.Caption != "" {
				turn.Text += " [image: " + turn.Caption + "]"
			}
			items = append(items, moment(turn.ID, turn.Speaker, turn.Text, at))
		}
	}
}

var turnID = regexp.MustCompile(`D\d+:\d+`)

// readNotes reads the observations, which are listed by session and speaker, each with its turns.
func (c *corpus) readNotes(observations map[string]map[string][][2]any) {
	for _, bySpeaker := range observations {
		for _, observation := range slices.Concat(slices.Collect(maps.Values(bySpeaker))...) {
			said, turns := fmt.Sprint(observation[0]), turnID.FindAllString(fmt.Sprint(observation[1]), -1)
			if at := slices.IndexFunc(c.items, func(turn item) bool { return slices.Contains(turns, turn.id) }); at >= 0 {
				c.notes = append(c.notes, note{item{id: said, kind: schemas.Fact, title: text.Shorten(said, 60), body: said, at: c.items[at].at}, turns})
			}
		}
	}
	slices.SortFunc(c.notes, func(a, b note) int { return strings.Compare(a.id, b.id) })
}

// withFacts stores the notes in place of the turns for every nth session, and drops the questions that lose their evidence.
func (c corpus) withFacts(nth int) corpus {
	mixed, noted := corpus{name: c.name}, map[time.Time]bool{}
	holders := map[string][]string{}
	for _, turn := range c.items {
		if _, seen := noted[turn.at]; !seen {
			noted[turn.at] = len(noted)%nth == 0
		}
		if !noted[turn.at] {
			mixed.items, holders[turn.id] = append(mixed.items, turn), []string{turn.id}
		}
	}
	for _, n := range c.notes {
		if noted[n.at] {
			mixed.items = append(mixed.items, n.item)
			for _, turn := range n.turns {
				holders[turn] = append(holders[turn], n.id)
			}
		}
	}
	for _, q := range c.questions {
		turns := q.evidence
		q.evidence = nil
		for _, turn := range turns {
			q.evidence = append(q.evidence, holders[turn]...)
		}
		if len(q.evidence) > 0 && !q.misleading {
			mixed.questions = append(mixed.questions, q)
		}
	}
	return mixed
}

var sentence = regexp.MustCompile(`\[image: [^\]]*\]|[^.!?\[]+[.!?]*`)

// inShortMessages sends each sentence as a message of its own, as people do in
// real chats. A turn's evidence passes to the sentences with the most of the
// answer's words, or to all if none has any. Misleading questions are left out.
func (c corpus) inShortMessages() corpus {
	short := corpus{name: c.name + "-short"}
	pieces := map[string][]item{}
	for _, turn := range c.items {
		for i, text := range sentence.FindAllString(strings.TrimPrefix(turn.body, turn.speaker+": "), -1) {
			if text = strings.TrimSpace(text); text != "" {
				pieces[turn.id] = append(pieces[turn.id], moment(fmt.Sprintf("%s.%d", turn.id, i), turn.speaker, text, turn.at))
			}
		}
		short.items = append(short.items, pieces[turn.id]...)
	}
	var analyzer text.Analyzer
	for _, q := range c.questions {
		answer, turns := analyzer.Terms(q.answer), q.evidence
		q.evidence = nil
		for _, turn := range turns {
			var best []string
			most := 0
			for _, piece := range pieces[turn] {
				shared := len(slices.DeleteFunc(analyzer.Terms(piece.body), func(term string) bool { return !slices.Contains(answer, term) }))
				if shared > most {
					best, most = nil, shared
				}
				if shared == most {
					best = append(best, piece.id)
				}
			}
			q.evidence = append(q.evidence, best...)
		}
		if !q.misleading {
			short.questions = append(short.questions, q)
		}
	}
	return short
}

// readAbstracts reads SciFact (Wadden et al. 2020) in the BEIR layout, with the queries of a split.
// An abstract has the same passages as a File and as a Fact, and a File has no claims to embed.
func readAbstracts(dir, split string) (corpus, error) {
	type record struct {
		ID    string `json:"_id"`
		Title string `json:"title"`
		Text  string `json:"text"`
	}
	c := corpus{name: "SciFact"}
	judgments, err := os.ReadFile(filepath.Join(dir, "qrels", split+".tsv"))
	if err != nil {
		return c, err
	}
	evidence := map[string][]string{}
	for line := range strings.Lines(string(judgments)) {
		if fields := strings.Fields(line); len(fields) == 3 {
			evidence[fields[0]] = append(evidence[fields[0]], fields[1])
		}
	}
	err = readLines(filepath.Join(dir, "corpus.jsonl"), func(r record) {
		c.items = append(c.items, item{id: r.ID, kind: schemas.File, title: text.Shorten(r.Title, 300), body: r.Text})
	})
	if err != nil {
		return c, err
	}
	err = readLines(filepath.Join(dir, "queries.jsonl"), func(r record) {
		if evidence[r.ID] != nil {
			c.questions = append(c.questions, question{text: r.Text, evidence: evidence[r.ID]})
		}
	})
	return c, err
}

func readLines[T any](path string, each func(T)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for decoder := json.NewDecoder(bufio.NewReader(file)); decoder.More(); {
		var value T
		if err := decoder.Decode(&value); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		each(value)
	}
	return nil
}
