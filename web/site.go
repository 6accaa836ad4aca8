package web

import (
	"cmp"
	"errors"
	"html/template"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/sync/singleflight"

	"gyrus/engine"
	"gyrus/engine/accounts"
	"gyrus/internal/auth"
	"gyrus/internal/limits"
	"gyrus/schemas"
)

// WorkspacePath starts the path of each page of one workspace.
const WorkspacePath = "/w/{workspace}"

const (
	formBytesDefault = 4 << 20
	// policy lets a page load only the server's own files. formPolicy also keeps its forms at home.
	policy     = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; base-uri 'none'; frame-ancestors 'none'"
	formPolicy = "; form-action 'self'"
)

var errStaleForm = schemas.Errorf(schemas.Forbidden, "nothing was done, because that page is from an earlier sign-in; go back and send it again")

// Handler serves a request. An error that it returns before writing is shown as a page, with the status of its code.
type Handler func(*Request) error

// Route is one registered method and path, as for http.ServeMux.
type Route struct {
	Method, Path string
	// Public is set for a route that needs no session.
	Public    bool
	bodyBytes int64
}

// Option changes a route.
type Option func(*Route)

// Public opens a route to people who are not signed in. Its pages have no navigation.
func Public(r *Route) { r.Public = true }

// BodyBytes replaces the limit of 4 MiB on what is posted. A multipart form's files are in Request.FormFile.
func BodyBytes(limit int64) Option { return func(r *Route) { r.bodyBytes = limit } }

// Link is an entry of the navigation, or a tab of Settings.
type Link struct {
	// Path may start with WorkspacePath. The link is current on every page below it.
	Label, Path, Icon string
	// Order sorts the links. The dashboard's own run from 10 to 30, and Account is 90.
	Order int
	// Badge, if set, gives a short text to show beside the label.
	Badge func(*Request) (string, error)
	// Shown, if set, says whether the person gets the link.
	Shown func(*Request) bool
}

// Site serves the dashboard. Register everything before it serves.
type Site struct {
	Engine   *engine.Engine
	Accounts *accounts.Accounts
	// CommandLine returns what to type on the server to run a gyrus command with some arguments.
	CommandLine func(args ...string) string

	// sending holds the forms that are being handled.
	sending       singleflight.Group
	limiter       *limits.Limiter
	origins       *http.CrossOriginProtection
	mux           *http.ServeMux
	routes        []Route
	nav, settings []Link
	assets        map[string][]byte
	// shared holds the templates that every page may call, and own the shell's pages.
	shared *template.Template
	own    *Pages
}

// New returns a site that has only the sign-in pages.
func New(e *engine.Engine, people *accounts.Accounts, limiter *limits.Limiter) (*Site, error) {
	s := &Site{
		Engine: e, Accounts: people, CommandLine: plainCommandLine, limiter: limiter,
		origins: http.NewCrossOriginProtection(), mux: http.NewServeMux(), assets: map[string][]byte{},
	}
	s.shared = template.Must(template.New("").Funcs(s.funcs()).ParseFS(files, "templates/shared.html"))
	s.own = s.Pages(files, nil)
	s.mux.HandleFunc("GET "+assetPath, s.serveAsset)
	s.mux.Handle("/", s.serve(Route{Public: true, bodyBytes: formBytesDefault}, func(*Request) error {
		return schemas.Errorf(schemas.NotFound, "there is no page at this address")
	}))
	s.Handle("GET /{$}", s.home)
	s.Handle("GET /settings", func(r *Request) error { return r.Redirect(r.links(s.settings)[0].Path) })
	s.addSignIn()
	return s, s.origins.AddTrustedOrigin(e.PublicURL)
}

func plainCommandLine(args ...string) string { return "gyrus " + strings.Join(args, " ") }

// ExactPath returns the http.ServeMux pattern for a path alone. A final slash would also match all below it.
func ExactPath(path string) string {
	if strings.HasSuffix(path, "/") {
		return path + "{$}"
	}
	return path
}

// Handle registers a handler for a pattern such as "GET /w/{workspace}/notes".
// Any method but GET needs the session's CSRF token, unless the route is Public.
func (s *Site) Handle(pattern string, handler Handler, options ...Option) {
	route := Route{bodyBytes: formBytesDefault}
	route.Method, route.Path, _ = strings.Cut(pattern, " ")
	for _, option := range options {
		option(&route)
	}
	s.routes = append(s.routes, route)
	s.mux.Handle(pattern, s.serve(route, handler))
}

