// Package models runs Gyrus's text encoders in-process: the embedder and
// the gate's two judges.
//
// A model is converted once from its Hugging Face files into a pack: one
// checksummed file of int8 weights in the user's cache. Later starts read
// only the pack.
package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"gyrus/internal/models/kernel"
)

// DefaultEmbedder is used when Config names none.
const DefaultEmbedder = "intfloat/e5-small-v2"

// The public entailment models that the judges' adapters were trained on. They share a vocabulary.
const (
	JudgeBase       = "cross-encoder/nli-deberta-v3-xsmall"
	SecondJudgeBase = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
)

// MultilingualEmbedder is a Config.Embedder for text that is not in English.
const MultilingualEmbedder = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

// ErrUnavailable is returned, possibly wrapped, by a call whose model is still
// loading, could not be loaded, is behind a failing endpoint or is closed.
var ErrUnavailable = errors.New("the model is unavailable")

const (
	retryDelayMin = 15 * time.Second
	retryDelayMax = 10 * time.Minute
)

// Config chooses the models. The zero value gives the defaults.
type Config struct {
	// CacheDir holds the converted models, and may be shared by any number of
	// processes. The default is gyrus/models in the user's cache folder.
	CacheDir string
	// Embedder is a Hugging Face name or a local folder. Empty means DefaultEmbedder.
	Embedder string
	// NLI is a folder or a Hugging Face name that holds a copy of JudgeBase.
	// Any other model is refused. Empty means JudgeBase itself.
	NLI string
	// SecondNLI is the same for SecondJudgeBase.
	SecondNLI string
	// EmbeddingsURL is the base of an OpenAI-compatible API, such as
	// https://api.openai.com/v1. When it is set, Embedder names a model there.
	// EmbeddingsKey is its bearer token, if it needs one.
	EmbeddingsURL, EmbeddingsKey string
	// Progress shows downloads: a bar on a terminal, a few lines elsewhere.
	// Nil shows nothing.
	Progress io.Writer
	// Log is told when a model loads or fails to. Nil logs nothing.
	Log *slog.Logger

	retryDelay time.Duration // zero means retryDelayMin
}

// Set is the models. It is safe for concurrent use.
type Set struct {
	embedder, judge, secondJudge slot

	endpoint       *endpoint    // replaces embedder when set
	cachedEmbedder func() *spec // what the cache held at the start, if anything
	runner         *runner
	settled        chan struct{}
	stop           context.CancelFunc
	loading        sync.WaitGroup
}

// slot is the place of one model, filled once it has loaded.
type slot struct {
	role    role
	source  source
	encoder atomic.Pointer[encoder]
	failure atomic.Pointer[error]
}

// role is what a model is used for.
type role struct {
	name    string
	without string // what users lose while the model is absent
}

var (
	roleEmbedder    = role{name: "embedder", without: "search matches words only"}
	roleJudge       = role{name: "judge", without: "the gate catches exact repeats only"}
	roleSecondJudge = role{name: "second judge", without: "the gate makes more mistakes"}
)

// Open returns at once and loads the models in the background, the embedder
// first. A model that fails to load is tried again, less and less often, until
// ctx ends or the Set is closed.
func Open(ctx context.Context, cfg Config) *Set {
	cfg.Log = cmp.Or(cfg.Log, slog.New(slog.DiscardHandler))
	s := &Set{
		embedder:    slot{role: roleEmbedder, source: embedderSource(cmp.Or(cfg.Embedder, DefaultEmbedder))},
		judge:       slot{role: roleJudge, source: judgeSource(cfg.NLI, JudgeBase, judgeAdapter)},
		secondJudge: slot{role: roleSecondJudge, source: secondJudgeSource(cfg.SecondNLI)},
		runner:      newRunner(),
		settled:     make(chan struct{}),
	}
	s.cachedEmbedder = sync.OnceValue(func() *spec { return (&cache{dir: cfg.CacheDir}).spec(s.embedder.source) })
	if cfg.EmbeddingsURL != "" {
		s.endpoint = newEndpoint(cfg)
	}
	ctx, s.stop = context.WithCancel(ctx)
	s.loading.Go(func() { s.keepLoading(ctx, cfg) })
	return s
}

