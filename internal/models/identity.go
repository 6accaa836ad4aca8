package models

// EmbedderName identifies the space that the vectors live in: vectors are
// comparable only when it is equal. It needs no network.
//
// The default embedder is pinned, and goes by its name and its adapter, as does a
// copy of it. Another folder goes by a digest of its content.
// Any other model goes by its name and such a digest,
// which is added once the model is in the cache: see EmbedderNamed.
func (s *Set) EmbedderName() string {
	if s.endpoint != nil {
		return s.endpoint.identity()
	}
	if s.embedder.source.adapter != "" {
		return adaptedEmbedderName()
	}
	if spec := s.unpinnedEmbedder(); spec != nil {
		return s.embedder.source.key() + "@" + spec.Digest
	}
	return s.embedder.source.key()
}

// EmbedderNamed reports whether EmbedderName is final. No vector is made before it is.
func (s *Set) EmbedderNamed() bool {
	return s.endpoint != nil || s.embedder.source.keyFixesContent() || s.unpinnedEmbedder() != nil
}

// Comparable reports whether vectors stored under a name can be kept, and
// stored under EmbedderName. Gyrus 0.1.0 stored them without the digest.
func (s *Set) Comparable(name string) bool {
	if spec := s.unpinnedEmbedder(); spec != nil && name == s.embedder.source.key() {
		return !spec.MisreadBefore
	}
	return name == s.EmbedderName()
}

// unpinnedEmbedder describes the embedder if its name needs a digest, and that is known.
func (s *Set) unpinnedEmbedder() *spec {
	if s.endpoint != nil || s.embedder.source.keyFixesContent() {
		return nil
	}
	if enc := s.embedder.encoder.Load(); enc != nil {
		return &enc.spec
	}
	return s.cachedEmbedder()
}
