package models

import (
	_ "embed"
	"sync"
)

// searchAdapter is the safetensors file that brings a question or a prompt, and the notes
// that answer it, closer together. It is merged into DefaultEmbedder. train/search makes it.
//
//go:embed search.safetensors
var searchAdapter string

// searchAdapterBase is the folderKey of a copy of DefaultEmbedder, the only model that the adapter fits.
const searchAdapterBase = "folder:62325ca0e7bcab18"

// adaptedEmbedderName is the name of DefaultEmbedder's vectors. Another adapter gives another name.
var adaptedEmbedderName = sync.OnceValue(func() string { return DefaultEmbedder + "+" + adapterDigest(searchAdapter)[:8] })

// embedderSource is the named embedder, with the search adapter if that fits it.
func embedderSource(name string) source {
	src := newSource(name)
	if src.key() == DefaultEmbedder || src.key() == searchAdapterBase {
		src.adapter = searchAdapter
	}
	return src
}
