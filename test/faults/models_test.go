package faults

import (
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"gyrus/engine"
	"gyrus/engine/enginetest"
	"gyrus/internal/models"
	"gyrus/internal/models/modelstest"
	. "gyrus/test/gyrustest"
)

// cuttingMirror passes on the model hub's files, and while cutting is set it hangs up early in the weights.
func cuttingMirror(t *testing.T, cutting *atomic.Bool) string {
	hub := cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co")
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		response, err := http.Get(hub + r.URL.Path)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		defer response.Body.Close()
		if response.ContentLength >= 0 {
			w.Header().Set("Content-Length", strconv.FormatInt(response.ContentLength, 10))
		}
		w.WriteHeader(response.StatusCode)
		if cutting.Load() && strings.HasSuffix(r.URL.Path, ".safetensors") {
			_, _ = io.CopyN(w, response.Body, 1<<20)
			panic(http.ErrAbortHandler)
		}
		_, _ = io.Copy(w, response.Body)
	}))
	t.Cleanup(mirror.Close)
	return mirror.URL
}

func TestDamagedModelAndCutDownload(t *testing.T) {
	modelstest.Open(t)
	cache := t.TempDir()
	for _, model := range []string{models.DefaultEmbedder, models.JudgeBase, models.SecondJudgeBase} {
		file := enginetest.Must(filepath.Glob(filepath.Join(enginetest.Must(os.UserCacheDir())(t), "gyrus", "models", url.PathEscape(model)+".*.pack")))(t)[0]
		content := enginetest.Must(os.ReadFile(file))(t)
		if model == models.DefaultEmbedder {
			content[len(content)/2] ^= 1
		}
		enginetest.Must(0, os.WriteFile(filepath.Join(cache, filepath.Base(file)), content, 0o644))(t)
	}
	var cutting atomic.Bool
	cutting.Store(true)
	l := newLoad(t, New(t, "GYRUS_MODEL_CACHE="+cache, "HF_ENDPOINT="+cuttingMirror(t, &cutting)))
	health := func() engine.Health { return Decode[engine.Health](t, l.Send("", "GET", "/readyz", "")) }

	l.start(l.mixed).await(&l.writes, 2*clients)
	if got := health(); !strings.Contains(strings.Join(got.Degraded, " "), models.DefaultEmbedder) {
		t.Errorf("/readyz does not name the model: %+v", got)
	}
	cutting.Store(false)
	l.Kill()
	l.Start()
	l.await(&l.writes, clients)
	l.stop()
	Eventually(t, "the backlog to clear", func() bool { got := health(); return len(got.Degraded)+got.Backlog["judgments"] == 0 })
	l.check()
}
