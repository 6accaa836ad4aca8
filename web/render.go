package web

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"slices"
	"strings"

	"gyrus/engine/accounts"
	"gyrus/schemas"
)

//go:embed templates static
var files embed.FS

const (
	assetPath   = "/static/"
	failurePage = "failure.html"
)

// Pages are one package's templates, with the stylesheets and scripts that they load.
type Pages struct {
	templates *template.Template
	// assets has the addresses of the other files, by extension.
	assets map[string][]string
}

// Pages parses every .html file of a folder tree as a template of its base
// name, and serves every .css and .js file to those pages. It panics on a faulty template.
func (s *Site) Pages(tree fs.FS, funcs template.FuncMap) *Pages {
	pages := &Pages{templates: template.Must(s.shared.Clone()).Funcs(funcs), assets: map[string][]string{}}
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(tree, name)
		if err != nil {
			return err
		}
		if kind := path.Ext(name); kind != ".html" {
			address := fmt.Sprintf("%s%.6x/%s", assetPath, sha256.Sum256(content), entry.Name())
			s.assets[address], pages.assets[kind] = content, append(pages.assets[kind], address)
			return nil
		}
		_, err = pages.templates.New(entry.Name()).Parse(string(content))
		return err
	})
	if err != nil {
		panic(err)
	}
	return pages
}

// serveAsset lets browsers keep a file for good, since its address changes with its content.
func (s *Site) serveAsset(w http.ResponseWriter, r *http.Request) {
	content, found := s.assets[r.URL.Path]
	if !found {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(r.URL.Path)))
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	_, _ = w.Write(content)
}

// View is the dot of a page's template. Through its Request it has .Caller, .Workspace, .Base and .FormValue.
type View struct {
	*Request
	Title string
	Data  any
}

// With returns the view with other data, for calling a template that needs both.
func (v View) With(data any) View {
	v.Data = data
	return v
}

// CSRF returns the hidden fields that every posting form needs.
func (v View) CSRF() template.HTML {
	const hidden = `<input type="hidden" name="%s" value="%s">`
	return template.HTML(fmt.Sprintf(hidden+hidden, csrfField, csrfToken(v.Request.Request), onceField, rand.Text()))
}

// ShownAgain reports whether the page shows a posted form again, with what was typed.
func (r *Request) ShownAgain() bool { return r.problem != nil || r.report != "" }

// Value is what was typed into a field of a form that was refused, and else its initial value.
func (v View) Value(field string, initial any) string {
	if v.ShownAgain() && v.PostForm.Has(field) {
		return v.PostForm.Get(field)
	}
	return fmt.Sprint(initial)
}

// Chosen is Value for one checkbox, radio button or option.
func (v View) Chosen(field string, value any, initially bool) bool {
	if v.ShownAgain() {
		return slices.Contains(v.PostForm[field], fmt.Sprint(value))
	}
	return initially
}

// Query is this page's address with some parameters replaced, given as names and values. An empty value removes one.
func (v View) Query(pairs ...any) string {
	query := v.URL.Query()
	for pair := range slices.Chunk(pairs, 2) {
		name, value := fmt.Sprint(pair[0]), fmt.Sprint(pair[1])
		if query.Set(name, value); value == "" {
			query.Del(name)
		}
	}
	return strings.TrimSuffix(v.URL.EscapedPath()+"?"+query.Encode(), "?")
}

// frame is the dot of the layout.
type frame struct {
	View
	Content                template.HTML
	Styles, Scripts, Icons []string
	Nav, Tabs, Switch      []shownLink
	Notice                 Notice
	Problem, Report, Token string
	// Unsaved is set if the form that led here, if any, was not taken and is not shown again.
	Unsaved bool
}

type shownLink struct {
	Label, Path, Icon, Badge string
	Current                  bool
	link                     Link
}

// Render writes a page inside the layout.
func (r *Request) Render(pages *Pages, name, title string, data any) error {
	f := frame{View: View{Request: r, Title: title, Data: data}}
	if r.Caller.Person {
		if err := r.navigate(&f); err != nil {
			return err
		}
	}
	return r.render(pages, name, f)
}

