package e2e

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"gyrus/test/gyrustest"
)

// userSystemd is a real `systemd --user`, with a home, a cgroup and a /run of its own.
type userSystemd struct {
	t      *testing.T
	env    []string
	cgroup *os.File
}

func newUserSystemd(t *testing.T, home string) userSystemd {
	mounted, _ := exec.Command("findmnt", "--noheadings", "--first-only", "--types", "cgroup2", "--output", "TARGET").Output()
	if _, err := os.Stat("/lib/systemd/systemd"); err != nil || len(mounted) == 0 || exec.Command("unshare", "--mount", "--cgroup", "true").Run() != nil {
		t.Skip("this test needs systemd, cgroups v2, and root to make a namespace for them")
	}
	dir, err := os.MkdirTemp(strings.TrimSpace(string(mounted)), "gyrus-test")
	if err != nil {
		t.Skip("this test needs to make a cgroup:", err)
	}
	cgroup, err := os.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cgroup.Close()
		_ = exec.Command("find", dir, "-type", "d", "-delete").Run()
	})
	return userSystemd{t, []string{"HOME=" + home, "XDG_RUNTIME_DIR=" + t.TempDir(), "DBUS_SESSION_BUS_ADDRESS="}, cgroup}
}

// logIn starts the manager, and returns what ends it.
func (u userSystemd) logIn() (logOut func()) {
	manager := exec.Command("unshare", "--mount", "--cgroup", "sh", "-ec",
		"mount -t tmpfs none /run; mkdir -p /run/systemd/system; mount -t cgroup2 none /sys/fs/cgroup; exec /lib/systemd/systemd --user")
	manager.Env = append([]string{"PATH=" + os.Getenv("PATH"), "SYSTEMD_LOG_TARGET=null"}, u.env...)
	manager.SysProcAttr = &syscall.SysProcAttr{UseCgroupFD: true, CgroupFD: int(u.cgroup.Fd())}
	if err := manager.Start(); err != nil {
		u.t.Skip("this test needs to start a process in a cgroup:", err)
	}
	logOut = func() {
		if manager.Process.Signal(syscall.SIGTERM) == nil {
			_ = manager.Wait()
		}
	}
	u.t.Cleanup(logOut)
	gyrustest.Eventually(u.t, "systemd to answer", func() bool { return u.serverPID() >= 0 })
	return logOut
}

// serverPID is 0 while the service has no process, and -1 if systemd does not answer.
func (u userSystemd) serverPID() int {
	show := exec.Command("systemctl", "--user", "show", "--property", "MainPID", "--value", "gyrus")
	show.Env = u.env
	said, _ := show.Output()
	pid, err := strconv.Atoi(strings.TrimSpace(string(said)))
	if err != nil {
		return -1
	}
	return pid
}

func TestServiceRunsUnderSystemd(t *testing.T) {
	home := t.TempDir()
	systemd := newUserSystemd(t, home)
	settings := []string{`GYRUS_LLM_KEY=a "b" 5% $x é\`, "HF_HUB_OFFLINE=1"}
	s := gyrustest.New(t, slices.Concat(systemd.env, settings, []string{"XDG_CACHE_HOME=" + home, "GYRUS_DATA=" + home + "/my 100% $data"})...)
	address, unit := strings.TrimPrefix(s.URL, "http://"), filepath.Join(home, ".config/systemd/user/gyrus.service")
	fails := func(cause string, args ...string) {
		t.Helper()
		if _, said, err := s.Try(args...); err == nil || !strings.Contains(said, cause) {
			t.Fatalf("%v: got %v and %q, want %q", args, err, said, cause)
		}
	}
	checkStatus := func(want string) {
		t.Helper()
		if got := s.Run("service", "status"); got != "The service is "+want+"." {
			t.Fatalf("got %q, want %s", got, want)
		}
	}
	awaitServer := func(earlier int) (pid int) {
		t.Helper()
		gyrustest.Eventually(t, "a new server", func() bool {
			if pid = systemd.serverPID(); pid <= 0 || pid == earlier {
				return false
			}
			response, err := http.Get(s.URL + "/readyz")
			return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
		})
		return pid
	}

	fails("systemd cannot be reached", "service", "install", "--listen", address)
	checkStatus("not installed")
	logOut := systemd.logIn()
	s.Run("service", "install", "--listen", address)
	pid := awaitServer(0)
	checkStatus("running")
	s.Run("remember", "The kiln fires at dawn.")
	environment, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	for _, setting := range settings {
		if !slices.Contains(strings.Split(string(environment), "\x00"), setting) {
			t.Errorf("the server did not get %s", setting)
		}
	}
	if info, err := os.Stat(unit); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("others can read the unit: %v, %v", info, err)
	}

	// An installation that cannot work leaves the earlier one.
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	fails("already in use", "service", "install", "--listen", taken.Addr().String())
	pid = awaitServer(pid)
	s.Run("service", "install", "--listen", address)
	pid = awaitServer(pid)

	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		if err := syscall.Kill(pid, signal); err != nil {
			t.Fatal(err)
		}
		pid = awaitServer(pid)
	}
	logOut()
	fails("systemd cannot be reached", "service", "uninstall")
	systemd.logIn()
	pid = awaitServer(pid)
	if found := s.Run("search", "kiln"); !strings.Contains(found, "fires at dawn") {
		t.Errorf("got %q", found)
	}

	s.Run("service", "uninstall")
	s.Run("service", "uninstall")
	checkStatus("not installed")
	if left, _ := filepath.Glob(filepath.Dir(unit) + "/*/gyrus.service"); len(left) > 0 || syscall.Kill(pid, 0) == nil {
		t.Errorf("the server or the links %v are left", left)
	}
}
