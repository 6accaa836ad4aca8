package models

import (
	"bytes"
	"errors"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const tinyName = "test/tiny"

// testHub serves a tiny model as Hugging Face would, and is set as HF_ENDPOINT.
type testHub struct {
	dir                 string
	requests, downloads atomic.Int32
	cutShort            atomic.Value // the name of a file to send half of
}

func startHub(t *testing.T) (*testHub, Config) {
	t.Helper()
	dir := writeTinyModel(t, 1)
	hub := &testHub{dir: dir}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		hub.requests.Add(1)
		file := strings.TrimPrefix(r.URL.Path, "/"+tinyName+"/resolve/main/")
		data, err := os.ReadFile(filepath.Join(dir, file))
		if err != nil {
			http.NotFound(w, r)
			return
		}
		if file == fileWeights {
			hub.downloads.Add(1)
		}
		if hub.cutShort.Load() == file {
			data = data[:len(data)/2]
		}
		_, _ = w.Write(data)
	}))
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("HF_HUB_OFFLINE", "")
	t.Setenv("HF_TOKEN", "")
	return hub, Config{CacheDir: t.TempDir(), Embedder: tinyName}
}

func checkEmbedderAbsent(t *testing.T, set *Set, reason string) {
	t.Helper()
	if _, err := set.EmbedQuery(t.Context(), "a"); !errors.Is(err, ErrUnavailable) {
		t.Errorf("got %v, want ErrUnavailable", err)
	}
	if problems := set.Degraded(); len(problems) == 0 || !strings.Contains(problems[0], reason) {
		t.Errorf("got %q, want the first to mention %q", problems, reason)
	}
}

func TestWarmStartTouchesNoNetwork(t *testing.T) {
	hub, cfg := startHub(t)
	var progress bytes.Buffer
	cfg.Progress = &progress
	want := must(openEmbedder(t, cfg).EmbedQuery(t.Context(), "a b"))
	requests := hub.requests.Load()
	if got := must(openEmbedder(t, cfg).EmbedQuery(t.Context(), "a b")); !slices.Equal(got, want) || hub.requests.Load() != requests {
		t.Error("the second start made a request, or gives another vector")
	}
	if got := progress.String(); got != "Downloading test/tiny\n" {
		t.Errorf("progress is %q", got)
	}
}

func TestSimultaneousStartsDownloadOnce(t *testing.T) {
	hub, cfg := startHub(t)
	cfg.NLI, cfg.SecondNLI = t.TempDir(), t.TempDir()
	for _, set := range []*Set{Open(t.Context(), cfg), Open(t.Context(), cfg), Open(t.Context(), cfg)} {
		<-set.Settled()
		checkUnit(t, must(set.EmbedQuery(t.Context(), "a")))
		set.Close()
	}
	if got := hub.downloads.Load(); got != 1 {
		t.Errorf("%d downloads", got)
	}
}

func TestDownloadCutShortIsRetried(t *testing.T) {
	for _, file := range requiredFiles {
		t.Run(file, func(t *testing.T) {
			hub, cfg := startHub(t)
			hub.cutShort.Store(file)
			cfg.retryDelay = 10 * time.Millisecond
			set := openEmbedder(t, cfg)
			checkEmbedderAbsent(t, set, file)
			hub.cutShort.Store("")
			for deadline := time.Now().Add(10 * time.Second); set.embedder.encoder.Load() == nil && time.Now().Before(deadline); {
				time.Sleep(5 * time.Millisecond)
			}
			checkUnit(t, must(set.EmbedQuery(t.Context(), "a")))
		})
	}
}

func TestDamagedPackHeals(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"emptied":     func([]byte) []byte { return nil },
		"truncated":   func(data []byte) []byte { return data[:len(data)/2] },
		"bit flipped": func(data []byte) []byte { data[len(data)/2] ^= 1; return data },
	} {
		t.Run(name, func(t *testing.T) {
			hub, cfg := startHub(t)
			want := must(openEmbedder(t, cfg).EmbedQuery(t.Context(), "a b"))
			path := must(filepath.Glob(filepath.Join(cfg.CacheDir, "*.pack")))[0]
			writeFile(t, path, damage(must(os.ReadFile(path))))
			if got := must(openEmbedder(t, cfg).EmbedQuery(t.Context(), "a b")); !slices.Equal(got, want) || hub.downloads.Load() != 2 {
				t.Error("the model was not replaced")
			}
		})
	}
}

