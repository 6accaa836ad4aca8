package localpg

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	nobody       = 65534 // runs Postgres, which refuses to run as root
	maxSocketDir = 80    // leaves room for the socket's name in sun_path
)

var settings = []string{
	"listen_addresses=", "port=5432", "jit=off", "shared_buffers=16MB", "autovacuum_max_workers=1", "max_parallel_workers_per_gather=0",
	"max_logical_replication_workers=0",
	// Statements, parameters and error messages can all quote stored text.
	"log_min_messages=fatal", "log_min_error_statement=panic", "log_error_verbosity=terse", "log_checkpoints=off",
}

// cluster is the files and processes of one Postgres.
type cluster struct {
	cfg                    Config
	dir, data, socket, bin string
}

func newCluster(dir string, cfg Config) (*cluster, error) {
	c := &cluster{cfg: cfg, dir: dir, data: filepath.Join(dir, "data"), socket: dir}
	if len(dir) > maxSocketDir || strings.ContainsAny(dir, `," `) {
		c.socket = fmt.Sprintf("/tmp/gyrus-%.12x", sha256.Sum256([]byte(dir)))
	}
	return c, cmp.Or(privateDir(dir), privateDir(c.socket))
}

// privateDir makes a folder that only Postgres's user can enter.
func privateDir(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	owner, me := int(info.Sys().(*syscall.Stat_t).Uid), os.Geteuid()
	if ours := owner == me || me == 0 && owner == nobody; !ours || !info.IsDir() {
		return fmt.Errorf("%s is a link or belongs to another user; run gyrus as its owner", dir)
	}
	if me == 0 {
		if err := os.Lchown(dir, nobody, nobody); err != nil {
			return err
		}
	}
	return os.Chmod(dir, 0o700)
}

func (c *cluster) url() string {
	return "postgres://gyrus@/postgres?" + url.Values{"host": {c.socket}, "port": {"5432"}, "sslmode": {"disable"}}.Encode()
}

func (c *cluster) answers(ctx context.Context) bool {
	conn, err := pgconn.Connect(ctx, c.url())
	if err == nil {
		_ = conn.Close(ctx)
	}
	return err == nil
}

// run starts Postgres and restarts it whenever it dies, until stop is called.
func (c *cluster) run(ctx context.Context) (stop func(), err error) {
	major, err := c.major()
	if err != nil {
		return nil, err
	}
	if c.bin, err = binaries(ctx, major, c.cfg.Progress); err != nil {
		return nil, err
	}
	if major == anyMajor {
		_, _ = fmt.Fprintf(c.cfg.Progress, "Starting an empty database in %s\n", filepath.Dir(c.dir))
		if err := c.create(ctx); err != nil {
			return nil, err
		}
	}
	p, err := c.start(ctx)
	if err != nil {
		return nil, err
	}
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-life.Done():
				p.stop()
				return
			case <-p.exited:
			}
			if next, err := c.start(life); err == nil {
				p = next
			} else if life.Err() == nil {
				_, _ = fmt.Fprintf(c.cfg.Progress, "Restarting Postgres: %v\n", err)
				time.Sleep(time.Second)
			}
		}
	}()
	return func() { cancel(); <-stopped }, nil
}

// major returns the version that made the data folder, or anyMajor if there is none yet.
// A folder from a Postgres that is too old is moved aside. Gyrus's tables were never completed there, so it holds no memories.
func (c *cluster) major() (int, error) {
	version, err := os.ReadFile(filepath.Join(c.data, "PG_VERSION"))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return 0, err
	}
	major := majorOf(string(version))
	if major == anyMajor || major >= OldestMajor {
		return major, nil
	}
	aside := fmt.Sprint(c.data, "-", major, "-", time.Now().Unix())
	_, _ = fmt.Fprintf(c.cfg.Progress, "Gyrus needs Postgres %d or later. Moving the unused folder of Postgres %d to %s\n", OldestMajor, major, aside)
	return anyMajor, os.Rename(c.data, aside)
}

