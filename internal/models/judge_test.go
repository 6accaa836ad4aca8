package models

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"
)

// judgeReference is the output of testdata/judge.py.
type judgeReference struct {
	Adapter string
	Texts   []struct {
		Text string
		IDs  []int
	}
	Pairs []struct {
		Texts  [2]string
		Logits [3]float32
	}
}

func readJudgeReference(t *testing.T) judgeReference {
	t.Helper()
	var ref judgeReference
	if err := json.Unmarshal(must(os.ReadFile("testdata/judge.json")), &ref); err != nil {
		t.Fatal(err)
	}
	return ref
}

func TestParityOfJudgeTokens(t *testing.T) {
	tokenizer := must(defaults().judge.get()).tokenizer
	for _, want := range readJudgeReference(t).Texts {
		if got := tokenizer.encode(want.Text); !slices.Equal(got, want.IDs) {
			t.Errorf("ids of %q:\n got %v\nwant %v", want.Text, got, want.IDs)
		}
	}
}

func TestParityOfJudge(t *testing.T) {
	ref := readJudgeReference(t)
	if ref.Adapter != must(fileDigest("judge.safetensors")) {
		t.Fatal("testdata/judge.json is for another adapter: run testdata/judge.py")
	}
	total := 0.0
	for _, want := range ref.Pairs {
		got := must(defaults().Judge(t.Context(), [][2]string{want.Texts}))[0]
		checkLogits(t, got[:], want.Logits[:])
		for i := range got {
			total += math.Abs(float64(got[i] - want.Logits[i]))
		}
	}
	if mean := total / float64(3*len(ref.Pairs)); !(mean <= 0.08) {
		t.Errorf("the logits are off by %.3f on average", mean)
	}
}

func TestEachAdapterHasItsOwnPack(t *testing.T) {
	current, next := judgeSource(JudgeBase), judgeSource(JudgeBase)
	next.adapter += " "
	if current.packName() == next.packName() {
		t.Errorf("both are cached as %s", current.packName())
	}
}

func TestAdapterThatDoesNotFitIsRefused(t *testing.T) {
	if err := addAdapter(map[string]*tensor{}, judgeAdapter); err == nil {
		t.Error("the adapter was added to a model that has none of its layers")
	}
}

func checkLogits(t *testing.T, got, want []float32) {
	t.Helper()
	t.Logf("logits %v, reference %v", got, want)
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= 0.3) {
			t.Errorf("logit %d is %v, want %v", i, got[i], want[i])
		}
	}
}
