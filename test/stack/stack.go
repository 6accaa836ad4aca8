// Package stack starts real Qdrant, Neo4j, PgBouncer and llama.cpp servers for tests and benchmarks.
// Each listens on loopback only, wants a secret, and ends with this process.
package stack

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

// ErrMissing means that a program which the server needs is not installed.
var ErrMissing = errors.New("not on PATH")

// patience bounds a start.
const patience = 10 * time.Minute

// Server is one server, which can be killed and started again on its data.
type Server struct {
	// URL is its address, and Secret its API key or the password of the user neo4j.
	URL, Secret string
	// CA is the file of its certificate, which is self-signed.
	CA string
	// Dir holds its data and its log.
	Dir string

	command func() *exec.Cmd
	// user is who runs the command, or nil for this process's user.
	user *syscall.Credential
	// answers returns nil once the server is up.
	answers func(context.Context) error
	process *os.Process
	exited  chan struct{}
}

func newServer(name string) (*Server, error) {
	dir, err := os.MkdirTemp("", "gyrus-"+name+"-")
	if err != nil {
		return nil, err
	}
	s := &Server{Secret: rand.Text(), Dir: dir, CA: filepath.Join(dir, "public.crt")}
	return s, s.makeCertificate()
}

func (s *Server) keyFile() string { return filepath.Join(s.Dir, "private.key") }

func (s *Server) makeCertificate() error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "test"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
	}
	certificate, certificateErr := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	private, keyErr := x509.MarshalPKCS8PrivateKey(key)
	return errors.Join(certificateErr, keyErr,
		os.WriteFile(s.CA, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), 0o600),
		os.WriteFile(s.keyFile(), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}), 0o600))
}

func need(programs ...string) error {
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			return fmt.Errorf("%s is %w", program, ErrMissing)
		}
	}
	return nil
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

// Start runs the server unless it is running, and returns once it answers.
func (s *Server) Start() error {
	if s.process != nil {
		return nil
	}
	log, err := os.Create(s.logFile())
	if err != nil {
		return err
	}
	defer log.Close()
	cmd, exited := s.command(), make(chan struct{})
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = s.Dir, log, log, tiedToParent()
	cmd.SysProcAttr.Credential = s.user
	if err := cmd.Start(); err != nil {
		return err
	}
	s.process, s.exited = cmd.Process, exited
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	return s.await()
}

func (s *Server) logFile() string { return filepath.Join(s.Dir, "log") }

// await returns once the running server answers.
func (s *Server) await() error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	for {
		err := s.answers(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-time.After(250 * time.Millisecond):
			continue
		case <-s.exited:
		case <-ctx.Done():
		}
		s.Kill()
		output, _ := os.ReadFile(s.logFile())
		return fmt.Errorf("%s did not start: %w\n%s", s.URL, err, output)
	}
}

// PID is the id of the running process.
func (s *Server) PID() int { return s.process.Pid }

// Kill ends the server without warning, if it is running.
func (s *Server) Kill() {
	if s.process != nil {
		_ = s.process.Kill()
		<-s.exited
		s.process = nil
	}
}

// Freeze stops the server from answering while its connections stay open, until thaw is called.
func (s *Server) Freeze() (thaw func()) {
	process := s.process
	_ = process.Signal(syscall.SIGSTOP)
	return func() { _ = process.Signal(syscall.SIGCONT) }
}

// Close ends the server and deletes its data.
func (s *Server) Close() {
	s.Kill()
	_ = os.RemoveAll(s.Dir)
}
