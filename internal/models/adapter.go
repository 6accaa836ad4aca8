package models

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"gyrus/internal/models/kernel"
)

// judgeAdapter is the safetensors file that turns the public entailment model
// into the gate's judge. A linear layer's lora_B times its lora_A is added to
// its weights, and the exits are new layers. Any other tensor replaces the one of its name.
//
//go:embed judge.safetensors
var judgeAdapter string

// secondJudgeAdapter is the same for the second judge.
//
//go:embed second_judge.safetensors
var secondJudgeAdapter string

// addAdapter puts the adapter's tensors among the model's.
func addAdapter(tensors map[string]*tensor, adapter string) error {
	added, err := readTensors(strings.NewReader(adapter), int64(len(adapter)))
	if err != nil {
		return err
	}
	for name, t := range added {
		layer, _, isLoRA := strings.Cut(name, ".lora_")
		if isLoRA {
			weights, a, b := tensors[layer+".weight"], added[layer+".lora_A"], added[layer+".lora_B"]
			if weights == nil || a == nil || b == nil || a.rows() != b.columns() || !slices.Equal(weights.Shape, []int{b.rows(), a.columns()}) {
				return fmt.Errorf("%s fits no linear layer of the model", name)
			}
		} else if old := tensors[name]; !strings.Contains(name, ".exit.") && (old == nil || !slices.Equal(old.Shape, t.Shape)) {
			return fmt.Errorf("%s fits no tensor of the model", name)
		}
		tensors[name] = t
	}
	return nil
}

// mergeLoRA adds to a layer's weights what the adapter has for it, if anything.
func mergeLoRA(tensors map[string]*tensor, layer string, weights []float32) error {
	a, b := tensors[layer+".lora_A"], tensors[layer+".lora_B"]
	if a == nil {
		return nil
	}
	down, downErr := a.readAll()
	up, upErr := b.readAll()
	rank, inputs := a.rows(), a.columns()
	change := kernel.Matrix{Values: make([]float32, len(weights)), Stride: inputs}
	kernel.Multiply(change, kernel.Matrix{Values: up, Stride: rank}, kernel.Matrix{Values: down, Stride: inputs}, b.rows(), rank, inputs)
	kernel.Add(weights, change.Values)
	return cmp.Or(downErr, upErr)
}
