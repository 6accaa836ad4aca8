package models

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
)

// filler is longer than any window.
var filler = strings.Repeat("The weather was mild and the meeting ended early. ", 60)

func TestTextPastTheWindowCounts(t *testing.T) {
	set, ctx := defaults(), t.Context()
	const question, answer = "Which port does the staging database use?", "The staging database uses port 6432."

	query, vectors := must(set.EmbedQuery(ctx, question)), must(set.Embed(ctx, []string{filler, filler + answer}))
	checkUnit(t, vectors[1])
	if without, with := dot(query, vectors[0]), dot(query, vectors[1]); with < without+0.005 {
		t.Errorf("similarity is %v with the answer at the end, and %v without", with, without)
	}
}

func TestResultsDoNotDependOnBatchOrOtherCallers(t *testing.T) {
	set, ctx := defaults(), t.Context()
	texts := append(benchTexts(12), "", "a", "b c", "\xff\x00", "one two three four", filler)
	pairs := make([][2]string, len(texts))
	for i, text := range texts {
		pairs[i] = [2]string{text, texts[min(i+1, len(texts)-1)]}
	}
	vectors, logits := must(set.Embed(ctx, texts)), must(set.Judge(ctx, pairs))
	var callers sync.WaitGroup
	for i, text := range texts {
		callers.Go(func() {
			if !slices.Equal(must(set.Embed(ctx, texts[i:i+1]))[0], vectors[i]) {
				t.Errorf("%q has another vector alone than in a batch", text)
			}
			if alone := must(set.Judge(ctx, pairs[i:i+1]))[0]; alone != logits[i] {
				t.Errorf("%q gives %v alone and %v in a batch", pairs[i], alone, logits[i])
			}
		})
	}
	callers.Wait()
}

func TestQueriesPassBulkWorkAndWaitingEndsWithItsContext(t *testing.T) {
	set := openEmbedder(t, Config{Embedder: writeTinyModel(t, 1)})
	for range cap(set.runner.general) {
		set.runner.general <- struct{}{}
	}
	ctx, cancel := context.WithCancel(t.Context())
	bulk := make(chan error)
	go func() {
		_, err := set.Embed(ctx, benchTexts(10))
		bulk <- err
	}()
	checkUnit(t, must(set.EmbedQuery(ctx, "a b")))
	cancel()
	if err := <-bulk; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}

func TestCloseDuringCalls(t *testing.T) {
	set := openEmbedder(t, Config{Embedder: writeTinyModel(t, 1)})
	var callers, started sync.WaitGroup
	for range 8 {
		started.Add(1)
		callers.Go(func() {
			_, err := set.Embed(t.Context(), nil)
			started.Done()
			for err == nil {
				_, err = set.Embed(t.Context(), benchTexts(5))
			}
			if !errors.Is(err, ErrUnavailable) {
				t.Errorf("got %v, want ErrUnavailable", err)
			}
		})
	}
	started.Wait()
	set.Close()
	callers.Wait()
}

func TestDefaultsAreDegradedOnlyWithoutSIMD(t *testing.T) {
	problems := defaults().Degraded()
	if builtWithSIMD && len(problems) > 0 {
		t.Errorf("got %q", problems)
	}
	if !builtWithSIMD && (len(problems) != 1 || !strings.Contains(problems[0], "GOEXPERIMENT=simd")) {
		t.Errorf("got %q", problems)
	}
}
