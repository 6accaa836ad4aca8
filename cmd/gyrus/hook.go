package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"gyrus/internal/bridge"
	"gyrus/internal/capture"
	"gyrus/internal/hook"
	"gyrus/internal/project"
	"gyrus/internal/vec"
	"gyrus/schemas"
)

// sendingTime is how long a sender may go on after its hook has ended.
const sendingTime = 10 * time.Minute

// hookFlags are those that `gyrus connect` and `gyrus setup` pass on to the hook.
type hookFlags struct {
	Capture    bool `help:"Store each Claude Code conversation as Moments, and have the agent keep what it taught."`
	PerProject bool `help:"Use the workspace of the repository that Claude Code runs in, made on first use."`
}

func (f hookFlags) args() (args []string) {
	if f.Capture {
		args = append(args, "--capture")
	}
	if f.PerProject {
		args = append(args, "--per-project")
	}
	return args
}

// key is one that can write only if the hook has to.
func (f hookFlags) key() keptKey {
	if f.Capture || f.PerProject {
		return captureKey
	}
	return hookKey
}

type hookCommand struct {
	Remote    remoteSettings `embed:""`
	Flags     hookFlags      `embed:""`
	Workspace string         `placeholder:"ID" help:"The workspace's id or name. Default: the key's first."`
	Timeout   time.Duration  `env:"GYRUS_HOOK_TIMEOUT" default:"2s" help:"How long a prompt may wait for its memories. Default: ${default}."`
	Send      bool           `help:"Send the captured conversations that are waiting, and say what fails."`
	Session   string         `hidden:"" help:"With --send: first read the rest of this conversation."`
}

// Run always succeeds on an event. Claude Code discards the prompt on exit status 2, which is also that of a panic.
func (c *hookCommand) Run(ctx context.Context, a *app) error {
	if c.Send {
		return c.send(ctx, a)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, c.Timeout, fmt.Errorf("there was no answer within %s", c.Timeout))
	defer cancel()
	var answer []byte
	err := untilDone(ctx, func() (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("internal error: %v", cause)
			}
		}()
		answer, err = c.answer(ctx, a, os.Stdin)
		return err
	})
	if err != nil {
		fmt.Fprintln(os.Stderr, "gyrus: no memories were added:", err)
		return nil
	}
	_, _ = os.Stdout.Write(answer)
	return nil
}

func (c *hookCommand) answer(ctx context.Context, a *app, input io.Reader) ([]byte, error) {
	var data json.RawMessage
	var event capture.Event
	if err := json.NewDecoder(io.LimitReader(input, hook.EventBytesMax)).Decode(&data); err != nil || json.Unmarshal(data, &event) != nil {
		return nil, fmt.Errorf("standard input must be a Claude Code hook event, as JSON of at most %d bytes", hook.EventBytesMax)
	}
	switch {
	case event.Captures() && c.Flags.Capture:
		return c.capture(ctx, a, event)
	case event.Name != "SessionStart" && event.Name != "UserPromptSubmit":
		return nil, nil
	case c.Flags.Capture && !c.outbox(a).IsEmpty():
		if _, err := startSender(""); err != nil {
			return nil, err
		}
	}
	return c.recall(ctx, a, event, data)
}

// recall answers an event with memories.
func (c *hookCommand) recall(ctx context.Context, a *app, event capture.Event, data []byte) ([]byte, error) {
	remote, err := c.Remote.remote(ctx, a, c.Flags.key())
	if err != nil {
		return nil, err
	}
	h := hook.Hook{Call: remote.Call, Workspace: c.Workspace, Dir: cacheFolder("conversations")}
	if c.perProject() {
		if h.Workspace, err = projectWorkspace(ctx, remote, event.Folder); err != nil {
			return nil, err
		}
	}
	return h.Answer(ctx, bytes.NewReader(data))
}

func (c *hookCommand) perProject() bool { return c.Flags.PerProject && c.Workspace == "" }

// projectAt returns the project that Claude Code was started in. The agent may have moved to another folder since.
func projectAt(ctx context.Context, folder string) (schemas.Project, error) {
	return project.Of(ctx, cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), folder))
}

func projectWorkspace(ctx context.Context, remote bridge.Remote, folder string) (string, error) {
	p, err := projectAt(ctx, folder)
	if err != nil {
		return "", err
	}
	return remote.OpenProject(ctx, p)
}

// capture puts what is new into the outbox, has that sent, and after substantial work asks the agent to reflect.
// It waits for each of the three for a quarter of the timeout at most. The sender finishes the first two by itself.
func (c *hookCommand) capture(ctx context.Context, a *app, event capture.Event) ([]byte, error) {
	target := capture.Target{Workspace: c.Workspace}
	if c.perProject() {
		p, err := projectAt(ctx, event.Folder)
		if err != nil {
			return nil, err
		}
		target.Project = &p
	}
	patience := c.Timeout / 4
	reading, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	reflectionDue, err := c.outbox(a).Collect(reading, event, target)
	sent, startErr := startSender(event.Session)
	if err = cmp.Or(err, startErr); err != nil {
		return nil, err
	}
	select {
	case <-sent: //nolint:errcheck // What the sender could not send stays in the outbox.
	case <-time.After(patience):
	}
	if !reflectionDue {
		return nil, nil
	}
	remote, err := c.Remote.remote(ctx, a, captureKey)
	if err != nil {
		return nil, err
	}
	asking, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return c.outbox(a).AskToReflect(asking, remote, event.Session, target)
}

// startSender runs this command again with --send, in a process that outlives the hook and Claude Code.
func startSender(session string) (done <-chan error, _ error) {
	sender := exec.Command(program(), append(os.Args[1:], "--send", "--session="+session)...)
	sender.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := sender.Start(); err != nil {
		return nil, fmt.Errorf("starting the sender: %w", err)
	}
	ended := make(chan error, 1)
	go func() { ended <- sender.Wait() }()
	return ended, nil
}

func (c *hookCommand) send(ctx context.Context, a *app) (err error) {
	ctx, cancel := context.WithTimeout(ctx, sendingTime)
	defer cancel()
	outbox := c.outbox(a)
	if c.Session != "" {
		err = outbox.ReadRest(ctx, c.Session)
	}
	if outbox.IsEmpty() {
		return err
	}
	remote, sendErr := c.Remote.remote(ctx, a, captureKey)
	if sendErr == nil {
		sendErr = outbox.Send(ctx, remote)
	}
	return cmp.Or(err, sendErr)
}

// outbox is in the data folder. With a key of its own, the hook may be on another machine, and must not make one there.
func (c *hookCommand) outbox(a *app) capture.Outbox {
	if c.Remote.Key == "" {
		return capture.Outbox{Dir: filepath.Join(a.Data, "outbox")}
	}
	return capture.Outbox{Dir: cacheFolder(fmt.Sprintf("outbox-%016x", vec.Key(c.Remote.Key)))}
}

// cacheFolder is empty for a user who has none.
func cacheFolder(name string) string {
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(cache, "gyrus", name)
}
