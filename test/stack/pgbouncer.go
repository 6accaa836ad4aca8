package stack

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/jackc/pgx/v5/pgconn"

	"gyrus/internal/localpg"
)

// bouncerSettings pool in transaction mode. Taking the server's sessions in turn shows what relies on staying in one.
const bouncerSettings = `[databases]
gyrus = host=%s dbname=postgres
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = plain
auth_file = users
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
`

// PgBouncer starts the pgbouncer on PATH, or Debian's, in front of a new Postgres. Call stop instead of Close.
func PgBouncer(ctx context.Context) (s *Server, stop func(), err error) {
	program := "/usr/sbin/pgbouncer"
	if need(program) != nil {
		program = "pgbouncer"
	}
	if err := need(program); err != nil {
		return nil, nil, err
	}
	if s, err = newServer("pgbouncer"); err != nil {
		return nil, nil, err
	}
	postgres, err := localpg.Open(ctx, localpg.Config{Dir: s.Dir, Throwaway: true})
	if err != nil {
		return nil, nil, err
	}
	stop = func() {
		s.Kill()
		_ = postgres.Close()
		s.Close()
	}
	if err := s.configureBouncer(postgres.URL()); err != nil {
		stop()
		return nil, nil, err
	}
	s.command = func() *exec.Cmd { return exec.Command(program, "pgbouncer.ini") }
	s.answers = func(ctx context.Context) error {
		conn, err := pgconn.Connect(ctx, s.URL)
		if err != nil {
			return err
		}
		return conn.Close(ctx)
	}
	if err := s.Start(); err != nil {
		stop()
		return nil, nil, err
	}
	return s, stop, nil
}

func (s *Server) configureBouncer(databaseURL string) error {
	database, parseErr := pgconn.ParseConfig(databaseURL)
	port, portErr := freePort()
	if err := errors.Join(parseErr, portErr); err != nil {
		return err
	}
	s.URL = fmt.Sprintf("postgres://gyrus:%s@127.0.0.1:%d/gyrus?sslmode=disable", s.Secret, port)
	settings, users := filepath.Join(s.Dir, "pgbouncer.ini"), filepath.Join(s.Dir, "users")
	err := errors.Join(
		os.WriteFile(settings, fmt.Appendf(nil, bouncerSettings, database.Host, port), 0o600),
		os.WriteFile(users, fmt.Appendf(nil, "%q %q\n", database.User, s.Secret), 0o600))
	if os.Geteuid() == 0 { // It refuses to run as root. Postgres then runs as nobody too.
		const nobody = 65534
		s.user = &syscall.Credential{Uid: nobody, Gid: nobody}
		err = errors.Join(err, os.Chown(s.Dir, nobody, nobody), os.Chown(settings, nobody, nobody), os.Chown(users, nobody, nobody))
	}
	return err
}
