package main

import (
	"context"
	"errors"
	"io"

	"gyrus/schemas"
)

type workspaceCommand struct {
	Create workspaceCreate `cmd:"" help:"Create a workspace, and print its id."`
	List   workspaceList   `cmd:"" help:"List the workspaces."`
	Update workspaceUpdate `cmd:"" help:"Rename a workspace, or change its review mode."`
	Delete workspaceDelete `cmd:"" help:"Destroy a workspace with all its memories."`
}

type workspaceCreate struct {
	Name       string             `arg:"" help:"Its name."`
	ReviewMode schemas.ReviewMode `default:"autonomous" enum:"autonomous,review" help:"autonomous, or review to approve all that agents write."`
}

func (c *workspaceCreate) Run(ctx context.Context, a *app) error {
	if err := a.open(ctx); err != nil {
		return err
	}
	workspace, err := a.engine.CreateWorkspace(ctx, a.owner, schemas.CreateWorkspaceArgs{Name: c.Name, ReviewMode: c.ReviewMode})
	if err != nil {
		return err
	}
	return a.print(workspace, func(w io.Writer) { row(w, workspace.ID) })
}

type workspaceList struct{}

func (*workspaceList) Run(ctx context.Context, a *app) error {
	if err := a.openExisting(ctx); err != nil {
		return err
	}
	list, err := a.engine.ListWorkspaces(ctx, a.owner, schemas.NoArgs{})
	if err != nil {
		return err
	}
	return a.print(list, func(w io.Writer) {
		row(w, "ID", "NAME", "MODE", "MEMORIES")
		for _, organization := range list.Organizations {
			for _, workspace := range organization.Workspaces {
				row(w, workspace.ID, workspace.Name, workspace.ReviewMode, workspace.DocumentCount)
			}
		}
	})
}

type workspaceUpdate struct {
	Workspace  string             `arg:"" help:"Its id or name."`
	Name       string             `help:"A new name."`
	ReviewMode schemas.ReviewMode `help:"autonomous or review."`
}

func (c *workspaceUpdate) Run(ctx context.Context, a *app) error {
	if err := a.openExisting(ctx); err != nil {
		return err
	}
	workspace, err := a.engine.UpdateWorkspace(ctx, a.owner, schemas.UpdateWorkspaceArgs{WorkspaceID: c.Workspace, Name: c.Name, ReviewMode: c.ReviewMode})
	if err != nil {
		return err
	}
	return a.print(workspace, func(w io.Writer) { row(w, workspace.ID, workspace.Name, workspace.ReviewMode) })
}

type workspaceDelete struct {
	Workspace string `arg:"" help:"Its id or name."`
	Yes       bool   `help:"Confirm that its memories are to be destroyed."`
}

func (c *workspaceDelete) Run(ctx context.Context, a *app) error {
	if !c.Yes {
		return errors.New("deleting a workspace destroys its memories for good; add --yes to go ahead")
	}
	if err := a.openExisting(ctx); err != nil {
		return err
	}
	workspace, err := a.engine.DeleteWorkspace(ctx, a.owner, schemas.WorkspaceArgs{WorkspaceID: c.Workspace})
	if err != nil {
		return err
	}
	return a.print(workspace, func(w io.Writer) { row(w, "Deleted "+workspace.Name+".") })
}
