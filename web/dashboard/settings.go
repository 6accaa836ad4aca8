package dashboard

import (
	"context"
	"slices"

	"golang.org/x/text/unicode/norm"

	"gyrus/internal/parse"
	"gyrus/internal/text"
	"gyrus/schemas"
	"gyrus/web"
)

const (
	workspacesPath = "/settings/workspaces"
	keysPath       = "/settings/keys"
	accountPath    = "/settings/account"
	membersPath    = web.WorkspacePath + "/members"
)

func (d *dashboard) addSettings() {
	d.AddSetting(web.Link{Label: "Workspaces", Path: workspacesPath, Order: 10})
	d.Form(workspacesPath, d.showWorkspaces, d.createWorkspace)
	d.Handle("POST /w/{workspace}/update", command(d.Engine.UpdateWorkspace, "Saved."))
	d.Handle("POST /w/{workspace}/delete", d.deleteWorkspace)

	d.AddSetting(web.Link{Label: "Members", Path: membersPath, Order: 20})
	d.Form(membersPath, func(r *web.Request) error { return d.showMembers(r, madeLink{}) }, d.makeLink)
	d.Handle("POST "+membersPath+"/{id}/role", d.setRole)
	d.Handle("POST "+membersPath+"/{id}/remove", command(d.Accounts.Remove, "Removed from the organization."))
	d.Handle("POST "+membersPath+"/invitations/{id}/withdraw", command(d.Accounts.Withdraw, "The invitation is withdrawn."))

	d.AddSetting(web.Link{Label: "API keys", Path: keysPath, Order: 30})
	d.Form(keysPath, func(r *web.Request) error { return d.showKeys(r, nil) }, d.createKey)
	d.Handle("POST "+keysPath+"/{id}/revoke", d.revokeKey)
	d.Handle("POST "+keysPath+"/{id}/mcp", d.switchMCP)

	d.AddSetting(web.Link{Label: "Account", Path: accountPath, Order: 90})
	d.Form(accountPath, func(r *web.Request) error { return r.Render(d.pages, "account.html", "Account", nil) }, d.changePassword)
}

// command is the handler of a form that runs a command, and returns to its page with a message.
func command[Args, Result any](run func(context.Context, schemas.Caller, Args) (Result, error), message string) web.Handler {
	return func(r *web.Request) error {
		if _, err := web.Run(r, run); err != nil {
			return err
		}
		return r.Done(r.Back("/settings"), message)
	}
}

func (d *dashboard) showWorkspaces(r *web.Request) error {
	list, err := web.Run(r, d.Engine.ListWorkspaces)
	if err != nil {
		return err
	}
	mayCreate, err := d.Accounts.MayCreateWorkspace(r.Context(), r.Caller)
	if err != nil {
		return err
	}
	return r.Render(d.pages, "workspaces.html", "Workspaces", map[string]any{"Organizations": list.Organizations, "CanCreate": mayCreate})
}

func (d *dashboard) createWorkspace(r *web.Request) (err error) {
	created, err := web.Run(r, d.Engine.CreateWorkspace)
	if err != nil {
		return err
	}
	r.Workspace = created
	return r.Done(r.Base()+"/inbox", "The workspace is ready.")
}

func (d *dashboard) deleteWorkspace(r *web.Request) error {
	// A page shows a run of spaces as one, so that is how people type it.
	asShown := func(name string) string { return text.OneLine(norm.NFC.String(name)) }
	if asShown(r.FormValue("confirm")) != asShown(r.Workspace.Name) {
		return schemas.Errorf(schemas.Invalid, "nothing was deleted: to delete this workspace, type its name, “%s”", r.Workspace.Name)
	}
	return command(d.Engine.DeleteWorkspace, "The workspace is deleted.")(r)
}

// madeLink is a one-time link that has just been made: an invitation, or with PasswordOf, a member's password link.
type madeLink struct{ URL, PasswordOf string }

