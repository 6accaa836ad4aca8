package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"syscall"
	"time"

	"gyrus/internal/clients"
	"gyrus/internal/localpg"
	"gyrus/schemas"
)

const (
	// shutdownGrace is how long requests in flight may take to finish.
	shutdownGrace = 5 * time.Second
	// uploadTimeMax lets the largest document arrive at 1 Mbit/s. It does not bound an answer or a stream.
	uploadTimeMax = 5 * time.Minute
)

func (c *serveCommand) Run(ctx context.Context, a *app) error {
	if err := c.check(); err != nil {
		return err
	}
	listener, err := c.claim(a)
	if err != nil {
		return err
	}
	defer listener.Close()
	a.loadModels(ctx, a.log)
	if err := a.open(ctx); err != nil {
		return err
	}
	s, err := newServer(ctx, a, c)
	if err != nil {
		return err
	}
	if err := s.startJobs(ctx); err != nil {
		return err
	}
	return s.serve(ctx, listener)
}

// claim takes the data folder and the port, before anything slow is started.
func (c *serveCommand) claim(a *app) (net.Listener, error) {
	if a.DatabaseURL == "" {
		release, err := localpg.Claim(a.Data)
		if err != nil {
			return nil, err
		}
		a.onClose(release)
	}
	listener, err := net.Listen("tcp", c.Listen)
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("%s is already in use; stop what listens there, or choose another port with --listen", c.Listen)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %q, which should be HOST:PORT: %w", c.Listen, err)
	}
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	local := "http://" + address.String()
	a.PublicURL = cmp.Or(a.PublicURL, local)
	a.noteAddresses(local)
	return listener, nil
}

// startJobs starts River. Jobs are safe to cut short, so stopping cancels them.
func (s *server) startJobs(ctx context.Context) error {
	jobs, err := s.schedule.Client()
	if err != nil {
		return fmt.Errorf("set up the background jobs: %w", err)
	}
	s.onClose(func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
		defer cancel()
		_ = jobs.StopAndCancel(ctx)
	})
	return jobs.Start(context.WithoutCancel(ctx))
}

func (s *server) serve(ctx context.Context, listener net.Listener) error {
	passwordLink, err := s.firstPasswordLink(ctx)
	if err != nil {
		return fmt.Errorf("make the owner's password link: %w", err)
	}
	listening := &http.Server{
		Handler: s.handler(), ReadHeaderTimeout: 10 * time.Second, ReadTimeout: uploadTimeMax, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- listening.Serve(listener) }()
	go s.announce(ctx, passwordLink)
	go func() {
		if err := s.vault.RereadStale(ctx); err != nil && ctx.Err() == nil {
			s.log.WarnContext(ctx, "updating the notes' links failed; the next start tries again", "error", err)
		}
	}()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if listening.Shutdown(grace) != nil {
		return listening.Close()
	}
	return nil
}

// firstPasswordLink returns a link with which the owner sets a password, or "" if there is one already.
func (s *server) firstPasswordLink(ctx context.Context) (string, error) {
	set, err := s.accounts.HasPassword(ctx, schemas.User{ID: s.owner.UserID, Name: s.owner.Name})
	if set || err != nil {
		return "", err
	}
	return s.accounts.PasswordLink(ctx, s.owner.UserID)
}

// announce prints the address and the next step, below any download's progress.
func (s *server) announce(ctx context.Context, passwordLink string) {
	select {
	case <-s.models.Settled():
	case <-ctx.Done():
		return
	}
	fmt.Printf("Gyrus is serving at %s (MCP at %[1]s/mcp).\n", s.PublicURL)
	for _, line := range s.models.Degraded() {
		fmt.Println(line)
	}
	if passwordLink != "" {
		fmt.Printf("\nTo use the dashboard, set your password at this one-time link:\n  %s\n", passwordLink)
	}
	if keys, err := s.engine.Credentials(ctx, s.owner, schemas.APIKey); err == nil {
		next := "Next, in another terminal:"
		if len(keys) > 0 {
			next = "To connect another client:"
		}
		fmt.Printf("\n%s\n  %s\n", next, s.commandLine("connect", clients.ClaudeCode))
		fmt.Printf("Or, to connect all the clients that are installed here:\n  %s\n", s.commandLine("setup"))
	}
}
