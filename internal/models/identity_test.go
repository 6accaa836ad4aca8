package models

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestModelChangedByItsPublisherGetsAnotherName(t *testing.T) {
	hub, cfg := startHub(t)
	first := openEmbedder(t, cfg)
	name := first.EmbedderName()
	if !strings.HasPrefix(name, tinyName+"@") || !first.EmbedderNamed() || !first.Comparable(name) || !first.Comparable(tinyName) {
		t.Errorf("the embedder is %q, and does not keep its own vectors or those of 0.1.0", name)
	}
	writeFile(t, filepath.Join(hub.dir, fileWeights), must(os.ReadFile(filepath.Join(writeTinyModel(t, 2), fileWeights))))

	cfg.NLI, cfg.SecondNLI = t.TempDir(), t.TempDir()
	warm := Open(t.Context(), cfg)
	defer warm.Close()
	if got := warm.EmbedderName(); got != name {
		t.Errorf("from the cache, before it has loaded, it is %q, want %q", got, name)
	}
	cfg.CacheDir = t.TempDir()
	if fresh := openEmbedder(t, cfg); fresh.EmbedderName() == name || fresh.Comparable(name) {
		t.Errorf("other weights go by %q too", name)
	}
}

func TestWrongVectorsOfTheFirstVersionAreNotKept(t *testing.T) {
	for file, content := range map[string]string{
		filePooling:   `{"pooling_mode": "cls"}`,
		fileTokenizer: strings.Replace(tinyTokenizer, `"type": "WordPiece", `, "", 1),
	} {
		hub, cfg := startHub(t)
		writeFile(t, filepath.Join(hub.dir, file), []byte(content))
		set := openEmbedder(t, cfg)
		checkUnit(t, must(set.EmbedQuery(t.Context(), "a")))
		if set.Comparable(tinyName) {
			t.Errorf("they are kept although %s was misread", file)
		}
	}
}

func TestNamesOfStoredVectorsStayAsTheyWere(t *testing.T) {
	if got := defaults().EmbedderName(); got != "intfloat/e5-small-v2+14315f9e" {
		t.Errorf("the default embedder is %q", got)
	}
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, fileConfig), []byte("{}"))
	writeFile(t, filepath.Join(dir, fileLimits), []byte("{}"))
	if got := newSource(dir).key(); got != "folder:c918f192f0d29175" {
		t.Errorf("the folder is %q", got)
	}
}

func TestDefaultModelWithOtherContentIsRefused(t *testing.T) {
	dir := writeTinyModel(t, 1)
	server := httptest.NewServer(http.StripPrefix("/"+e5+"/resolve/"+pinOf(e5).commit, http.FileServer(http.Dir(dir))))
	defer server.Close()
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("HF_HUB_OFFLINE", "")
	checkEmbedderAbsent(t, openEmbedder(t, Config{CacheDir: t.TempDir()}), "config.json has the SHA-256")
}
