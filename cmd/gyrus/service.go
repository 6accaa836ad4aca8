package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/kardianos/service"

	"gyrus/internal/localpg"
)

type serviceCommand struct {
	Install   serviceInstall   `cmd:"" help:"Run the server in the background, now and from each login, with this shell's GYRUS_ settings."`
	Status    serviceStatus    `cmd:"" help:"Say whether the background server is installed and running."`
	Uninstall serviceUninstall `cmd:"" help:"Stop the background server, and no longer start it. The data stays."`
}

// userUnit replaces the library's unit, which is wanted by a target that a user's systemd does not have.
const userUnit = `[Unit]
Description={{Description}}

[Service]
ExecStart={{Path | cmd}}{{range Arguments}} {{. | cmd}}{{end}}
{{range EnvVars}}{{.}}
{{end}}Restart=on-failure
RestartSec=5
# Only Gyrus gets the signal, and it stops its Postgres last.
KillMode=mixed

[Install]
WantedBy=default.target
`

// userService describes the server to launchd or systemd.
func userService(a *app) (service.Service, error) {
	config := &service.Config{
		Name: "gyrus", Description: "Gyrus memory server", Executable: program(), Arguments: []string{"serve", "--data", a.Data}, EnvVars: serviceSettings(),
		Option: service.KeyValue{"UserService": true, "RunAtLoad": true, "LogDirectory": a.Data, "SystemdScript": userUnit},
	}
	if runtime.GOOS == "linux" {
		// In a unit, % and \ are special everywhere, and $ in arguments.
		config.Executable = strings.NewReplacer("%", "%%", `\`, `\\`).Replace(config.Executable)
		config.Arguments[2] = strings.NewReplacer("%", "%%", `\`, `\\`, "$", "$$").Replace(a.Data)
		for name, value := range config.EnvVars {
			config.EnvVars[name] = strconv.Quote(strings.ReplaceAll(value, "%", "%%"))
		}
	}
	// The first is launchd or systemd. The library's others have no services for a user.
	return service.AvailableSystems()[0].New(nil, config)
}

// serviceSettings are the variables that the server would read if it were started in this shell.
func serviceSettings() map[string]string {
	kept := map[string]string{}
	for _, setting := range os.Environ() {
		name, value, _ := strings.Cut(setting, "=")
		isServers := strings.HasPrefix(name, "GYRUS_") && !slices.Contains([]string{"GYRUS_DATA", "GYRUS_URL", "GYRUS_KEY"}, name)
		if isServers || slices.Contains([]string{"PATH", "XDG_CACHE_HOME", "BRAVE_SEARCH_API_KEY"}, name) {
			kept[name] = value
		}
	}
	return kept
}

type serviceInstall struct{}

func (*serviceInstall) Run(a *app) error {
	s, err := userService(a)
	if err != nil {
		return err
	}
	status, err := s.Status()
	if status != service.StatusRunning && a.DatabaseURL == "" && localpg.Served(a.Data) {
		return fmt.Errorf("a server is already running on %s; stop it first", a.Data)
	}
	if !errors.Is(err, service.ErrNotInstalled) {
		// It is installed anew, with today's settings. If there was nothing to remove, Install says what is wrong.
		_ = removeService(s)
	}
	// The service's file may hold secrets.
	defer syscall.Umask(syscall.Umask(0o077))
	if err := os.MkdirAll(a.Data, 0o700); err != nil {
		return err
	}
	if err := s.Install(); err != nil {
		return fmt.Errorf("installing the service with %s: %w", s.Platform(), err)
	}
	if err := s.Start(); err != nil {
		return fmt.Errorf("starting the service: %w", err)
	}
	fmt.Printf("Gyrus is starting, and will start at each login.\nTo see whether it is ready: %s\nTo use the dashboard:        %s\n", a.commandLine("ready"), a.commandLine("sign-in"))
	return nil
}

func removeService(s service.Service) error {
	_ = s.Stop() // It may not be running.
	return s.Uninstall()
}

type serviceStatus struct{}

func (*serviceStatus) Run(a *app) error {
	s, err := userService(a)
	if err != nil {
		return err
	}
	state := "stopped"
	switch status, err := s.Status(); {
	case errors.Is(err, service.ErrNotInstalled):
		state = "not installed"
	case err != nil:
		return fmt.Errorf("asking %s about the service: %w", s.Platform(), err)
	case status == service.StatusRunning:
		state = "running"
	}
	return a.print(map[string]string{"status": state}, func(w io.Writer) { row(w, "The service is "+state+".") })
}

type serviceUninstall struct{}

func (*serviceUninstall) Run(a *app) error {
	s, err := userService(a)
	if err != nil {
		return err
	}
	_, statusErr := s.Status()
	if err := removeService(s); err != nil && !errors.Is(statusErr, service.ErrNotInstalled) {
		return fmt.Errorf("removing the service: %w", err)
	}
	fmt.Printf("The service is not installed. The data in %s stays.\n", a.Data)
	return nil
}