func (d *dashboard) showMembers(r *web.Request, link madeLink) error {
	list, err := web.Run(r, d.Accounts.Members)
	if err != nil {
		return err
	}
	return r.Render(d.pages, "members.html", "Members", map[string]any{"List": list, "Link": link})
}

// makeLink makes a password link if the form names a member, and else an invitation.
func (d *dashboard) makeLink(r *web.Request) error {
	if id := r.PostFormValue("password_of"); id != "" {
		member, link, err := d.Accounts.MemberPasswordLink(r.Context(), r.Caller, schemas.MemberArgs{WorkspaceID: r.Workspace.ID.String(), ID: id})
		if err != nil {
			return err
		}
		return d.showMembers(r, madeLink{URL: link, PasswordOf: member.Name})
	}
	invitation, err := web.Run(r, d.Accounts.Invite)
	if err != nil {
		return err
	}
	return d.showMembers(r, madeLink{URL: invitation.URL})
}

// setRole says so when the change reaches beyond this workspace.
func (d *dashboard) setRole(r *web.Request) error {
	before, err := web.Run(r, d.Accounts.Members)
	if err != nil {
		return err
	}
	member, err := web.Run(r, d.Accounts.SetRole)
	if err != nil {
		return err
	}
	message := "The role is changed in this workspace."
	if member.Role.Administers() {
		message = member.Name + " is now " + string(member.Role) + " of every workspace."
	} else if slices.ContainsFunc(before.Members, func(m schemas.Membership) bool { return m.UserID == member.UserID && m.Role.Administers() }) {
		message += " " + member.Name + " no longer administers any, and stays a member of the others."
	}
	return r.Done(r.Base()+"/members", message)
}

// toolsets say in a few words what each gives an agent.
var toolsets = map[string]string{
	"memory": "Search, write and manage memories", "vault": "Read and write Markdown notes", "documents": "Save and read documents",
	"graph": "Objects and their relationships", "agents": "Chat, and run agents", "hub": "Outside MCP servers and web search",
}

// showKeys also shows a key that has just been made.
func (d *dashboard) showKeys(r *web.Request, made *schemas.NewKey) error {
	keys, err := d.Accounts.Keys(r.Context(), r.Caller)
	if err != nil {
		return err
	}
	return r.Render(d.pages, "keys.html", "API keys", map[string]any{"Keys": keys, "Made": made, "Toolsets": schemas.Toolsets, "Gives": toolsets})
}

func (d *dashboard) createKey(r *web.Request) error {
	if r.PostFormValue("tools") == "" {
		return schemas.Errorf(schemas.Invalid, "choose at least one toolset")
	}
	key, err := web.Run(r, d.Accounts.CreateKey)
	if err != nil {
		return err
	}
	return d.showKeys(r, &key)
}

func (d *dashboard) revokeKey(r *web.Request) error {
	if _, err := d.Engine.Revoke(r.Context(), r.Caller, parse.ID(r.PathValue("id"))); err != nil {
		return err
	}
	return r.Done(keysPath, "The key is revoked.")
}

func (d *dashboard) switchMCP(r *web.Request) error {
	key, err := d.Engine.SwitchMCP(r.Context(), r.Caller, parse.ID(r.PathValue("id")), r.FormValue("on") == "true")
	if err != nil {
		return err
	}
	if key.MCPOff {
		return r.Done(keysPath, "MCP is off for this key. REST still works.")
	}
	return r.Done(keysPath, "MCP is on for this key.")
}

func (d *dashboard) changePassword(r *web.Request) error {
	args := schemas.ChangePasswordArgs{Current: r.PostFormValue("current"), Password: r.PostFormValue("password")}
	args.Browser = r.BrowserMark()
	secret, err := d.Accounts.ChangePassword(r.Context(), r.Caller, args, r.Address())
	if err != nil {
		return err
	}
	r.StartSession(secret)
	return r.Done(accountPath, "Your password is changed, and your other browsers are signed out. API keys and connected apps stay valid.")
}
