package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"gyrus/internal/clients"
)

type setupCommand struct {
	Flags hookFlags `embed:""`
	Undo  bool      `help:"Take out what setup added."`
	Yes   bool      `short:"y" help:"Do not ask first."`
}

func (c *setupCommand) Run(ctx context.Context, a *app) error {
	edits, err := clients.PlanSetup(clients.SetupArgs{
		Program: program(), Data: a.Data, HookFlags: c.Flags.args(), Capture: c.Flags.Capture, PerProject: c.Flags.PerProject, Undo: c.Undo,
	})
	if err != nil {
		return err
	}
	if len(edits) == 0 && !c.Undo {
		return errors.New("no known client is installed for this user; `gyrus connect` prints the configuration of each")
	}
	var changes []clients.Edit
	for _, edit := range edits {
		row(os.Stdout, fmt.Sprintf("%s, %s: %s", edit.Client, edit.Path, edit.Summary))
		if edit.Changes() {
			changes = append(changes, edit)
		}
	}
	if len(changes) == 0 {
		fmt.Println("There is nothing to change.")
		return nil
	}
	if !c.Yes && !confirm(ctx, "Make these changes?") {
		return errors.New("nothing was changed")
	}
	for _, edit := range changes {
		if err := edit.Apply(); err != nil {
			return err
		}
	}
	if fmt.Println("Done. Restart the clients that are open."); !c.Undo {
		fmt.Println("They need a running server. To keep one running:", a.commandLine("service", "install"))
	}
	return nil
}

// confirm asks a question, and takes anything but a yes for a no.
func confirm(ctx context.Context, question string) bool {
	fmt.Print(question, " [y/N] ")
	return untilDone(ctx, func() error {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		if answer := strings.ToLower(strings.TrimSpace(line)); answer != "y" && answer != "yes" {
			return errors.New("declined")
		}
		return nil
	}) == nil
}
