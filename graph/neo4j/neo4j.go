// Package neo4j keeps a copy of the relations and entities in Neo4j:
//
//	(:GyrusMemory {workspace, id, kind, status, stamp})-[:RELATES {relation, open}]->(:GyrusMemory)
//	(:GyrusMemory)-[:MENTIONS {place, end, valid_from, valid_until, relation, about, name, sure}]->(:GyrusEntity {workspace, key, name})
//	(:GyrusEntity)-[:CLAIM {memory, place, valid_from, valid_until, relation}]->(:GyrusEntity)
//	(:GyrusEntity)-[:ALIAS {memory, basis}]->(:GyrusEntity)
//	(:GyrusMark {installation, workspace, generation, stamp})
//
// The names of entities and of edges are the only text that it holds.
package neo4j

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/url"

	driver "github.com/neo4j/neo4j-go-driver/v5/neo4j"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j/config"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j/notifications"
	"golang.org/x/sync/singleflight"

	"gyrus/internal/parse"
	"gyrus/schemas"
)

// Config says how to reach Neo4j.
type Config struct {
	// URL may hold the user and the password. The schemes bolt+s and neo4j+s use TLS.
	URL            string
	User, Password string
	// Database defaults to the user's home database.
	Database string
	// TLS replaces the default, which trusts the system's authorities.
	TLS *tls.Config
}

// address checks the URL, and never quotes it: it may hold a secret.
func (c Config) address() (*url.URL, error) {
	if address, err := url.Parse(c.URL); err == nil && address.Hostname() != "" {
		switch address.Scheme {
		case "bolt+s", "neo4j+s":
			return address, nil
		case "bolt", "neo4j", "bolt+ssc", "neo4j+ssc":
			if c.TLS != nil {
				return nil, errors.New("a certificate authority is given, so the URL must start with bolt+s:// or neo4j+s://")
			}
			return address, nil
		}
	}
	return nil, errors.New("the URL should look like bolt://HOST:7687, or with TLS bolt+s://HOST:7687; for a cluster, write neo4j instead of bolt")
}

// Store is one installation's part of a Neo4j database. It is safe for concurrent use.
type Store struct {
	driver       driver.DriverWithContext
	session      driver.SessionConfig
	installation string
	preparing    singleflight.Group
}

// Open returns a store without connecting, so it works while Neo4j is down.
func Open(c Config, installation schemas.ID) (*Store, error) {
	address, err := c.address()
	if err != nil {
		return nil, err
	}
	auth := driver.NoAuth()
	inURL, _ := address.User.Password()
	if password := cmp.Or(c.Password, inURL); password != "" {
		auth = driver.BasicAuth(cmp.Or(c.User, address.User.Username(), "neo4j"), password, "")
	}
	address.User = nil
	d, err := driver.NewDriverWithContext(address.String(), auth, func(options *config.Config) {
		options.TlsConfig, options.TelemetryDisabled = c.TLS, true
		options.NotificationsMinSeverity = notifications.DisabledLevel
	})
	if err != nil {
		return nil, err
	}
	// Reads go to the writer too: a mark says nothing of another cluster member's data.
	session := driver.SessionConfig{DatabaseName: c.Database, AccessMode: driver.AccessModeWrite}
	return &Store{driver: d, session: session, installation: installation.String()}, nil
}

// Close closes every connection.
func (s *Store) Close() error { return s.driver.Close(context.Background()) }

type params = map[string]any

// query runs one statement, without the driver's retries, and scans each row.
func query[T any](ctx context.Context, s *Store, scan func(row []any) T, cypher string, args params) ([]T, error) {
	session := s.driver.NewSession(ctx, s.session)
	defer func() { _ = session.Close(ctx) }()
	result, err := session.Run(ctx, cypher, args)
	if err != nil {
		return nil, withoutData(err)
	}
	found, err := driver.CollectTWithContext(ctx, result, func(r *driver.Record) (T, error) { return scan(r.Values), nil })
	return found, withoutData(err)
}

func (s *Store) run(ctx context.Context, cypher string, args params) error {
	_, err := query(ctx, s, first[any], cypher, args)
	return err
}

// withoutData keeps only the code of the server's error, since its message can quote an entity.
func withoutData(err error) error {
	if refusal, ok := errors.AsType[*driver.Neo4jError](err); ok {
		return fmt.Errorf("the server answered %s", refusal.Code)
	}
	return err
}

// as reads a value, and gives the zero one for null.
func as[T any](value any) T {
	typed, _ := value.(T)
	return typed
}

func first[T any](row []any) T { return as[T](row[0]) }

func id(value any) schemas.ID { return parse.ID(as[string](value)) }

func texts(ids []schemas.ID) []string {
	all := make([]string, len(ids))
	for i, id := range ids {
		all[i] = id.String()
	}
	return all
}

// Edges answers Graph's question of that name, as far as the copy has come.
func (s *Store) Edges(ctx context.Context, workspace schemas.ID, ids []schemas.ID, relation schemas.Relation, limit int) ([]schemas.Edge, error) {
	return query(ctx, s, func(row []any) schemas.Edge {
		return schemas.Edge{From: id(row[0]), To: id(row[1]), Relation: schemas.Relation(as[string](row[2])), Open: as[bool](row[3])}
	}, `
		UNWIND $ids AS id
		MATCH (:GyrusMemory {workspace: $workspace, id: id})-[r:RELATES]-() WHERE $relation IN ['', r.relation]
		WITH DISTINCT r
		RETURN startNode(r).id AS from, endNode(r).id AS to, r.relation AS relation, r.open AS open
		ORDER BY open DESC, relation, from, to LIMIT $limit`,
		params{"workspace": workspace.String(), "ids": texts(ids), "relation": string(relation), "limit": limit})
}
