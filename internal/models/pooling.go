package models

import (
	"fmt"
	"math"
	"slices"

	"gyrus/internal/models/kernel"
)

// pooling is how an embedder makes one vector of its tokens' states.
type pooling struct {
	// Modes has Sentence Transformers' names. Their vectors are put end to end.
	Modes []string
	// SkipPrefix leaves out the tokens before the text.
	SkipPrefix bool
}

// poolingFlags has each mode with the flag that chose it before Sentence
// Transformers had pooling_mode.
var poolingFlags = []struct{ mode, flag string }{
	{"cls", "pooling_mode_cls_token"},
	{"max", "pooling_mode_max_tokens"},
	{"mean", "pooling_mode_mean_tokens"},
	{"mean_sqrt_len_tokens", "pooling_mode_mean_sqrt_len_tokens"},
	{"weightedmean", "pooling_mode_weightedmean_tokens"},
	{"lasttoken", "pooling_mode_lasttoken"},
}

// readPooling reads the pooling of the model in dir. changed reports that
// Gyrus 0.1.0, which read only the flag for "cls", pooled it in another way.
func readPooling(dir string) (p pooling, changed bool, err error) {
	var file map[string]any
	if err := readJSON(dir, filePooling, &file); err != nil {
		return p, false, err
	}
	var known []string
	for _, option := range poolingFlags {
		known = append(known, option.mode)
		if file[option.flag] == true {
			p.Modes = append(p.Modes, option.mode)
		}
	}
	former := "mean"
	if slices.Contains(p.Modes, "cls") {
		former = "cls"
	}
	switch mode := file["pooling_mode"].(type) {
	case nil:
	case []any:
		p.Modes = nil
		for _, one := range mode {
			p.Modes = append(p.Modes, fmt.Sprint(one))
		}
	default:
		p.Modes = []string{fmt.Sprint(mode)}
	}
	if len(p.Modes) == 0 {
		p.Modes = []string{"mean"}
	}
	for _, mode := range p.Modes {
		if !slices.Contains(known, mode) {
			return p, false, fmt.Errorf("%s asks for the pooling %q, and Gyrus knows %q", filePooling, mode, known)
		}
	}
	p.SkipPrefix = file["include_prompt"] == false
	return p, p.SkipPrefix || !slices.Equal(p.Modes, []string{former}), nil
}

// firstOnly reports whether only the state of a sequence's first token counts.
func (p pooling) firstOnly() bool { return !p.SkipPrefix && slices.Equal(p.Modes, []string{"cls"}) }

// pool returns the vector of the tokens from first up to end.
func (p pooling) pool(states kernel.Matrix, first, end, hidden int) []float32 {
	vector, count := make([]float32, len(p.Modes)*hidden), float32(end-first)
	for i, mode := range p.Modes {
		part := vector[i*hidden:][:hidden]
		for token := first; token < end; token++ {
			state := states.Row(token, hidden)
			switch {
			case mode == "mean":
				addScaled(part, state, 1/count)
			case mode == "mean_sqrt_len_tokens":
				addScaled(part, state, 1/float32(math.Sqrt(float64(count))))
			case mode == "weightedmean":
				addScaled(part, state, float32(2*(token+1))/(count*float32(first+1+end)))
			case token == first || mode == "lasttoken":
				copy(part, state)
			case mode == "max":
				for j, value := range state {
					part[j] = max(part[j], value)
				}
			}
		}
	}
	return vector
}
