package main

import (
	"context"
	"fmt"
	"io"
)

type signInCommand struct {
	Name string `arg:"" optional:"" help:"Whose password. Default: the owner's."`
}

func (c *signInCommand) Run(ctx context.Context, a *app) (err error) {
	if err := a.open(ctx); err != nil {
		return err
	}
	user := a.owner.UserID
	if c.Name != "" && c.Name != a.owner.Name {
		if user, err = a.accounts.UserByName(ctx, c.Name); err != nil {
			return fmt.Errorf("%q: %w", c.Name, err)
		}
	}
	link, err := a.accounts.PasswordLink(ctx, user)
	if err != nil {
		return err
	}
	return a.print(map[string]string{"url": link}, func(w io.Writer) { row(w, link) })
}
