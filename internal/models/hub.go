package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	// contactTimeout is how long the hub has to give its first answer.
	contactTimeout = 5 * time.Second
	// stallTimeout is how long a hub that has answered may send nothing.
	stallTimeout = 30 * time.Second
)

var errNoSuchFile = errors.New("no such file")

// hub downloads models from Hugging Face, for one round of loading. The client
// of go-huggingface is not used because it cannot be given a deadline or a
// place for its progress.
type hub struct {
	endpoint, token string
	progress        io.Writer
	patience        time.Duration
	// down is why the hub cannot be used. The round's other models then need not wait for it.
	down error
}

func newHub(progress io.Writer) *hub {
	h := &hub{
		endpoint: strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"),
		token:    os.Getenv("HF_TOKEN"),
		progress: cmp.Or(progress, io.Discard),
		patience: contactTimeout,
	}
	if slices.Contains([]string{"1", "on", "yes", "true"}, strings.ToLower(os.Getenv("HF_HUB_OFFLINE"))) {
		h.down = errors.New("it is not in the cache, and HF_HUB_OFFLINE forbids downloading it")
	}
	return h
}

// download puts a file of the named model in dir. An optional one may be absent.
func (h *hub) download(ctx context.Context, model, revision, file, dir string) error {
	if h.down != nil {
		return h.down
	}
	err := h.downloadFile(ctx, model, revision, file, filepath.Join(dir, file))
	if err != nil && (!errors.Is(err, errNoSuchFile) || slices.Contains(requiredFiles, file)) {
		return fmt.Errorf("downloading %s: %w", file, err)
	}
	return nil
}

func (h *hub) downloadFile(ctx context.Context, model, revision, file, path string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(h.patience, func() { cancel(errors.New("timed out")) })
	defer watchdog.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, h.endpoint+"/"+model+"/resolve/"+revision+"/"+file, nil)
	if err != nil {
		return err
	}
	if h.token != "" {
		request.Header.Set("Authorization", "Bearer "+h.token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		h.down = fmt.Errorf("%s cannot be reached: %w", request.URL.Host, errors.Unwrap(err))
		return h.down
	}
	defer response.Body.Close()
	h.patience = stallTimeout
	if response.StatusCode == http.StatusNotFound {
		return fmt.Errorf("%w at %s; check the model's name", errNoSuchFile, request.URL.Host)
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s; check the model's name and HF_TOKEN", request.URL.Host, response.Status)
	}

	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	out, err := os.Create(path)
	if err != nil {
		return err
	}
	writers := []io.Writer{out, onWrite(func(int) { watchdog.Reset(stallTimeout) })}
	if file == fileWeights {
		meter := newMeter(h.progress, model, response.ContentLength)
		writers = append(writers, meter)
	}
	_, err = io.Copy(io.MultiWriter(writers...), response.Body)
	return errors.Join(err, out.Close())
}

// onWrite is a writer that only reports how much it is given.
type onWrite func(n int)

func (f onWrite) Write(data []byte) (int, error) {
	f(len(data))
	return len(data), nil
}

// newMeter shows the progress of the bytes written to it: as a bar on a
// terminal, and elsewhere as a line at the start and one every ten seconds.
func newMeter(out io.Writer, model string, total int64) io.Writer {
	title := "Downloading " + model
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		bar := progressbar.NewOptions64(total, progressbar.OptionSetWriter(out), progressbar.OptionSetDescription(title),
			progressbar.OptionShowBytes(true), progressbar.OptionSetWidth(10), progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionOnCompletion(func() { _, _ = fmt.Fprintln(out) }))
		return onWrite(func(n int) { _ = bar.Add(n) })
	}
	if total > 0 {
		title += fmt.Sprintf(" (%d MB)", total/1e6)
	}
	_, _ = fmt.Fprintln(out, title)
	done, shown := 0, time.Now()
	return onWrite(func(n int) {
		if done += n; time.Since(shown) > 10*time.Second {
			shown = time.Now()
			_, _ = fmt.Fprintf(out, "%s: %d MB so far\n", title, done/1e6)
		}
	})
}
