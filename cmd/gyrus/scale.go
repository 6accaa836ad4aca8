package main

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"time"

	"gyrus/engine/mirror"
	"gyrus/graph/neo4j"
	"gyrus/retrieval/qdrant"
	"gyrus/schemas"
)

type scaleSettings struct {
	QdrantURL      string `env:"GYRUS_QDRANT_URL" hidden:"" help:"Search with this Qdrant, such as http://qdrant:6334, or https://qdrant:6334 for TLS. The port is that of gRPC."`
	QdrantKey      string `env:"GYRUS_QDRANT_KEY" hidden:"" help:"Qdrant's API key."`
	QdrantCA       string `env:"GYRUS_QDRANT_CA" hidden:"" help:"A PEM file of the authorities to trust for Qdrant's certificate. Default: the system's."`
	QdrantShards   uint32 `env:"GYRUS_QDRANT_SHARDS" hidden:"" help:"The shards of a new collection. Default: Qdrant's own setting."`
	QdrantReplicas uint32 `env:"GYRUS_QDRANT_REPLICAS" hidden:"" help:"The copies of each shard of a new collection. Default: Qdrant's own setting."`
	QdrantFallback int    `env:"GYRUS_QDRANT_FALLBACK" hidden:"" default:"100000" help:"How many of a workspace's most recently changed memories the in-process index loads while Qdrant cannot answer."`

	Neo4jURL      string `env:"GYRUS_NEO4J_URL" name:"neo4j-url" hidden:"" help:"Keep relations and entities in this Neo4j, such as bolt://neo4j:7687, or bolt+s://neo4j:7687 for TLS."`
	Neo4jUser     string `env:"GYRUS_NEO4J_USER" name:"neo4j-user" hidden:"" help:"The Neo4j user. Default: the one in the URL, else neo4j."`
	Neo4jPassword string `env:"GYRUS_NEO4J_PASSWORD" name:"neo4j-password" hidden:"" help:"The Neo4j user's password. Default: the one in the URL, else none."`
	Neo4jDatabase string `env:"GYRUS_NEO4J_DATABASE" name:"neo4j-database" hidden:"" help:"The Neo4j database. Default: the user's home database."`
	Neo4jCA       string `env:"GYRUS_NEO4J_CA" name:"neo4j-ca" hidden:"" help:"A PEM file of the authorities to trust for Neo4j's certificate. Default: the system's."`

	StoreTimeout time.Duration `env:"GYRUS_STORE_TIMEOUT" hidden:"" default:"2s" help:"How long a read waits for Qdrant or Neo4j before it falls back."`
}

// stores are the copies outside Postgres that the settings ask for.
type stores struct {
	mirrors []*mirror.Mirror
	// qdrant is nil unless it is in use.
	qdrant *qdrant.Store
}

// tlsTrusting returns a TLS configuration for the authorities in a file, or nil for no file.
func tlsTrusting(setting, path string) (*tls.Config, error) {
	if path == "" {
		return nil, nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", setting, err)
	}
	config := &tls.Config{RootCAs: x509.NewCertPool(), MinVersion: tls.VersionTLS12}
	if !config.RootCAs.AppendCertsFromPEM(text) {
		return nil, fmt.Errorf("%s: %s holds no certificate in PEM form", setting, path)
	}
	return config, nil
}

func (a *app) openQdrant(shared mirror.Config, installation schemas.ID) (*mirror.Index, error) {
	s := &a.Scale
	trust, err := tlsTrusting("GYRUS_QDRANT_CA", s.QdrantCA)
	if err != nil {
		return nil, err
	}
	store, err := qdrant.Open(qdrant.Config{URL: s.QdrantURL, Key: s.QdrantKey, TLS: trust, Shards: s.QdrantShards, Replicas: s.QdrantReplicas}, installation)
	if err != nil {
		return nil, fmt.Errorf("GYRUS_QDRANT_URL: %w", err)
	}
	a.onClose(func() { _ = store.Close() })
	index := mirror.NewIndex(shared, store, a.engine, mirror.NewStandby(shared.DB, s.QdrantFallback, a.IndexBudget<<20))
	a.stores.qdrant, a.stores.mirrors = store, append(a.stores.mirrors, index.Mirror)
	return index, nil
}

func (a *app) openNeo4j(shared mirror.Config, installation schemas.ID) (*mirror.Graph, error) {
	s := &a.Scale
	trust, err := tlsTrusting("GYRUS_NEO4J_CA", s.Neo4jCA)
	if err != nil {
		return nil, err
	}
	store, err := neo4j.Open(neo4j.Config{URL: s.Neo4jURL, User: s.Neo4jUser, Password: s.Neo4jPassword, Database: s.Neo4jDatabase, TLS: trust}, installation)
	if err != nil {
		return nil, fmt.Errorf("GYRUS_NEO4J_URL: %w", err)
	}
	a.onClose(func() { _ = store.Close() })
	graph := mirror.NewGraph(shared, store)
	a.stores.mirrors = append(a.stores.mirrors, graph.Mirror)
	return graph, nil
}
