package models

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"
)

const (
	// endpointWindow is the most bytes in one input. A token is at least a byte,
	// so it fits OpenAI's 8,192 tokens; ordinary text fits a model of 512.
	endpointWindow = 1500
	// endpointBatch keeps a request within the limits of common servers.
	endpointBatch = 32

	endpointQueryTimeout = 5 * time.Second
	endpointBatchTimeout = 30 * time.Second
	// endpointRest is how long calls fail at once after a request timed out, so
	// that a hung endpoint does not slow every search and write.
	endpointRest = 15 * time.Second

	endpointResponseBytesMax = 32 << 20
)

// endpoint is an embedder behind an OpenAI-compatible API.
type endpoint struct {
	url, key, model string
	failure         atomic.Pointer[endpointFailure] // of the latest request
}

type endpointFailure struct {
	err     error
	retryAt time.Time
}

func newEndpoint(cfg Config) *endpoint {
	base := strings.TrimSuffix(strings.TrimRight(cfg.EmbeddingsURL, "/"), "/embeddings")
	return &endpoint{url: base + "/embeddings", key: cfg.EmbeddingsKey, model: cfg.Embedder}
}

// identity leaves out the address: a model that moves keeps its vectors.
func (e *endpoint) identity() string { return "endpoint:" + e.model }

func (e *endpoint) failing() error {
	if e.model == "" {
		return errNoEndpointModel
	}
	if failure := e.failure.Load(); failure != nil {
		return failure.err
	}
	return nil
}

var errNoEndpointModel = errors.New("no embedder is set, and the endpoint needs a model's name")

func (e *endpoint) embed(ctx context.Context, texts []string, isQuery bool) ([][]float32, error) {
	queryPrefix, prefix := familyPrefixes(e.model)
	timeout := endpointBatchTimeout
	if isQuery {
		prefix, timeout = queryPrefix, endpointQueryTimeout
	}
	var inputs []string
	var owners []int
	for i, text := range texts {
		for _, window := range textWindows(text) {
			inputs, owners = append(inputs, prefix+window), append(owners, i)
		}
	}
	vectors := make([][]float32, len(texts))
	for batch := range slices.Chunk(inputs, endpointBatch) {
		embeddings, err := e.call(ctx, batch, timeout)
		if err != nil {
			return nil, err
		}
		for i, embedding := range embeddings {
			owner := owners[i]
			if len(vectors[owner]) != len(embedding) {
				vectors[owner] = make([]float32, len(embedding))
			}
			addScaled(vectors[owner], embedding, float32(len(batch[i])))
		}
		owners = owners[len(batch):]
	}
	for _, vector := range vectors {
		normalize(vector)
	}
	return vectors, nil
}

// textWindows cuts text into inputs, between words where it can. None is
// empty, which the API refuses.
func textWindows(text string) []string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	var windows []string
	for len(text) > endpointWindow {
		cut := strings.LastIndexAny(text[:endpointWindow], " \n")
		if cut < endpointWindow/2 {
			for cut = endpointWindow; !utf8.RuneStart(text[cut]); {
				cut--
			}
		}
		windows, text = append(windows, text[:cut]), text[cut:]
	}
	return append(windows, cmp.Or(text, " "))
}

// call makes one request and keeps its outcome for Degraded.
func (e *endpoint) call(ctx context.Context, inputs []string, timeout time.Duration) ([][]float32, error) {
	if failure := e.failure.Load(); failure != nil && time.Now().Before(failure.retryAt) {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, failure.err)
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	embeddings, err := e.post(limited, inputs)
	if err == nil {
		e.failure.Store(nil)
		return embeddings, nil
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	failure := &endpointFailure{err: err}
	if limited.Err() != nil {
		failure = &endpointFailure{fmt.Errorf("it did not answer within %v", timeout), time.Now().Add(endpointRest)}
	}
	e.failure.Store(failure)
	return nil, fmt.Errorf("%w: %w", ErrUnavailable, failure.err)
}

// post's errors quote neither the response nor the URL, which can hold a
// memory's text or a secret.
func (e *endpoint) post(ctx context.Context, inputs []string) ([][]float32, error) {
	if e.model == "" {
		return nil, errNoEndpointModel
	}
	body, err := json.Marshal(map[string]any{"model": e.model, "input": inputs, "encoding_format": "float"})
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, bytes.NewReader(body))
	if err != nil {
		return nil, errors.New("its URL is not valid")
	}
	request.Header.Set("Content-Type", "application/json")
	if e.key != "" {
		request.Header.Set("Authorization", "Bearer "+e.key)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, fmt.Errorf("it cannot be reached: %w", errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("it answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return decodeEmbeddings(io.LimitReader(response.Body, endpointResponseBytesMax), len(inputs))
}

func decodeEmbeddings(body io.Reader, want int) ([][]float32, error) {
	var answer struct {
		Data []struct {
			Index     int       `json:"index"`
			Embedding []float32 `json:"embedding"`
		} `json:"data"`
	}
	errMalformed := errors.New("its answer does not hold one embedding for each input")
	if err := json.NewDecoder(body).Decode(&answer); err != nil || len(answer.Data) != want {
		return nil, errMalformed
	}
	embeddings := make([][]float32, want)
	for _, item := range answer.Data {
		if item.Index < 0 || item.Index >= want || embeddings[item.Index] != nil ||
			len(item.Embedding) != len(answer.Data[0].Embedding) || dot(item.Embedding, item.Embedding) == 0 {
			return nil, errMalformed
		}
		normalize(item.Embedding)
		embeddings[item.Index] = item.Embedding
	}
	return embeddings, nil
}
