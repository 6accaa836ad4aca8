package models

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
)

// judgeReference is the output of testdata/judge.py.
type judgeReference struct {
	Texts []struct {
		Text string
		IDs  []int
	}
	Pairs  [][2]string
	Judges [2]struct {
		File, Digest string
		Logits       [][3]float32
		Exits        [][]float32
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

func TestParityOfJudges(t *testing.T) {
	ref, set := readJudgeReference(t), defaults()
	for n, slot := range []*slot{&set.judge, &set.secondJudge} {
		// The larger model loses more to int8.
		want, errorMax, meanErrorMax := ref.Judges[n], []float64{0.35, 1}[n], []float64{0.08, 0.25}[n]
		if want.Digest != must(fileDigest(want.File)) {
			t.Fatalf("testdata/judge.json is for another %s: run testdata/judge.py", want.File)
		}
		var sequences []sequence
		for _, pair := range ref.Pairs {
			seq := encodePair(must(set.judge.get()).tokenizer, pair)
			seq.shared = 1 // No exit stops it.
			sequences = append(sequences, seq)
		}
		total := 0.0
		for i, got := range must(set.read(t.Context(), must(slot.get()), sequences)) {
			// Rounding moves a pair most where the model wavers between two labels.
			if sorted := slices.Sorted(slices.Values(want.Logits[i][:])); sorted[2]-sorted[1] < 2 {
				checkLogits(t, got[:], want.Logits[i][:], 2*errorMax)
			} else {
				checkLogits(t, got[:], want.Logits[i][:], errorMax)
			}
			for label := range got {
				total += math.Abs(float64(got[label] - want.Logits[i][label]))
			}
		}
		if mean := total / float64(3*len(ref.Pairs)); !(mean <= meanErrorMax) {
			t.Errorf("the logits of the %s are off by %.3f on average", slot.role.name, mean)
		}
	}
}

var changedPort, unrelatedPair = [2]string{"The API port is 8080.", "The API port is 9090."}, [2]string{"The API port is 8080.", "Ana keeps bees."}

func TestOnlyDoubtfulPairsCostASecondReading(t *testing.T) {
	for pair, want := range map[[2]string]error{changedPort: ErrOverLimit, unrelatedPair: nil} {
		left := 2 * len(encodePair(must(defaults().judge.get()).tokenizer, pair).ids)
		enoughForTheFirst := WithLimit(t.Context(), func(tokens int) bool { left -= tokens; return left >= 0 })
		if _, err := defaults().Judge(enoughForTheFirst, [][2]string{pair}); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", pair, err, want)
		}
	}
}

func TestFirstJudgeDecidesAloneIfTheSecondCannotLoad(t *testing.T) {
	defaults()
	set := openSet(t, Config{SecondNLI: t.TempDir()})
	if logits := must(set.Judge(t.Context(), [][2]string{changedPort}))[0]; logits[0] < logits[2] {
		t.Errorf("the change was missed: %v", logits)
	}
	if problems := strings.Join(set.Degraded(), " "); !strings.Contains(problems, "second judge") {
		t.Errorf("the problems do not name the second judge: %q", problems)
	}
}

func TestEachAdapterHasItsOwnPack(t *testing.T) {
	current, next := judgeSource("", JudgeBase, judgeAdapter), judgeSource("", JudgeBase, judgeAdapter)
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

func checkLogits(t *testing.T, got, want []float32, errorMax float64) {
	t.Helper()
	t.Logf("logits %v, reference %v", got, want)
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= errorMax) {
			t.Errorf("logit %d is %v, want %v", i, got[i], want[i])
		}
	}
}
