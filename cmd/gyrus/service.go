package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/kardianos/service"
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
{{end}}Restart=always
RestartSec=5
# Only Gyrus gets the signal, and it stops its Postgres last.
KillMode=mixed

[Install]
WantedBy=default.target
`

// userAgent replaces the library's property list. Without ProcessType, launchd throttles the server
// that each prompt waits for. ExitTimeOut leaves it the time to stop its Postgres.
const userAgent = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>Label</key><string>{{Name}}</string>
	<key>ProgramArguments</key>
	<array><string>{{Path | html}}</string>{{range Arguments}}<string>{{. | html}}</string>{{end}}</array>
	<key>EnvironmentVariables</key>
	<dict>
{{range EnvVars}}{{.}}
{{end}}	</dict>
	<key>RunAtLoad</key><true/>
	<key>KeepAlive</key><true/>
	<key>ProcessType</key><string>Interactive</string>
	<key>ExitTimeOut</key><integer>60</integer>
	<key>StandardOutPath</key><string>{{StandardOutPath | html}}</string>
	<key>StandardErrorPath</key><string>{{StandardErrorPath | html}}</string>
</dict>
</plist>
`

// userService describes the server to launchd or systemd.
func userService(a *app) (service.Service, error) {
	config := &service.Config{
		Name: "gyrus", Description: "Gyrus memory server", Executable: program(), Arguments: []string{"serve", "--data", a.Data}, EnvVars: serviceSettings(),
		Option: service.KeyValue{"UserService": true, "LogDirectory": a.Data, "SystemdScript": userUnit, "LaunchdConfig": userAgent},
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
	read := regexp.MustCompile(`^(GYRUS_\w+|HF_\w+|PG[A-Z]+|SSL_CERT_\w+|(?i:https?_proxy|no_proxy)|PATH|XDG_CACHE_HOME|BRAVE_SEARCH_API_KEY)$`)
	kept := map[string]string{}
	for _, setting := range os.Environ() {
		name, value, _ := strings.Cut(setting, "=")
		if read.MatchString(name) && !slices.Contains([]string{"GYRUS_DATA", "GYRUS_URL", "GYRUS_KEY"}, name) {
			kept[name] = value
		}
	}
	return kept
}

// reachManager fails if this shell cannot reach the user's systemd. The library takes that for "not installed".
func reachManager(ctx context.Context) error {
	if runtime.GOOS != "linux" {
		return nil
	}
	if said, err := exec.CommandContext(ctx, "systemctl", "show-environment", "--user").CombinedOutput(); err != nil {
		return fmt.Errorf("this user's systemd cannot be reached, as in a container or after su or sudo: %s", cmp.Or(string(bytes.TrimSpace(said)), err.Error()))
	}
	return nil
}

// serviceState returns "running", "stopped" or "not installed".
func serviceState(ctx context.Context, s service.Service) (string, error) {
	switch status, err := s.Status(); {
	case status == service.StatusRunning:
		return running, nil
	case runtime.GOOS == "linux":
		home, _ := os.UserHomeDir()
		if _, err := os.Stat(filepath.Join(home, ".config/systemd/user/gyrus.service")); err != nil {
			return notInstalled, nil //nolint:nilerr // There is no unit.
		}
		return stopped, reachManager(ctx)
	case errors.Is(err, service.ErrNotInstalled):
		return notInstalled, nil
	case err != nil:
		return "", fmt.Errorf("asking %s about the service: %w", s.Platform(), err)
	}
	return stopped, nil
}

const running, stopped, notInstalled = "running", "stopped", "not installed"

type serviceInstall struct {
	Listen string `env:"GYRUS_LISTEN" placeholder:"HOST:PORT" help:"The address to listen on. Default: 127.0.0.1:7437."`
}

func (*serviceInstall) Run(ctx context.Context, a *app, command *kong.Context) error {
	// The service gets its settings as variables, also those that were given as flags.
	for _, given := range command.Path {
		if flag := given.Flag; flag != nil && len(flag.Envs) > 0 {
			_ = os.Setenv(flag.Envs[0], fmt.Sprint(command.FlagValue(flag))) // No argument holds a NUL.
		}
	}
	var server cli
	if _, err := newParser(&server).Parse([]string{"serve"}); err != nil {
		return err
	}
	s, err := userService(a)
	if err := cmp.Or(err, server.Serve.check(), reachManager(ctx)); err != nil {
		return err
	}
	before, err := serviceState(ctx, s)
	if err != nil {
		return err
	}
	_ = s.Stop() // It may not be running.
	if err := tryClaim(&server); err != nil {
		if before == running {
			return errors.Join(err, s.Start())
		}
		return err
	}
	if before != notInstalled {
		if err := s.Uninstall(); err != nil {
			return fmt.Errorf("removing the earlier service: %w", err)
		}
	}
	// The service's file may hold secrets.
	defer syscall.Umask(syscall.Umask(0o077))
	if err := s.Install(); err != nil {
		return fmt.Errorf("installing the service with %s: %w", s.Platform(), err)
	}
	if err := s.Start(); err != nil {
		return fmt.Errorf("starting the service: %w", err)
	}
	fmt.Printf("Gyrus is starting, and will start at each login.\nTo see whether it is ready: %s\nTo use the dashboard:        %s\n", a.commandLine("ready"), a.commandLine("sign-in"))
	return nil
}

// tryClaim fails as the server would if its port or its data folder is taken. It makes the folder, and notes the address there.
func tryClaim(server *cli) error {
	a := newApp(server.Settings)
	defer a.close()
	listener, err := server.Serve.claim(a)
	if err != nil {
		return err
	}
	return listener.Close()
}

type serviceStatus struct{}

func (*serviceStatus) Run(ctx context.Context, a *app) error {
	s, err := userService(a)
	if err != nil {
		return err
	}
	state, err := serviceState(ctx, s)
	if err != nil {
		return err
	}
	// A server that keeps failing and being started again also counts as running.
	listening := state == running && listens(ctx, a.localAddress())
	return a.print(map[string]any{"status": state, "listening": listening}, func(w io.Writer) {
		row(w, "The service is "+state+".")
		if state == running && !listening {
			log := "`journalctl --user -u gyrus`"
			if runtime.GOOS != "linux" {
				log = filepath.Join(a.Data, "gyrus.err.log")
			}
			row(w, "Nothing listens at "+a.localAddress()+" yet. If that lasts, see "+log+".")
		}
	})
}

func listens(ctx context.Context, address string) bool {
	connection, err := new(net.Dialer).DialContext(ctx, "tcp", strings.TrimPrefix(address, "http://"))
	return err == nil && connection.Close() == nil
}

type serviceUninstall struct{}

func (*serviceUninstall) Run(ctx context.Context, a *app) error {
	s, err := userService(a)
	if err != nil {
		return err
	}
	state, err := serviceState(ctx, s)
	if err == nil && state != notInstalled {
		_ = s.Stop() // It may not be running.
		err = s.Uninstall()
	}
	if err != nil {
		return fmt.Errorf("removing the service: %w", err)
	}
	fmt.Printf("The service is not installed. The data in %s stays.\n", a.Data)
	return nil
}
