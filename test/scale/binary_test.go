package scale

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"gyrus/engine"
	"gyrus/engine/enginetest"
	"gyrus/engine/mirror"
	"gyrus/internal/parse"
	"gyrus/internal/pgtest"
	"gyrus/internal/store"
	"gyrus/schemas"
	. "gyrus/test/gyrustest"
	"gyrus/test/stack"
)

// remote is one of the two stores, as the binary is told of it.
type remote struct {
	name string
	// server is shared by all tests, and own may also be stopped.
	server, own func(testing.TB) *stack.Server
	// url and secret name its settings.
	url, secret string
}

var (
	qdrantRemote = remote{"Qdrant", anyQdrant, ownQdrant, "GYRUS_QDRANT_URL=", "GYRUS_QDRANT_KEY="}
	neo4jRemote  = remote{"Neo4j", neo4jServer, neo4jServer, "GYRUS_NEO4J_URL=", "GYRUS_NEO4J_PASSWORD="}
	remotes      = []remote{qdrantRemote, neo4jRemote}
)

func (r remote) at(server *stack.Server) []string {
	return []string{r.url + server.URL, r.secret + server.Secret}
}

// site is an installation with its database. Settings that are added later replace earlier ones.
type site struct {
	*Server
	t  *testing.T
	db *store.DB
}

func baseSettings(databaseURL string) []string {
	return []string{"GYRUS_DATABASE_URL=" + databaseURL, "GYRUS_QDRANT_URL=", "GYRUS_NEO4J_URL=", "GYRUS_STORE_TIMEOUT=" + patient.String()}
}

func newSite(t *testing.T) *site {
	databaseURL := pgtest.URL(t)
	db := enginetest.Must(store.Open(t.Context(), databaseURL))(t)
	t.Cleanup(db.Close)
	return &site{Server: New(t, baseSettings(databaseURL)...), t: t, db: db}
}

// use turns a store on, and returns a count of what it holds of a workspace.
func (s *site) use(r remote, server *stack.Server) (held func(workspace string) int) {
	s.Env = append(s.Env, r.at(server)...)
	if r.name == qdrantRemote.name {
		raw := openQdrant(s.t, s.db, server)
		return func(w string) int { return enginetest.Must(raw.Count(s.t.Context(), parse.ID(w)))(s.t) }
	}
	raw := openNeo4j(s.t, s.db)
	return func(w string) int { return enginetest.Must(raw.Count(s.t.Context(), parse.ID(w)))(s.t) }
}

// health also checks that the server is ready.
func (s *site) health() engine.Health {
	s.t.Helper()
	return Decode[engine.Health](s.t, s.Send("", http.MethodGet, "/readyz", ""))
}

// settle waits until every store answers and has no backlog.
func (s *site) settle() {
	s.t.Helper()
	Eventually(s.t, "the stores to catch up", func() bool {
		health := s.health()
		return len(health.Degraded) == 0 && health.Backlog["qdrant"]+health.Backlog["neo4j"] == 0
	})
}

// agree has the doctor compare the stores, again if background work was still changing a workspace.
func (s *site) agree() {
	s.t.Helper()
	Eventually(s.t, "the stores to agree", func() bool {
		s.settle()
		var found struct {
			Stores []struct{ Workspaces []mirror.Comparison }
		}
		stdout, stderr, err := s.Try("doctor", "--json")
		if err != nil || json.Unmarshal([]byte(stdout), &found) != nil || len(found.Stores) == 0 {
			s.t.Fatalf("the doctor gave %v: %s %s", err, stdout, stderr)
		}
		for _, store := range found.Stores {
			if slices.ContainsFunc(store.Workspaces, func(c mirror.Comparison) bool { return c.State != mirror.Agrees }) {
				return false
			}
		}
		return true
	})
}

// noFallback checks that no store has failed a read or a job.
func (s *site) noFallback() {
	s.t.Helper()
	for _, complaint := range []string{"fell back", "does not answer", "a job failed"} {
		if strings.Contains(s.Output(), complaint) {
			s.t.Errorf("the log says %q", complaint)
		}
	}
}

func write(c *Client, args Args) schemas.WriteResult {
	return Call[schemas.WriteResult](c, "draft_memory", args)
}

func moment(workspace, body string, entities ...string) Args {
	args := Fact(workspace, body)
	args["kind"], args["session_id"], args["occurred_at"], args["entities"] = "episodic", "one", "2025-05-05T10:00:00Z", entities
	return args
}

func finds(c *Client, workspace, query string, id schemas.ID) bool {
	hits := Call[schemas.SearchResult](c, "search_memory", Args{"workspace_id": workspace, "query": query}).Results
	return slices.ContainsFunc(hits, func(h schemas.SearchHit) bool { return h.ID == id })
}

func related(c *Client, from, to schemas.ID) bool {
	edges := Call[schemas.Neighbourhood](c, "explore_memory_graph", Args{"id": from}).Edges
	return slices.ContainsFunc(edges, func(e schemas.Edge) bool { return e.Other(from) == to })
}

// entitiesIn asks Neo4j itself for a workspace's entities.
func entitiesIn(t *testing.T, workspace string) (names []string) {
	server := neo4jServer(t)
	driver := enginetest.Must(neo4j.NewDriverWithContext(server.URL, neo4j.BasicAuth("neo4j", server.Secret, "")))(t)
	defer func() { _ = driver.Close(t.Context()) }()
	result := enginetest.Must(neo4j.ExecuteQuery(t.Context(), driver, `MATCH (e:GyrusEntity {workspace: $w}) RETURN e.key ORDER BY e.key`,
		map[string]any{"w": workspace}, neo4j.EagerResultTransformer))(t)
	for _, record := range result.Records {
		names = append(names, record.Values[0].(string))
	}
	return names
}

