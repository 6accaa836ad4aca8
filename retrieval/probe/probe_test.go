package probe

import (
	"math"
	"testing"

	"gyrus/internal/models/modelstest"
	"gyrus/internal/vec"
	"gyrus/schemas"
)

func TestProbesTellUnseenExamplesApartAndTheShippedOnesAreUpToDate(t *testing.T) {
	models := modelstest.Open(t)
	shipped, err := fitted()
	if err != nil || shipped.Embedder != models.EmbedderName() {
		t.Fatalf("fitted.json is not for %s: %v", models.EmbedderName(), err)
	}
	for name, c := range map[string]struct {
		prefix, lines string
		shipped       Probe
		from          float32
	}{
		"stated":   {schemas.PersonPrefix, statedExamples, shipped.Stated, 0.55},
		"lasting":  {"", lastingExamples, shipped.Lasting, 0.6},
		"personal": {"", personalExamples, shipped.Personal, 0.5},
	} {
		examples, err := embedExamples(t.Context(), models, c.prefix, c.lines)
		if err != nil {
			t.Fatal(err)
		}
		fresh := regress(examples).Weights
		if cosine := float64(dot(fresh, c.shipped.Weights)) / math.Sqrt(float64(dot(fresh, fresh)*dot(c.shipped.Weights, c.shipped.Weights))); cosine < 0.97 {
			t.Errorf("%s: fitted.json has a cosine of %.3f with a new fit; run make fit-recall", name, cosine)
		}
		const folds = 5
		count, found := map[float32]float64{}, map[float32]float64{}
		for fold := range folds {
			inFold := func(examples []example) (seen []example) {
				for i, e := range examples {
					if i%folds != fold {
						seen = append(seen, e)
					}
				}
				return seen
			}
			byWords, byMeaning := regress(inFold(readExamples(c.prefix, c.lines))), regress(inFold(examples))
			for i := fold; i < len(examples); i += folds {
				e := examples[i]
				if count[e.label]++; rate(byWords, byMeaning, e.text, vec.Quantize(e.vector)) > c.from {
					found[e.label]++
				}
			}
		}
		right, wrong := found[1]/count[1], found[0]/count[0]
		t.Logf("%s: finds %.0f%% of its kind, and %.0f%% of the others", name, 100*right, 100*wrong)
		if right < 0.8 || wrong > 0.15 {
			t.Errorf("%s tells too few apart", name)
		}
	}
}
