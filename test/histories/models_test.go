package histories_test

import (
	"context"
	"sync"
	"testing"

	"gyrus/internal/models"
	"gyrus/internal/models/modelstest"
)

// rememberedModels are the real models, each of whose answers is worked out once.
type rememberedModels struct {
	*models.Set
	vectors, judgments sync.Map
}

func remember(tb testing.TB) *rememberedModels { return &rememberedModels{Set: modelstest.Open(tb)} }

func (m *rememberedModels) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	return answers(ctx, &m.vectors, texts, m.Set.Embed)
}

func (m *rememberedModels) Judge(ctx context.Context, pairs [][2]string) ([][3]float32, error) {
	return answers(ctx, &m.judgments, pairs, m.Set.Judge)
}

func answers[Question comparable, Answer any](
	ctx context.Context, known *sync.Map, questions []Question, ask func(context.Context, []Question) ([]Answer, error),
) ([]Answer, error) {
	all := make([]Answer, len(questions))
	for i, question := range questions {
		answer, ok := known.Load(question)
		if !ok {
			fresh, err := ask(ctx, []Question{question})
			if err != nil {
				return nil, err
			}
			answer = fresh[0]
			known.Store(question, answer)
		}
		all[i] = answer.(Answer)
	}
	return all, nil
}
