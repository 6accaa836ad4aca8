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
	filePooling   = "1_Pooling/config.json"
	filePrompts   = "config_sentence_transformers.json"
)

var (
	requiredFiles = []string{fileConfig, fileTokenizer, fileWeights}
	optionalFiles = []string{fileWindow, filePooling, filePrompts}
)

// spec describes a model. The tagged fields come from its configuration files.
type spec struct {
	Type         string            `json:"model_type"`
	Activation   string            `json:"hidden_act"`
	PositionType string            `json:"position_embedding_type"`
	Hidden       int               `json:"hidden_size"`
	Intermediate int               `json:"intermediate_size"`
	Layers       int               `json:"num_hidden_layers"`
	Heads        int               `json:"num_attention_heads"`
	Positions    int               `json:"max_position_embeddings"`
	Buckets      int               `json:"position_buckets"`
	Epsilon      float32           `json:"layer_norm_eps"`
	Window       int               `json:"max_seq_length"`
	PoolFirst    bool              `json:"pooling_mode_cls_token"`
	Prompts      map[string]string `json:"prompts"`

	QueryPrefix, PassagePrefix string
}

// readSpec reads the configuration in dir. The model's name tells its family.
func readSpec(dir, name string, isJudge bool) (spec, error) {
	s := spec{PositionType: "absolute", Epsilon: 1e-12}
	for _, file := range append([]string{fileConfig}, optionalFiles...) {
		data, err := os.ReadFile(filepath.Join(dir, file))
		if errors.Is(err, fs.ErrNotExist) && file != fileConfig {
			continue
		}
		if err == nil {
			err = json.Unmarshal(data, &s)
		}
		if err != nil {
			return s, fmt.Errorf("reading %s: %w", file, err)
		}
	}
	isKnown := s.Type == "bert" || s.isRoberta() || (s.isDeberta() && isJudge)
	if !isKnown || s.Activation != "gelu" || s.PositionType != "absolute" {
		return s, fmt.Errorf("it is a %q model with %q activation and %q positions, and Gyrus runs bert, roberta and xlm-roberta with gelu and absolute positions",
			s.Type, s.Activation, s.PositionType)
	}
	s.Window = min(cmp.Or(s.Window, s.Positions), s.Positions-s.firstPosition())
	if min(s.Hidden, s.Intermediate, s.Layers, s.Heads) < 1 || s.Hidden%s.Heads != 0 || s.Window < 64 {
		return s, fmt.Errorf("%s gives sizes that Gyrus cannot run", fileConfig)
	}
	query, passage := familyPrefixes(name)
	s.QueryPrefix = cmp.Or(s.Prompts["query"], query)
	s.PassagePrefix = cmp.Or(s.Prompts["passage"], s.Prompts["document"], passage)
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

func (s spec) isDeberta() bool { return s.Type == "deberta-v2" }

// firstPosition is the row of the position table for a sequence's first token.
func (s spec) firstPosition() int {
	if s.isRoberta() {
		return 2
	}
	return 0
}
