package main

import (
	"context"
	"fmt"
	"io"

	"gyrus/schemas"
	"gyrus/web"
	"gyrus/web/dashboard"
)

type dashboardCommands struct {
	SignIn signInCommand `cmd:"" help:"Print a one-time link that sets a dashboard password."`
}

type signInCommand struct {
	Name string `arg:"" optional:"" help:"Whose password. Default: the owner's."`
}

func (c *signInCommand) Run(ctx context.Context, a *app) (err error) {
	if err := a.open(ctx); err != nil {
		return err
	}
	people, user := a.accounts, a.owner.UserID
	if c.Name != "" && c.Name != a.owner.Name {
		if user, err = people.UserByName(ctx, c.Name); err != nil {
			return fmt.Errorf("%q: %w", c.Name, err)
		}
	}
	link, err := people.PasswordLink(ctx, user)
	if err != nil {
		return err
	}
	return a.print(map[string]string{"url": link}, func(w io.Writer) { row(w, link) })
}

// wireSite makes the dashboard's shell, to which later parts add pages.
func (s *server) wireSite(context.Context) (err error) {
	if s.site, err = web.New(s.engine, s.limiter); err == nil {
		s.mux.Handle("/", s.site)
	}
	return err
}

func (s *server) wireDashboard(ctx context.Context) error {
	dashboard.Register(s.site, s.review, s.upkeep)
	s.rest.AddReview(s.review)
	s.rest.AddMembers(s.site.Accounts)
	user, err := s.site.Accounts.UserByName(ctx, s.owner.Name)
	if user == s.owner.UserID || schemas.CodeOf(err) == schemas.Internal {
		return err
	}
	link, err := s.site.Accounts.PasswordLink(ctx, s.owner.UserID)
	s.notes = append(s.notes, "\nTo use the dashboard, set your password at this one-time link:\n  "+link)
	return err
}