// RenderAlone writes a page as a narrow card with no navigation, as for a question that another site sent the person to answer.
func (r *Request) RenderAlone(pages *Pages, name, title string, data any) error {
	return r.render(pages, name, frame{View: View{Request: r, Title: title, Data: data}})
}

func (r *Request) render(pages *Pages, name string, f frame) error {
	var out bytes.Buffer
	own, view := r.site.own, f.View
	if f.Report = r.report; r.problem != nil {
		f.Problem = Reword(r.problem.Message)
	}
	if pages == own && name == failurePage {
		f.Problem, view = "", view.With(map[string]any{"Message": f.Problem, "Back": f.Data})
	}
	if err := pages.templates.ExecuteTemplate(&out, name, view); err != nil {
		return err
	}
	f.Content, f.Notice = template.HTML(out.String()), r.takeNotice()
	f.Unsaved = f.Notice.Refusal || pages == own
	if f.Notice.Refusal {
		f.Problem, f.Notice = f.Notice.Message, Notice{}
	}
	f.Styles, f.Scripts, f.Icons = own.assets[".css"], own.assets[".js"], own.assets[".svg"]
	if pages != own {
		f.Styles, f.Scripts = slices.Concat(f.Styles, pages.assets[".css"]), slices.Concat(f.Scripts, pages.assets[".js"])
	}
	if r.Caller.Person {
		f.Token = csrfToken(r.Request)
	}
	out.Reset()
	if err := own.templates.ExecuteTemplate(&out, "layout.html", f); err != nil {
		return err
	}
	r.W.Header().Set("Content-Type", "text/html; charset=utf-8")
	r.writeStatus()
	_, _ = out.WriteTo(r.W)
	return nil
}

// navigate fills in the navigation, and remembers the workspace for pages that name none.
func (r *Request) navigate(f *frame) (err error) {
	f.Nav = r.links(r.site.nav)
	for i, shown := range f.Nav {
		if shown.link.Badge != nil && (r.problem == nil || r.problem.Code != schemas.Internal) {
			if f.Nav[i].Badge, err = shown.link.Badge(r); err != nil {
				return err
			}
		}
	}
	current := func(l shownLink) bool { return l.Current }
	tabs := r.links(r.site.settings)
	if slices.ContainsFunc(tabs, current) {
		f.Tabs = tabs
	}
	// Switching workspace keeps to the section, where the other workspace has it too.
	section, sections := "", slices.Concat(f.Tabs, f.Nav)
	for _, shown := range sections {
		if rest, scoped := strings.CutPrefix(shown.link.Path, WorkspacePath); scoped && (section == "" || shown.Current && shown.link.Shown == nil) {
			section = rest
		}
	}
	for _, w := range r.Workspaces {
		f.Switch = append(f.Switch, shownLink{Label: w.Name, Path: basePath(w) + section, Current: w.ID == r.Workspace.ID})
	}
	f.Nav = append(f.Nav, shownLink{Label: "Settings", Path: "/settings", Icon: "settings", Current: f.Tabs != nil})
	if id := r.Workspace.ID.String(); id != cookieValue(r.Request, workspaceCookie) {
		r.setCookie(workspaceCookie, id, accounts.SessionLifetime)
	}
	return nil
}

// links places links in the request's workspace, and leaves them out if they need one and there is none.
func (r *Request) links(links []Link) (shown []shownLink) {
	for _, link := range links {
		rest, scoped := strings.CutPrefix(link.Path, WorkspacePath)
		if scoped && len(r.Workspaces) == 0 || link.Shown != nil && !link.Shown(r) {
			continue
		}
		shown = append(shown, shownLink{
			Label: link.Label, Path: strings.Replace(link.Path, WorkspacePath, r.Base(), 1), Icon: link.Icon, link: link,
			Current: strings.HasPrefix(strings.TrimPrefix(r.route.Path, WorkspacePath)+"/", rest+"/"),
		})
	}
	return shown
}
