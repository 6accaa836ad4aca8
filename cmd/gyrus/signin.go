package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"gyrus/schemas"
)

type signInCommand struct {
	Name string `arg:"" optional:"" help:"Whose password. It may be left out while the owner is the only user."`
}

func (c *signInCommand) Run(ctx context.Context, a *app) error {
	if err := a.open(ctx); err != nil {
		return err
	}
	user, err := c.user(ctx, a)
	if err != nil {
		return err
	}
	link, err := a.accounts.PasswordLink(ctx, user.ID)
	if err != nil {
		return fmt.Errorf("make the link: %w", err)
	}
	// Only the link goes to standard output, so that it can be piped.
	return a.print(map[string]string{"url": link, "name": user.Name}, func(w io.Writer) {
		fmt.Fprintf(os.Stderr, "This link sets the password of %q. Whoever opens it is signed in as that user. It works once, for 24 hours.\n", user.Name)
		row(w, link)
	})
}

// user returns whom the command names.
func (c *signInCommand) user(ctx context.Context, a *app) (schemas.User, error) {
	users, err := a.accounts.Users(ctx)
	if err != nil {
		return schemas.User{}, fmt.Errorf("list the users: %w", err)
	}
	owner := schemas.User{ID: a.owner.UserID, Name: a.owner.Name}
	if !slices.Contains(users, owner) {
		users = append(users, owner)
	}
	named, err := a.accounts.UserByName(ctx, c.Name)
	if schemas.CodeOf(err) == schemas.Internal {
		return schemas.User{}, fmt.Errorf("look up the name: %w", err)
	}
	var names []string
	for _, user := range users {
		if user.ID == named || user.Name == c.Name || c.Name == "" && len(users) == 1 {
			return user, nil
		}
		names = append(names, fmt.Sprintf("%q", user.Name))
	}
	if c.Name == "" {
		return schemas.User{}, fmt.Errorf("say whose password to set, as in `gyrus sign-in NAME`; the users are %s", strings.Join(names, ", "))
	}
	return schemas.User{}, fmt.Errorf("no user is named %q; the users are %s", c.Name, strings.Join(names, ", "))
}
