package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"gyrus/engine/transfer"
	"gyrus/internal/export"
	"gyrus/internal/localpg"
	"gyrus/internal/text"
	"gyrus/schemas"
)

type importCommand struct {
	Path         string `arg:"" help:"A folder or a file."`
	Workspace    string `placeholder:"ID" help:"The workspace's id or name. Default: the first, or for a Claude Code transcript its project's."`
	Instructions bool   `help:"Make Facts and Routines of this text file whatever its name, or of each CLAUDE.md, AGENTS.md and other file of rules in this folder."`
	Wait         bool   `help:"Stay until the notes have their vectors too, and show how far that is."`
}

func (c *importCommand) Run(ctx context.Context, a *app) error {
	if _, err := os.Stat(c.Path); errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("there is no file or folder %s", c.Path)
	}
	if err := a.openWithModels(ctx); err != nil {
		return err
	}
	for _, line := range a.models.Degraded() {
		row(os.Stderr, line)
	}
	importing := progress{label: "Importing"}
	report, err := a.transfer.Import(ctx, a.owner, transfer.ImportArgs{Path: c.Path, WorkspaceID: c.Workspace, Instructions: c.Instructions, Progress: importing.show})
	importing.clear()
	if err != nil && len(report.Imported)+len(report.Skipped)+len(report.Retired) == 0 {
		return err
	}
	if err == nil && c.Wait {
		embedding := progress{label: "Embedding"}
		if err = a.transfer.AwaitVectors(ctx, localpg.Served(a.Data), embedding.show); err == nil {
			report.AwaitingVectors = 0
		}
		embedding.clear()
	}
	return cmp.Or(err, a.print(report, func(w io.Writer) { printReport(w, report) }))
}

// progress draws a bar on a terminal, and writes a line now and then to anything else.
type progress struct {
	label string
	bar   *progressbar.ProgressBar
}

func (p *progress) show(done, total int) {
	if p.bar == nil {
		out, every := io.Writer(os.Stderr), 100*time.Millisecond
		if !term.IsTerminal(int(os.Stderr.Fd())) {
			out, every = lineWriter{os.Stderr}, 10*time.Second
		}
		p.bar = progressbar.NewOptions(max(total, 1), progressbar.OptionSetWriter(out), progressbar.OptionThrottle(every),
			progressbar.OptionSetDescription(p.label), progressbar.OptionShowCount(), progressbar.OptionSetWidth(25), progressbar.OptionClearOnFinish())
	} else if total > p.bar.GetMax() {
		p.bar.ChangeMax(total)
	}
	_ = p.bar.Set(done)
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

// lineWriter makes a line of each drawing of a progress bar.
type lineWriter struct{ io.Writer }

func (w lineWriter) Write(drawing []byte) (int, error) {
	if line := strings.TrimSpace(string(drawing)); line != "" {
		row(w.Writer, line)
	}
	return len(drawing), nil
}

func printReport(w io.Writer, report schemas.ImportReport) {
	var counts []string
	for _, noun := range slices.Sorted(maps.Keys(report.Imported)) {
		counts = append(counts, text.Count(report.Imported[noun], noun, strings.Replace(noun+"s", "ys", "ies", 1)))
	}
	row(w, fmt.Sprintf("Imported %s; %d unchanged; %d skipped.", cmp.Or(strings.Join(counts, ", "), "nothing new"), report.Unchanged, len(report.Skipped)))
	for _, remark := range report.Warnings {
		row(w, "Check "+remark.Path+": "+remark.Reason)
	}
	for _, remark := range report.Retired {
		row(w, "Retired "+remark.Path+": "+remark.Reason)
	}
	for _, remark := range report.Skipped {
		row(w, "Skipped "+remark.Path+": "+remark.Reason)
	}
	if report.AwaitingVectors > 0 {
		row(w, fmt.Sprintf("Everything is found by its words now. The server makes the vectors of %s in the background; /readyz or --wait shows how far it is.",
			text.Count(report.AwaitingVectors, "memory", "memories")))
	}
}

type exportCommand struct {
	Workspace string `placeholder:"ID" help:"The workspace's id or name. Default: the first."`
	Format    string `default:"jsonl" enum:"jsonl,markdown" help:"jsonl holds everything, history and decisions too; markdown holds what is current."`
	Output    string `short:"o" aliases:"out" placeholder:"PATH" help:"The file to write, or for markdown a new folder. Default: standard output."`
}

func (c *exportCommand) Run(ctx context.Context, a *app) error {
	toOutput := c.Output == "" || c.Output == "-"
	if c.Format == "markdown" && toOutput {
		return errors.New("a Markdown vault needs a folder: add --output DIR")
	}
	if err := a.openExisting(ctx); err != nil {
		return err
	}
	write := func(w io.Writer) (int, error) { return a.transfer.Export(ctx, a.owner, c.Workspace, w) }
	var memories int
	var err error
	switch {
	case toOutput:
		_, err = write(os.Stdout)
		return err
	case c.Format == "markdown":
		memories, err = a.transfer.ExportVault(ctx, a.owner, c.Workspace, c.Output)
	default:
		memories, err = replaceFile(c.Output, export.IsEmpty, write)
	}
	if err != nil {
		return err
	}
	return a.print(map[string]any{"memories": memories, "path": c.Output}, func(w io.Writer) {
		row(w, fmt.Sprintf("Exported %s to %s.", text.Count(memories, "memory", "memories"), c.Output))
	})
}
