package models

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The files of a Hugging Face model that Gyrus reads.
const (
	fileConfig    = "config.json"
	fileTokenizer = "tokenizer.json"
	fileWeights   = "model.safetensors"
	fileWindow    = "sentence_bert_config.json"
	fileLimits    = "tokenizer_config.json"
	filePooling   = "1_Pooling/config.json"
	filePrompts   = "config_sentence_transformers.json"
)

var (
	requiredFiles = []string{fileConfig, fileTokenizer, fileWeights}
	optionalFiles = []string{fileWindow, fileLimits, filePooling, filePrompts}
)

// windowMax is in tokens. Scratch memory grows with it, and attention with its square.
const windowMax = 512

// spec describes a model. The tagged fields come from its config.json.
type spec struct {
	Type         string  `json:"model_type"`
	Activation   string  `json:"hidden_act"`
	PositionType string  `json:"position_embedding_type"`
	Hidden       int     `json:"hidden_size"`
	Intermediate int     `json:"intermediate_size"`
	Layers       int     `json:"num_hidden_layers"`
	Heads        int     `json:"num_attention_heads"`
	Positions    int     `json:"max_position_embeddings"`
	Buckets      int     `json:"position_buckets"`
	Epsilon      float32 `json:"layer_norm_eps"`

	Window                     int     `json:"-"`
	QueryPrefix, PassagePrefix string  `json:"-"`
	Pooling                    pooling `json:"-"`
	// MisreadBefore says that the vectors which Gyrus 0.1.0 made with this model are wrong.
	MisreadBefore bool `json:"-"`
	// Digest is the contentDigest of the model's files.
	Digest string `json:"-"`
}

// readJSON decodes a file of the model in dir. An optional one may be absent.
func readJSON(dir, file string, into any) error {
	data, err := os.ReadFile(filepath.Join(dir, file))
	if errors.Is(err, fs.ErrNotExist) && slices.Contains(optionalFiles, file) {
		return nil
	}
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return fmt.Errorf("reading %s: %w", file, err)
	}
	return nil
}

// readSpec reads the configuration in dir. The model's name tells its family.
func readSpec(dir, name string, isJudge bool) (s spec, err error) {
	s = spec{PositionType: "absolute", Epsilon: 1e-12, Digest: contentDigest(dir, name), MisreadBefore: misreadBefore(dir)}
	var use struct {
		Window int `json:"max_seq_length"`
		// Sentence Transformers 6 keeps the window here. It is 1e30 for a model that states none.
		TokenizerWindow float64 `json:"model_max_length"`
		Prompts         map[string]string
	}
	s.Pooling, _, err = readPooling(dir)
	if err := cmp.Or(readJSON(dir, fileConfig, &s), readJSON(dir, fileWindow, &use), readJSON(dir, fileLimits, &use), readJSON(dir, filePrompts, &use), err); err != nil {
		return s, err
	}
	isKnown := s.Type == "bert" || s.isRoberta() || (s.isDeberta() && isJudge)
	if !isKnown || s.Activation != "gelu" || s.PositionType != "absolute" {
		return s, fmt.Errorf("it is a %q model with %q activation and %q positions, and Gyrus runs bert, roberta and xlm-roberta with gelu and absolute positions",
			s.Type, s.Activation, s.PositionType)
	}
	s.Window = min(cmp.Or(use.Window, int(min(use.TokenizerWindow, float64(s.Positions))), s.Positions), s.Positions-s.firstPosition(), windowMax)
	if min(s.Hidden, s.Intermediate, s.Layers, s.Heads) < 1 || s.Hidden%s.Heads != 0 || s.Window < 64 {
		return s, fmt.Errorf("%s gives sizes that Gyrus cannot run", fileConfig)
	}
	query, passage := familyPrefixes(name)
	s.QueryPrefix = cmp.Or(use.Prompts["query"], query)
	s.PassagePrefix = cmp.Or(use.Prompts["passage"], use.Prompts["document"], passage)
	return s, nil
}

// familyPrefixes returns the prefixes of the families that were trained with
// them but do not say so in their files.
func familyPrefixes(name string) (query, passage string) {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("/-_:. ", r) })
	if slices.Contains(words, "e5") {
		return "query: ", "passage: "
	}
	return "", ""
}

func (s spec) isRoberta() bool { return s.Type == "roberta" || s.Type == "xlm-roberta" }

// isDeberta is true of the judge, and of no embedder.
func (s spec) isDeberta() bool { return s.Type == "deberta-v2" }

// firstPosition is the row of the position table for a sequence's first token.
func (s spec) firstPosition() int {
	if s.isRoberta() {
		return 2
	}
	return 0
}