// Form registers a page and the handler of what it posts. If submit fails for a
// reason that the person can mend, the page is shown again with the message.
func (s *Site) Form(path string, show, submit Handler, options ...Option) {
	s.Handle("GET "+path, show, options...)
	s.Handle("POST "+path, func(r *Request) error { return r.Retry(submit(r), show) }, options...)
}

// Routes returns everything that has been registered.
func (s *Site) Routes() []Route { return slices.Clone(s.routes) }

// AddNav adds a link to the navigation.
func (s *Site) AddNav(link Link) { s.nav = withLink(s.nav, link) }

// AddSetting adds a tab to Settings.
func (s *Site) AddSetting(link Link) { s.settings = withLink(s.settings, link) }

func withLink(links []Link, link Link) []Link {
	links = append(links, link)
	slices.SortStableFunc(links, func(a, b Link) int { return cmp.Compare(a.Order, b.Order) })
	return links
}

// home opens the first page that the person has.
func (s *Site) home(r *Request) error {
	return r.Redirect(r.links(slices.Concat(s.nav, s.settings))[0].Path)
}

// ServeHTTP implements http.Handler.
func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", policy+formPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("X-Frame-Options", "DENY")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
	s.mux.ServeHTTP(w, r)
}

func (s *Site) serve(route Route, handler Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		request.Body = http.MaxBytesReader(w, request.Body, route.bodyBytes)
		r := &Request{Request: request, W: w, site: s, route: route}
		if err := r.run(handler); err != nil {
			r.fail(err)
		}
		if r.MultipartForm != nil {
			_ = r.MultipartForm.RemoveAll()
		}
	})
}

// run makes the checks that stand before every handler, cheapest first.
func (r *Request) run(handler Handler) error {
	if r.site.origins.Check(r.Request) != nil {
		return schemas.Errorf(schemas.Forbidden, "this form was sent from another site, so nothing was done")
	}
	if r.route.Public {
		if err := r.readForm(); err != nil {
			return err
		}
		return handler(r)
	}
	credential, err := r.site.Accounts.Session(r.Context(), cookieValue(r.Request, sessionCookie))
	if schemas.CodeOf(err) == schemas.Unauthorized {
		return r.askToSignIn()
	}
	if err != nil {
		return err
	}
	r.Caller = credential.Caller()
	ctx, leave, err := r.site.limiter.Enter(auth.WithCredential(r.Context(), credential), r.Caller)
	if err != nil {
		return err
	}
	defer leave()
	r.Request = r.WithContext(ctx)
	if err := cmp.Or(r.findWorkspace(), r.readForm()); err != nil {
		return err
	}
	if checkCSRF(r.Request, r.PostFormValue(csrfField)) != nil {
		return errStaleForm
	}
	if err := r.charge(); err != nil {
		return err
	}
	return r.handleOnce(handler)
}

// charge counts a page of a workspace or of one thing in it against the organization's rates.
// The settings are left out, so that a person can revoke the key that is using them up.
func (r *Request) charge() error {
	if !wildcard.MatchString(r.route.Path) || strings.HasPrefix(r.route.Path, "/settings") {
		return nil
	}
	level := schemas.Read
	if r.route.Method != http.MethodGet {
		level = auth.LevelIn(r.Caller, r.Workspace)
	}
	return limits.Charge(r.Context(), r.Workspace.OrganizationID, level)
}

// readForm parses what was posted, and gives text the line ends that it had before the browser sent it.
func (r *Request) readForm() error {
	const inMemory = 8 << 20
	err := r.ParseForm()
	if err == nil {
		err = r.ParseMultipartForm(inMemory)
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return schemas.Errorf(schemas.TooLarge, "this form may hold at most %d MiB", r.route.bodyBytes>>20)
	}
	if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return schemas.Errorf(schemas.Invalid, "the request cannot be read: %v", err)
	}
	for _, form := range []map[string][]string{r.Form, r.PostForm} {
		for _, values := range form {
			for i := range values {
				values[i] = strings.ReplaceAll(values[i], "\r\n", "\n")
			}
		}
	}
	return nil
}