// create runs initdb beside the data folder, so a half-made one is never used.
func (c *cluster) create(ctx context.Context) error {
	abandoned, _ := filepath.Glob(filepath.Join(c.dir, "new-*"))
	for _, dir := range abandoned {
		_ = os.RemoveAll(dir)
	}
	fresh := filepath.Join(c.dir, fmt.Sprint("new-", time.Now().UnixNano()))
	args := []string{"-D", fresh, "-U", "gyrus", "-A", "trust", "-E", "UTF8", "--locale=C"}
	if runtime.GOOS == "linux" {
		args = append(args, "--lc-ctype=C.UTF-8")
	}
	if c.cfg.Throwaway {
		args = append(args, "--no-sync")
	}
	p, err := c.spawn("initdb", args...)
	if err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		p.stop()
		return ctx.Err()
	case <-p.exited:
	}
	if !p.cmd.ProcessState.Success() {
		return c.failure("initdb")
	}
	return os.Rename(fresh, c.data)
}

func (c *cluster) start(ctx context.Context) (*process, error) {
	if err := errors.Join(privateDir(c.socket), c.clearOrphan(ctx)); err != nil {
		return nil, err
	}
	args := []string{"-D", c.data, "-k", c.socket}
	for _, s := range settings {
		args = append(args, "-c", s)
	}
	if c.cfg.Throwaway {
		args = append(args, "-F", "-N", "300", "--full_page_writes=off")
	}
	// Backends of a killed Postgres block a new one until they have exited.
	for giveUp := time.Now().Add(2 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		p, err := c.spawn("postgres", args...)
		if err != nil {
			return nil, err
		}
		err = poll(ctx, func() (bool, error) {
			select {
			case <-p.exited:
				return false, c.failure("postgres")
			default:
				return c.answers(ctx), nil
			}
		})
		if err == nil {
			return p, nil
		}
		p.stop()
		if ctx.Err() != nil || time.Now().After(giveUp) {
			return nil, err
		}
	}
}

// clearOrphan stops a Postgres whose owner died, and removes its lock files.
// A pid is trusted only while the socket listens, since pids are reused.
func (c *cluster) clearOrphan(ctx context.Context) error {
	pidFile, socket := filepath.Join(c.data, "postmaster.pid"), filepath.Join(c.socket, ".s.PGSQL.5432")
	text, err := os.ReadFile(pidFile)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	line, _, _ := strings.Cut(string(text), "\n")
	if pid, _ := strconv.Atoi(line); pid > 1 && listens(socket) {
		_ = syscall.Kill(pid, syscall.SIGINT)
		if err := poll(ctx, func() (bool, error) { return !listens(socket), nil }); err != nil {
			return err
		}
	}
	return errors.Join(os.RemoveAll(pidFile), os.RemoveAll(socket+".lock"))
}

func (c *cluster) logPath() string { return filepath.Join(c.dir, "postgres.log") }

func (c *cluster) failure(program string) error {
	text, _ := os.ReadFile(c.logPath())
	return fmt.Errorf("%s failed: %s", program, strings.Join(strings.Fields(string(text[max(0, len(text)-500):])), " "))
}

type process struct {
	cmd    *exec.Cmd
	exited chan struct{}
}

func (c *cluster) spawn(program string, args ...string) (*process, error) {
	log, err := os.OpenFile(c.logPath(), os.O_CREATE|os.O_WRONLY|os.O_TRUNC|os.O_APPEND|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()
	cmd := exec.Command(filepath.Join(c.bin, program), args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = "/", log, log
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C", "TZ=UTC"}
	// Its own group keeps Ctrl-C from stopping Postgres before its clients.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if os.Geteuid() == 0 {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	tieToParent(cmd.SysProcAttr)
	p, started := &process{cmd, make(chan struct{})}, make(chan error)
	go func() {
		// The parent-death signal follows the thread that started the child.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(p.exited)
		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait()
		}
	}()
	return p, <-started
}

func (p *process) stop() {
	_ = p.cmd.Process.Signal(syscall.SIGINT)
	<-p.exited
}

func listens(socket string) bool {
	conn, err := net.Dial("unix", socket)
	if err == nil {
		_ = conn.Close()
	}
	return !errors.Is(err, syscall.ECONNREFUSED) && !errors.Is(err, syscall.ENOENT)
}
