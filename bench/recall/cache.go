package main

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"gyrus/internal/models"
	"gyrus/internal/vec"
	"gyrus/schemas"
)

// cachedModels runs the embedder, and keeps its vectors in a folder between runs.
type cachedModels struct {
	set *models.Set
	dir string
	// Vectors has all that are known, and unsaved those that no file has yet.
	Vectors, unsaved schemas.Vectors
}

func openCachedModels(ctx context.Context, dir, embedder string) (*cachedModels, error) {
	c := &cachedModels{
		set:     models.Open(ctx, models.Config{Embedder: embedder, Progress: os.Stderr}),
		Vectors: schemas.Vectors{}, unsaved: schemas.Vectors{},
	}
	<-c.set.Settled()
	if problems := c.set.Degraded(); len(problems) > 0 {
		return nil, errors.New(problems[0])
	}
	c.dir = filepath.Join(dir, url.PathEscape(c.set.EmbedderName()))
	paths, _ := filepath.Glob(filepath.Join(c.dir, "*.gob"))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err == nil {
			err = gob.NewDecoder(bytes.NewReader(data)).Decode(c)
		}
		if err != nil {
			return nil, fmt.Errorf("reading the cache %s: %w", path, err)
		}
	}
	return c, os.MkdirAll(c.dir, 0o750)
}

// save writes the new vectors to a file of their own, so that several runs can share the folder.
func (c *cachedModels) save() error {
	if len(c.unsaved) == 0 {
		return nil
	}
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(cachedModels{Vectors: c.unsaved}); err != nil {
		return err
	}
	clear(c.unsaved)
	return renameio.WriteFile(filepath.Join(c.dir, schemas.NewID().String()+".gob"), data.Bytes(), 0o600)
}

func (c *cachedModels) keep(key uint64, embedding []float32) {
	c.Vectors[key] = vec.Quantize(embedding)
	c.unsaved[key] = c.Vectors[key]
}

// embed adds the texts' vectors to Vectors.
func (c *cachedModels) embed(ctx context.Context, texts []string) error {
	var missing []string
	for _, text := range texts {
		if vec.Of(c.Vectors, text).Values == nil {
			missing = append(missing, text)
		}
	}
	embeddings, err := c.set.Embed(ctx, missing)
	for i, embedding := range embeddings {
		c.keep(vec.Key(missing[i]), embedding)
	}
	return err
}

func (c *cachedModels) embedQuery(ctx context.Context, query string) ([]float32, error) {
	key := vec.Key("\x00" + query)
	if c.Vectors[key].Values == nil {
		embedding, err := c.set.EmbedQuery(ctx, query)
		if err != nil {
			return nil, err
		}
		c.keep(key, embedding)
	}
	return floatsOf(c.Vectors[key]), nil
}

func floatsOf(vector schemas.Vector) []float32 {
	embedding := make([]float32, len(vector.Values))
	for i, x := range vector.Values {
		embedding[i] = float32(x) * vector.Scale
	}
	return embedding
}
