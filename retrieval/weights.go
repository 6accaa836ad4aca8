package retrieval

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
)

// Signal is one measure of how well an entry answers a query. docs/retrieval.md describes them.
type Signal int

// The signals of an entry.
const (
	sigWords           Signal = iota // BM25. It grows with how much the query says: sharing most of a long query is no accident.
	sigCoverage                      // The share of the query's terms that it has.
	sigPhrase                        // The terms that follow one another as in the query.
	sigOpening                       // The terms at the start of a note or document, which is mostly its title.
	sigMeaning                       // How much closer its vector is than is typical of the closest.
	sigWordsBefore                   // The query's terms that only the entries just before it have.
	sigMeaningBefore                 // The closeness of the messages just before it, such as the question that it answers.
	sigMeaningAfter                  // The closeness of the entries just after it, such as a reply.
	sigOwnWords                      // The query's terms that only the same speaker's entries nearby have.
	sigMeaningInThread               // The closeness of the best entry of its session or document.
	sigOtherSpeaker                  // The query names a speaker, and someone else said this.
	sigAssistant                     // An assistant said this, and the query is about the user.
	sigAcknowledges                  // A user acknowledges an assistant's answer, which mostly repeats it.
	sigVague                         // A message has no name or number.
	sigNearDate                      // It occurred at or soon after a time that the query names.
	sigNamesDate                     // It mentions a time that the query names.
	sigTellsWhen                     // The query asks when, and it mentions a time.

	signalCount
)

// signalNames has each signal's name in weights.json, and the reason under which explain counts it.
var signalNames = [signalCount]signalName{
	sigWords:           {"words", "words"},
	sigCoverage:        {"coverage", "words"},
	sigPhrase:          {"phrase", "words"},
	sigOpening:         {"opening", "words"},
	sigMeaning:         {"meaning", "meaning"},
	sigWordsBefore:     {"words_before", "neighbours"},
	sigMeaningBefore:   {"meaning_before", "neighbours"},
	sigMeaningAfter:    {"meaning_after", "neighbours"},
	sigOwnWords:        {"own_words", "neighbours"},
	sigMeaningInThread: {"meaning_in_thread", "session"},
	sigOtherSpeaker:    {"other_speaker", "speaker"},
	sigAssistant:       {"assistant", "speaker"},
	sigAcknowledges:    {"acknowledges", "manner"},
	sigVague:           {"vague", "manner"},
	sigNearDate:        {"near_date", "date"},
	sigNamesDate:       {"names_date", "date"},
	sigTellsWhen:       {"tells_when", "date"},
}

type signalName struct{ name, reason string }

// String returns the signal's name.
func (s Signal) String() string { return signalNames[s].name }

// Signals holds a value or a weight for each Signal. In JSON it is an object by name.
type Signals [signalCount]float32

// Dot returns the weighted sum.
func (s *Signals) Dot(weights *Signals) (sum float32) {
	for i, x := range s {
		// The conversion forbids a fused multiply-add, which would round differently on arm64.
		sum += float32(x * weights[i])
	}
	return sum
}

// MarshalJSON implements json.Marshaler.
func (s Signals) MarshalJSON() ([]byte, error) {
	byName := map[string]float32{}
	for i, x := range s {
		byName[signalNames[i].name] = x
	}
	return json.Marshal(byName)
}

// UnmarshalJSON implements json.Unmarshaler.
func (s *Signals) UnmarshalJSON(data []byte) error {
	var byName map[string]float32
	if err := json.Unmarshal(data, &byName); err != nil {
		return err
	}
	for name, x := range byName {
		i := slices.IndexFunc(signalNames[:], func(n signalName) bool { return n.name == name })
		if i < 0 {
			return fmt.Errorf("no signal is named %q", name)
		}
		s[i] = x
	}
	return nil
}

// Weights turn signals into points on the scale of log odds.
type Weights struct {
	Usual Signals `json:"usual"`
	// WordsOnly is for a query without a vector, where the signals of meaning are guessed from its words.
	WordsOnly Signals `json:"words_only"`
}

func (w *Weights) of(req *Request) *Signals {
	if len(req.Vector.Values) == 0 {
		return &w.WordsOnly
	}
	return &w.Usual
}

// weightsJSON is written by `make fit-recall`.
//
//go:embed weights.json
var weightsJSON []byte

// DefaultWeights returns the fitted weights. Do not change them.
var DefaultWeights = sync.OnceValue(func() *Weights { return mustDecode[Weights]("weights.json", weightsJSON) })