// slots lists the models that this Set runs itself, in loading order.
func (s *Set) slots() []*slot {
	if s.endpoint != nil {
		return []*slot{&s.judge, &s.secondJudge}
	}
	return []*slot{&s.embedder, &s.judge, &s.secondJudge}
}

func (s *Set) keepLoading(ctx context.Context, cfg Config) {
	done := s.loadMissing(ctx, cfg)
	close(s.settled)
	for delay := cmp.Or(cfg.retryDelay, retryDelayMin); !done; delay = min(2*delay, retryDelayMax) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(delay):
			done = s.loadMissing(ctx, cfg)
		}
	}
}

// loadMissing tries each absent model once, and reports whether all are loaded.
func (s *Set) loadMissing(ctx context.Context, cfg Config) bool {
	cache := &cache{dir: cfg.CacheDir, hub: newHub(cfg.Progress), log: cfg.Log}
	complete := true
	for _, slot := range s.slots() {
		if slot.encoder.Load() != nil {
			continue
		}
		start, log := time.Now(), cfg.Log.With("role", slot.role.name, "model", slot.source.name)
		if err := slot.load(ctx, cache); err != nil {
			complete = false
			if first := slot.failure.Swap(&err) == nil; first && ctx.Err() == nil {
				log.Warn("model not loaded", "error", err)
			}
			continue
		}
		log.Debug("model loaded", "took", time.Since(start), "instructions", kernel.Name())
		debug.FreeOSMemory() // what converting it and parsing its tokenizer left behind
	}
	return complete
}

func (s *slot) load(ctx context.Context, cache *cache) error {
	pack, err := cache.open(ctx, s.source)
	if err != nil {
		return err
	}
	enc, err := newEncoder(pack, s.source.streamed)
	if err != nil {
		return errors.Join(err, pack.close())
	}
	s.encoder.Store(enc)
	return nil
}

func (s *slot) get() (*encoder, error) {
	if enc := s.encoder.Load(); enc != nil {
		return enc, nil
	}
	return nil, fmt.Errorf("%s: %w", s.role.name, ErrUnavailable)
}

// Settled is closed once every model is loaded or given up for now.
func (s *Set) Settled() <-chan struct{} { return s.settled }

// Degraded says in plain sentences what is not working. It is empty when all
// is well.
func (s *Set) Degraded() []string {
	var problems []string
	if s.endpoint != nil {
		if err := s.endpoint.failing(); err != nil {
			problems = append(problems, fmt.Sprintf("The embeddings endpoint is failing, so %s: %v.", roleEmbedder.without, err))
		}
	}
	for _, slot := range s.slots() {
		if slot.encoder.Load() != nil {
			continue
		}
		subject := fmt.Sprintf("The %s %s", slot.role.name, slot.source.name)
		if err := slot.failure.Load(); err != nil {
			problems = append(problems, fmt.Sprintf("%s is not loaded, so %s: %v.", subject, slot.role.without, *err))
		} else {
			problems = append(problems, fmt.Sprintf("%s is still loading, so %s.", subject, slot.role.without))
		}
	}
	if !builtWithSIMD {
		problems = append(problems, "This binary was built without SIMD, so the models are slow. "+
			"Build it with: GOEXPERIMENT=simd go build ./cmd/gyrus")
	}
	return problems
}

// Close stops loading, waits for running work and frees the models. Later
// calls return ErrUnavailable.
func (s *Set) Close() {
	s.stop()
	s.loading.Wait()
	s.runner.close(func() {
		for _, slot := range s.slots() {
			if enc := slot.encoder.Swap(nil); enc != nil {
				slot.failure.Store(&errClosed)
				_ = enc.pack.close() // it was only read
			}
		}
	})
}
