package models

import (
	"context"
	"slices"
	"sync"
	"testing"
)

func TestEachHalfOfASharedStepRunsOnce(t *testing.T) {
	var batches sync.WaitGroup
	for range 3 {
		batches.Go(func() {
			w := new(workspace)
			var runs [halves]int
			for step := 1; step <= 5000; step++ {
				if w.share(func(_ *workspace, half int) { runs[half]++ }); runs != [halves]int{step, step} {
					t.Errorf("after %d steps the halves have run %v times", step, runs)
					return
				}
			}
		})
	}
	batches.Wait()
}

func TestResultsDoNotDependOnWhoComputesThem(t *testing.T) {
	set, texts := defaults(), benchTexts(6)
	want := must(set.Embed(InBackground(t.Context()), texts)) // The background has no helpers.
	for i, text := range texts {
		if got := must(set.Embed(t.Context(), []string{text}))[0]; !slices.Equal(got, want[i]) {
			t.Errorf("text %d has another vector when it is embedded alone", i)
		}
	}
}

func TestCallersDoNotQueueBehindTheBackground(t *testing.T) {
	set := openSet(t, Config{})
	for range cap(set.runner.background) {
		set.runner.background <- struct{}{}
	}
	ctx, stop := context.WithCancel(t.Context())
	waited := make(chan error)
	go func() {
		_, err := set.Embed(InBackground(ctx), benchTexts(1))
		waited <- err
	}()
	if _, err := set.Embed(t.Context(), benchTexts(4)); err != nil {
		t.Error(err)
	}
	if stop(); <-waited == nil {
		t.Error("background work ran although its lane was full")
	}
}
