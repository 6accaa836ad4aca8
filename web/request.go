package web

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gyrus/internal/arguments"
	"gyrus/internal/auth"
	"gyrus/internal/fault"
	"gyrus/internal/parse"
	"gyrus/schemas"
)

// Request is one request to the dashboard, with its form parsed.
type Request struct {
	*http.Request
	W http.ResponseWriter
	// Caller is the person who is signed in. It is zero on a Public route.
	Caller schemas.Caller
	// Workspace is the one in the path, else the last one visited. It is zero for a person who has none.
	Workspace schemas.Workspace
	// Workspaces are all that the person reaches.
	Workspaces []schemas.Workspace

	site    *Site
	route   Route
	problem *schemas.Error
	// report is the good news with which a form is shown again.
	report string
}

func (r *Request) findWorkspace() (err error) {
	if r.Workspaces, err = r.site.Accounts.Workspaces(r.Context(), r.Caller); err != nil {
		return err
	}
	if len(r.Workspaces) > 0 {
		r.Workspace = r.Workspaces[0]
	}
	named := r.PathValue("workspace")
	wanted := parse.ID(cmp.Or(named, cookieValue(r.Request, workspaceCookie)))
	if at := slices.IndexFunc(r.Workspaces, func(w schemas.Workspace) bool { return w.ID == wanted }); at >= 0 {
		r.Workspace = r.Workspaces[at]
	} else if named != "" {
		return schemas.Errorf(schemas.NotFound, "there is no such workspace, or you are not a member of it")
	}
	return nil
}

// Base is the path under which the workspace's pages lie.
func (r *Request) Base() string { return basePath(r.Workspace) }

func basePath(w schemas.Workspace) string { return "/w/" + w.ID.String() }

var wildcard = regexp.MustCompile(`\{(\w+)(?:\.\.\.)?\}`)

// Decode fills a command's arguments from the query, the form and the path's
// wildcards. Under WorkspacePath, workspace_id is that workspace.
func (r *Request) Decode(into any) error {
	values := map[string]any{}
	for name, given := range r.Form {
		if posted := r.PostForm[name]; posted != nil {
			given = posted
		}
		if values[name] = given[0]; len(given) > 1 {
			many := make([]any, len(given))
			for i, value := range given {
				many[i] = value
			}
			values[name] = many
		}
	}
	for _, match := range wildcard.FindAllStringSubmatch(r.route.Path, -1) {
		values[match[1]] = r.PathValue(match[1])
	}
	if strings.HasPrefix(r.route.Path, WorkspacePath) {
		values["workspace_id"] = r.Workspace.ID.String()
	}
	return arguments.Decode(values, into)
}

// Run calls a command as the person, with the arguments that Decode finds.
func Run[Args, Result any](r *Request, command func(context.Context, schemas.Caller, Args) (Result, error)) (Result, error) {
	var args Args
	if err := r.Decode(&args); err != nil {
		return *new(Result), err
	}
	return command(r.Context(), r.Caller, args)
}

// Redirect sends the browser to another address.
func (r *Request) Redirect(address string) error {
	http.Redirect(r.W, r.Request, address, http.StatusSeeOther)
	return nil
}

// Retry shows a page again under the message of an expected failure. It returns any other error, and nil, as it is.
func (r *Request) Retry(err error, show Handler) error {
	if code := schemas.CodeOf(err); code == "" || code == schemas.Internal {
		return err
	}
	r.problem = fault.Public(err)
	return show(r)
}

// Report shows a page again, with what was typed, under the result of a trial that changed nothing.
func (r *Request) Report(message string, show Handler) error {
	r.report = message
	return show(r)
}

// CanWrite reports whether the person may change the workspace's memories.
func (r *Request) CanWrite() bool {
	return auth.Allows(auth.LevelIn(r.Caller, r.Workspace), schemas.Write)
}

// WritesAnywhere reports whether the person may change the memories of any workspace.
func (r *Request) WritesAnywhere() bool {
	return slices.ContainsFunc(r.Workspaces, func(w schemas.Workspace) bool { return auth.Allows(auth.LevelIn(r.Caller, w), schemas.Write) })
}

// ForWriters refuses a page to a viewer, before they type what could not be saved.
func ForWriters(show Handler) Handler {
	return func(r *Request) error {
		if _, err := r.site.Engine.Authorize(r.Context(), r.Caller, r.Workspace.ID.String(), schemas.Write); err != nil {
			return err
		}
		return show(r)
	}
}

// AllowFormsToLeave lets the page's forms be redirected to another site, as OAuth's consent is.
func (r *Request) AllowFormsToLeave() { r.W.Header().Set("Content-Security-Policy", policy) }

// Back is the page of this site from which the request came, or else a fallback.
func (r *Request) Back(fallback string) string {
	from, err := r.URL.Parse(r.Referer())
	if err != nil || from.Host != r.Host && !strings.HasPrefix(r.Referer(), r.site.Engine.PublicURL+"/") {
		return fallback
	}
	return localPath(from.RequestURI(), fallback)
}

var failureTitles = map[schemas.Code]string{
	schemas.NotFound: "Not found", schemas.Forbidden: "Not allowed", schemas.Limited: "Too many requests", schemas.Internal: "Something went wrong",
}

func (r *Request) fail(err error) {
	if r.Context().Err() != nil {
		// The browser has left, or took too long to send its form.
		http.Error(r.W, "The request did not arrive in time.", http.StatusRequestTimeout)
		return
	}
	if r.problem = fault.Public(err); r.problem.Code == schemas.Internal {
		r.site.Engine.Log.ErrorContext(r.Context(), "a page failed", "route", r.route.Method+" "+r.route.Path, "error", err)
	}
	// A mistake in a form that has no page of its own is shown on the page that it came from.
	mistake := r.problem.Code == schemas.Invalid || r.problem.Code == schemas.Conflict
	if back := r.Back(""); mistake && back != "" && r.Method == http.MethodPost && back != r.URL.RequestURI() {
		if r.notify(back, Notice{Message: Reword(r.problem.Message), Refusal: true}) == nil {
			return
		}
	}
	title := cmp.Or(failureTitles[r.problem.Code], "That did not work")
	if r.Render(r.site.own, failurePage, title, r.Back("/")) != nil {
		http.Error(r.W, r.problem.Message, fault.HTTPStatus(r.problem.Code))
	}
}

func (r *Request) writeStatus() {
	if r.problem == nil {
		return
	}
	if r.problem.RetryAfter > 0 {
		r.W.Header().Set("Retry-After", strconv.Itoa(r.problem.RetryAfter))
	}
	r.W.WriteHeader(fault.HTTPStatus(r.problem.Code))
}
