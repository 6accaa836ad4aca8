// Package project tells which repository a folder belongs to.
package project

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gyrus/internal/text"
	"gyrus/schemas"
)

const nameMax = 80

// Of returns a folder's project: its repository, which worktrees and clones share, or else the folder itself.
func Of(ctx context.Context, folder string) (schemas.Project, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return schemas.Project{}, fmt.Errorf("finding the project's folder: %w", err)
	}
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		folder = resolved
	} else {
		// Claude Code keeps its worktrees in the repository, and deletes them when their work is done.
		folder, _, _ = strings.Cut(folder, "/.claude/worktrees/")
	}
	gitDir, err := git(ctx, folder, "rev-parse", "--path-format=absolute", "--git-common-dir")
	if gitDir == "" {
		return InFolder(folder), err
	}
	p := InFolder(strings.TrimSuffix(gitDir, string(filepath.Separator)+".git"))
	if p.Remote, err = remoteOf(ctx, gitDir); p.Remote != "" {
		p.Name = text.Shorten(path.Base(p.Remote), nameMax)
	}
	return p, err
}

// InFolder returns the project that a folder is by itself, without looking at it.
func InFolder(folder string) schemas.Project {
	folder = text.Storable(folder)
	return schemas.Project{Folder: folder, Name: text.Shorten(filepath.Base(folder), nameMax)}
}

// git returns what a command prints, or nothing if git refuses it or is not installed.
func git(ctx context.Context, folder string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-C", folder}, args...)...)
	// Inside one of git's own hooks, these would lead to another repository than the folder's.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return strings.HasPrefix(setting, "GIT_DIR=") || strings.HasPrefix(setting, "GIT_COMMON_DIR=") || strings.HasPrefix(setting, "GIT_WORK_TREE=")
	})
	output, err := cmd.Output()
	if _, refused := errors.AsType[*exec.ExitError](err); ctx.Err() == nil && (refused || errors.Is(err, exec.ErrNotFound)) {
		return "", nil
	} else if err != nil {
		return "", fmt.Errorf("asking git about %s: %w", folder, err)
	}
	return strings.TrimSuffix(string(output), "\n"), nil
}

// remoteOf returns the address of a repository's origin, or else of its first remote.
func remoteOf(ctx context.Context, gitDir string) (string, error) {
	remotes, err := git(ctx, gitDir, "remote", "--verbose")
	address := ""
	for line := range strings.Lines(remotes) {
		name, rest, _ := strings.Cut(line, "\t")
		if fetched, _, ok := strings.Cut(rest, " (fetch)"); ok && (address == "" || name == "origin") {
			address = fetched
		}
	}
	if address == "" {
		return "", err
	}
	return text.Storable(plainRemote(address, filepath.Dir(gitDir))), nil
}

// plainRemote gives every way of writing a remote one form, which holds no user or password.
func plainRemote(address, folder string) string {
	host, place, hasHost := strings.Cut(address, ":")
	switch {
	case strings.HasPrefix(place, "//"):
		host, place, _ = strings.Cut(place[len("//"):], "/")
		host = (&url.URL{Host: host[strings.LastIndex(host, "@")+1:]}).Hostname()
	case hasHost && !strings.Contains(host, "/"):
		host = host[strings.LastIndex(host, "@")+1:]
	case filepath.IsAbs(address):
		host, place = "", address
	default:
		host, place = "", filepath.Join(folder, address)
	}
	place = path.Clean("/" + strings.TrimSuffix(strings.TrimRight(place, "/"), ".git"))
	if host == "" {
		return place
	}
	return strings.ToLower(host + place)
}