func TestOfflineModeMakesNoRequest(t *testing.T) {
	hub, cfg := startHub(t)
	t.Setenv("HF_HUB_OFFLINE", "1")
	set := openEmbedder(t, cfg)
	checkEmbedderAbsent(t, set, "HF_HUB_OFFLINE")
	if hub.requests.Load() != 0 || set.EmbedderName() != tinyName {
		t.Errorf("%d requests, and the embedder is %q", hub.requests.Load(), set.EmbedderName())
	}
}

func TestUnknownModelIsNamed(t *testing.T) {
	_, cfg := startHub(t)
	cfg.Embedder = "test/typo"
	checkEmbedderAbsent(t, openEmbedder(t, cfg), "check the model's name")
}

func TestSilentHubIsGivenUpOnce(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		<-r.Context().Done()
	}))
	defer server.Close()
	hub := &hub{endpoint: server.URL, patience: 200 * time.Millisecond}
	for _, model := range []string{"test/one", "test/two"} {
		if err := hub.download(t.Context(), model, "main", fileConfig, t.TempDir()); err == nil || !strings.Contains(err.Error(), "cannot be reached: timed out") {
			t.Errorf("got %v", err)
		}
	}
	if requests.Load() > 1 {
		t.Errorf("%d requests", requests.Load())
	}
}

func TestFolderIdentityFollowsContent(t *testing.T) {
	name := func(seed uint64) string {
		return openEmbedder(t, Config{Embedder: writeTinyModel(t, seed)}).EmbedderName()
	}
	if first, moved, changed := name(1), name(1), name(2); first != moved || first == changed {
		t.Errorf("got %q, %q for a copy and %q for other weights", first, moved, changed)
	}
}

func TestFolderChangedAfterStartIsRefused(t *testing.T) {
	dir := writeTinyModel(t, 1)
	src := newSource(dir)
	src.key()
	writeFile(t, filepath.Join(dir, filePrompts), []byte(`{"prompts": {"query": "a"}}`))
	if _, err := (&cache{dir: t.TempDir()}).open(t.Context(), src); err == nil || !strings.Contains(err.Error(), "restart") {
		t.Errorf("got %v", err)
	}
}

func TestUnusableFolderSaysWhy(t *testing.T) {
	for reason, change := range map[string][2]string{
		`"mpnet"`:              {`"bert"`, `"mpnet"`},
		"encoder.layer.1":      {`"num_hidden_layers": 1`, `"num_hidden_layers": 2`},
		"sizes that Gyrus":     {`"num_attention_heads": 2`, `"num_attention_heads": 0`},
		"reading config.json:": {`{`, ``},
	} {
		dir := writeTinyModel(t, 1)
		writeFile(t, filepath.Join(dir, fileConfig), []byte(strings.Replace(tinyConfig, change[0], change[1], 1)))
		checkEmbedderAbsent(t, openEmbedder(t, Config{Embedder: dir}), reason)
	}
}

func TestModelThatGivesNaNIsRefused(t *testing.T) {
	dir := writeTinyModel(t, 1)
	path := filepath.Join(dir, fileWeights)
	weights := must(os.ReadFile(path))
	copy(weights[len(weights)-4:], bytesOf([]float32{float32(math.NaN())}))
	writeFile(t, path, weights)
	checkEmbedderAbsent(t, openEmbedder(t, Config{Embedder: dir}), "not a number")
}

func TestEmbedderIsRefusedAsTheJudge(t *testing.T) {
	dir := writeTinyModel(t, 1)
	set := openSet(t, Config{CacheDir: t.TempDir(), Embedder: dir, NLI: dir, SecondNLI: dir})
	problems := strings.Join(set.Degraded(), "\n")
	if _, err := set.Judge(t.Context(), nil); !errors.Is(err, ErrUnavailable) || !strings.Contains(problems, "unset GYRUS_NLI") {
		t.Errorf("judging gives %v, and the report is %q", err, problems)
	}
}

func TestFolderNameTellsThePrefixes(t *testing.T) {
	for dir, want := range map[string]string{
		"/models/e5-small-v2/":                                "query: ",
		"/hub/models--intfloat--e5-small-v2/snapshots/ffb93f": "query: ",
		"/e5/minilm-3e5f":                                     "",
	} {
		if got, _ := familyPrefixes(folderName(dir)); got != want {
			t.Errorf("%s: got %q, want %q", dir, got, want)
		}
	}
}