func TestEitherStoreIsTurnedOnAloneOverExistingData(t *testing.T) {
	t.Parallel()
	for _, r := range remotes {
		t.Run(r.name, func(t *testing.T) {
			t.Parallel()
			server, s := r.server(t), newSite(t)
			workspace := s.Run("workspace", "create", "old")
			s.Run("remember", "--workspace", workspace, "Builds run on Debian 12")
			held := s.use(r, server)
			s.Start()
			s.agree()
			c := s.Connect(s.Key())
			if got := write(c, Fact(workspace, "Builds run on Debian 12")); got.Verdict != schemas.Discard || held(workspace) != 1 || !finds(c, workspace, "Debian", got.ID) {
				t.Errorf("a repeat gave %+v, and the store holds %d", got, held(workspace))
			}
			if _, progress, err := s.Try("reindex", "--recreate"); err != nil || !strings.Contains(progress, r.name+" 100%") {
				t.Errorf("reindex gave %v: %s", err, progress)
			}
			s.agree()
			s.noFallback()
		})
	}
}

// While the store hangs, a memory is written, another forgotten, and a workspace deleted.
func TestAnOutageLosesNothingAndKeepsNothingForgotten(t *testing.T) {
	for _, r := range remotes {
		t.Run(r.name, func(t *testing.T) {
			server, s := r.own(t), newSite(t)
			held := s.use(r, server)
			kept, doomed := s.Run("workspace", "create", "kept"), s.Run("workspace", "create", "doomed")
			c := s.Start().Connect(s.Key("--access", "manage"))
			first := write(c, moment(kept, "Opened the depot", "Depot"))
			secret := write(c, moment(kept, "Billing depends on Redis", "Redis", "Depot"))
			old := write(c, Fact(kept, "Builds run on Debian 12"))
			write(c, moment(doomed, "Opened the depot", "Depot"))
			s.settle()
			s.noFallback()
			s.Stop()

			thaw := server.Freeze()
			defer thaw()
			s.Env = append(s.Env, "GYRUS_STORE_TIMEOUT=1s")
			s.Start()
			Call[schemas.ManageResult](c, "manage_memory", Args{"id": secret.ID, "action": "forget"})
			s.Run("workspace", "delete", doomed, "--yes")
			next := write(c, moment(kept, "Counted the lanterns", "Depot"))
			if !finds(c, kept, "lanterns", next.ID) || !finds(c, kept, "depot", first.ID) || !related(c, first.ID, next.ID) || finds(c, kept, "Redis", secret.ID) {
				t.Error("reads did not fall back")
			}
			if repeat := write(c, Fact(kept, "Builds run on Debian 12")); repeat.ID != old.ID {
				t.Errorf("a repeat gave %+v", repeat)
			}
			Eventually(t, "the outage and its backlog to be named", func() bool {
				health := s.health()
				return health.Backlog[strings.ToLower(r.name)] >= 3 && strings.Contains(strings.Join(health.Degraded, " "), r.name+" does not answer")
			})

			thaw()
			s.Env = append(s.Env, "GYRUS_STORE_TIMEOUT="+patient.String())
			s.agree()
			if held(kept) != 3 || held(doomed) != 0 {
				t.Errorf("the store holds %d of the kept workspace, and %d of the deleted one", held(kept), held(doomed))
			}
			if r.name == neo4jRemote.name {
				if names := entitiesIn(t, kept); slices.Contains(names, "redis") || !slices.Contains(names, "depot") || entitiesIn(t, doomed) != nil {
					t.Errorf("got the entities %v and %v", names, entitiesIn(t, doomed))
				}
			}
			for _, text := range []string{"Redis", "lanterns", server.Secret} {
				if strings.Contains(s.Output(), text) {
					t.Errorf("the log holds %q", text)
				}
			}
		})
	}
}

func TestCredentialsAndTLS(t *testing.T) {
	t.Parallel()
	for _, r := range remotes {
		t.Run(r.name, func(t *testing.T) {
			t.Parallel()
			start, ca, stranger := tlsQdrant, "GYRUS_QDRANT_CA=", "Unauthenticated"
			if r.name == neo4jRemote.name {
				start, ca, stranger = neo4jServer, "GYRUS_NEO4J_CA=", "Unauthorized"
			}
			server, s := start(t), newSite(t)
			secure := strings.Replace(server.URL, "bolt:", "bolt+s:", 1)
			s.Run("remember", "Builds run on Debian 12")
			good := append(s.Env, r.url+secure, r.secret+server.Secret, ca+server.CA)
			for setting, says := range map[string]string{
				r.secret + "hunter2": stranger,
				ca:                   "certificate",
				ca + s.Data + "/no":  "no such file",
				r.url + strings.NewReplacer("+s:", ":", "https:", "http:").Replace(secure): "the URL must start with",
				r.url + "me:hunter2@somewhere":                                             "the URL should look like",
			} {
				s.Env = append(slices.Clip(good), setting)
				if _, complaint, err := s.Try("reindex"); err == nil || !strings.Contains(complaint, says) || strings.Contains(complaint, "hunter2") {
					t.Errorf("%s gave %v: %s", setting, err, complaint)
				}
			}
			s.Env = good
			s.Run("reindex")
			if got := s.Run("doctor"); !strings.Contains(got, r.name+" agrees with Postgres on 1 of 1 workspaces") {
				t.Errorf("the doctor said %q", got)
			}
		})
	}
}
