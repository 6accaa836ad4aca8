package stack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
)

// neo4jVersion is by default the long-term release. Later ones need a newer Java than 17.
var neo4jVersion = cmp.Or(os.Getenv("GYRUS_TEST_NEO4J_VERSION"), "5.26.30")

var neo4jProject = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>gyrus</groupId>
  <artifactId>test-server</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId>
      <artifactId>neo4j</artifactId>
      <version>` + neo4jVersion + `</version>
      <!-- Only bulk imports use this, and Maven Central lacks some of its versions. -->
      <exclusions><exclusion><groupId>blue.strategic.parquet</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
  </dependencies>
</project>`

// neo4jSettings take the port and the certificate's folder. Clients may use TLS or not.
const neo4jSettings = `
server.bolt.listen_address=127.0.0.1:%[1]d
server.bolt.advertised_address=127.0.0.1:%[1]d
server.bolt.tls_level=OPTIONAL
dbms.ssl.policy.bolt.enabled=true
dbms.ssl.policy.bolt.base_directory=%[2]s
dbms.ssl.policy.bolt.client_auth=NONE
dbms.security.auth_max_failed_attempts=0
dbms.cypher.min_replan_interval=1h
dbms.usage_report.enabled=false
db.checkpoint.interval.time=5s
db.tx_log.preallocate=false
server.http.enabled=false
server.memory.pagecache.size=128m
`

// neo4jJars returns the folder of the server's jars, which Maven fetches once into the user's cache.
func neo4jJars() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	jars := filepath.Join(cache, "gyrus", "neo4j-"+neo4jVersion)
	if _, err := os.Stat(jars); err == nil {
		return jars, nil
	}
	if err := errors.Join(need("mvn"), os.MkdirAll(filepath.Dir(jars), 0o700)); err != nil {
		return "", err
	}
	work, err := os.MkdirTemp(filepath.Dir(jars), "fetch-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(work)
	if err := os.WriteFile(filepath.Join(work, "pom.xml"), []byte(neo4jProject), 0o600); err != nil {
		return "", err
	}
	maven := exec.Command("mvn", "-B", "-q", "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies", "-DoutputDirectory=jars", "-DincludeScope=runtime")
	maven.Dir = work
	if output, err := maven.CombinedOutput(); err != nil {
		return "", fmt.Errorf("fetch Neo4j with Maven: %w\n%s", err, output)
	}
	if err := os.Rename(filepath.Join(work, "jars"), jars); err != nil && !errors.Is(err, os.ErrExist) {
		return "", err
	}
	return jars, nil
}

// Neo4j starts the Community edition. It also takes TLS, with bolt+s in the place of bolt.
func Neo4j() (*Server, error) {
	if err := need("java"); err != nil {
		return nil, err
	}
	jars, err := neo4jJars()
	if err != nil {
		return nil, err
	}
	s, err := newServer("neo4j")
	port, portErr := freePort()
	if err := errors.Join(err, portErr); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(s.Dir, "neo4j.conf"), fmt.Appendf(nil, neo4jSettings, port, s.Dir), 0o600); err != nil {
		return nil, err
	}
	s.URL = fmt.Sprint("bolt://127.0.0.1:", port)
	mainClass := "org.neo4j.server.Neo4jCommunity"
	if strings.HasPrefix(neo4jVersion, "5.") {
		mainClass = "org.neo4j.server.CommunityEntryPoint"
	}
	s.command = func() *exec.Cmd {
		// These flags trade peak speed for a cheap start.
		return exec.Command("java", "-Xmx768m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote",
			"-cp", filepath.Join(jars, "*"), mainClass, "--home-dir="+s.Dir, "--config-dir="+s.Dir)
	}
	const firstPassword = "neo4j"
	s.answers = func(ctx context.Context) error {
		return s.cypher(ctx, firstPassword, "system", `ALTER CURRENT USER SET PASSWORD FROM $old TO $new`, map[string]any{"old": firstPassword, "new": s.Secret})
	}
	if err := s.Start(); err != nil {
		return nil, err
	}
	s.answers = func(ctx context.Context) error { return s.cypher(ctx, s.Secret, "", `RETURN 1`, nil) }
	return s, s.await()
}

func (s *Server) cypher(ctx context.Context, password, database, statement string, args map[string]any) error {
	driver, err := neo4j.NewDriverWithContext(s.URL, neo4j.BasicAuth("neo4j", password, ""))
	if err != nil {
		return err
	}
	defer func() { _ = driver.Close(ctx) }()
	result, err := driver.NewSession(ctx, neo4j.SessionConfig{DatabaseName: database}).Run(ctx, statement, args)
	if err == nil {
		_, err = result.Consume(ctx)
	}
	return err
}
