package stack

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/jackc/pgx/v5/pgconn"
)

// bouncerSettings pool in transaction mode. Taking the server's sessions in turn shows what relies on staying in one.
const bouncerSettings = `[databases]
gyrus = host=%s port=%d dbname=%s user=%s %s
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = plain
auth_file = users
pool_mode = transaction
server_round_robin = 1
`

// PgBouncer starts the pgbouncer on PATH, or Debian's, in front of a database.
func PgBouncer(databaseURL string) (*Server, error) {
	program := "/usr/sbin/pgbouncer"
	if need(program) != nil {
		program = "pgbouncer"
	}
	if err := need(program); err != nil {
		return nil, err
	}
	database, parseErr := pgconn.ParseConfig(databaseURL)
	s, err := newServer("pgbouncer")
	port, portErr := freePort()
	if err := errors.Join(parseErr, err, portErr); err != nil {
		return nil, err
	}
	password := ""
	if database.Password != "" {
		password = "password='" + database.Password + "'"
	}
	settings := fmt.Appendf(nil, bouncerSettings, database.Host, database.Port, database.Database, database.User, password, port)
	if err := errors.Join(
		os.WriteFile(filepath.Join(s.Dir, "pgbouncer.ini"), settings, 0o600),
		os.WriteFile(filepath.Join(s.Dir, "users"), fmt.Appendf(nil, "\"gyrus\" %q\n", s.Secret), 0o600),
	); err != nil {
		return nil, err
	}
	args := []string{"pgbouncer.ini"}
	if os.Geteuid() == 0 { // It refuses to run as root. The private Postgres then runs as nobody too.
		args = append(args, "--user", "nobody")
	}
	s.URL = fmt.Sprintf("postgres://gyrus:%s@127.0.0.1:%d/gyrus?sslmode=disable", s.Secret, port)
	s.command = func() *exec.Cmd { return exec.Command(program, args...) }
	s.answers = func(ctx context.Context) error {
		conn, err := pgconn.Connect(ctx, s.URL)
		if err != nil {
			return err
		}
		return conn.Close(ctx)
	}
	return s, s.Start()
}
