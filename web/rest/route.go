package rest

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"regexp"
	"strings"

	"gyrus/engine/commands"
	"gyrus/schemas"
)

const bodyBytesDefault = 4 << 20

// Route is one method and path that runs a command.
type Route struct {
	// Name is the operation's id.
	Name, Title  string
	Method, Path string
	Command      *commands.Command

	wildcards    []string
	bodyBytesMax int64
	// fileArgument is the argument that the whole body fills, or "" if the body is JSON.
	fileArgument string
}

// Routes returns the routes of every command.
func Routes(table *commands.Table) (routes []Route) {
	for _, c := range table.All() {
		routes = append(routes, newRoute(c, c.Name, c.Title, c.Route, c.BodyBytesMax))
		if upload := c.Upload; upload != nil {
			route := newRoute(c, upload.Name, upload.Title, upload.Route, upload.BodyBytesMax)
			route.fileArgument = upload.Argument
			routes = append(routes, route)
		}
	}
	return routes
}

var wildcard = regexp.MustCompile(`\{(\w+)(?:\.\.\.)?\}`)

func newRoute(c *commands.Command, name, title, pattern string, bodyBytesMax int64) Route {
	method, path, _ := strings.Cut(pattern, " ")
	prefix := Prefix
	if c.Toolset == commands.Admin {
		prefix = AdminPrefix
	}
	route := Route{Name: name, Title: title, Method: method, Path: prefix + path, Command: c, bodyBytesMax: cmp.Or(bodyBytesMax, bodyBytesDefault)}
	for _, match := range wildcard.FindAllStringSubmatch(path, -1) {
		route.wildcards = append(route.wildcards, match[1])
	}
	return route
}

func (r Route) hasBody() bool { return r.Method != http.MethodGet && r.Method != http.MethodDelete }

// readArguments gathers a request's arguments. The path outranks the body, and the body the query.
func (r Route) readArguments(request *http.Request) (values map[string]any, err error) {
	if r.hasBody() {
		values, err = r.readBody(request)
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, schemas.Errorf(schemas.TooLarge, "the request's body must have at most %d bytes", r.bodyBytesMax)
	}
	if err != nil {
		return nil, schemas.Errorf(schemas.Invalid, "the request's body cannot be read: %v", err)
	}
	if values == nil {
		values = map[string]any{}
	}
	for name, given := range request.URL.Query() {
		if values[name] == nil {
			values[name] = oneOrMany(given)
		}
	}
	for _, name := range r.wildcards {
		values[name] = request.PathValue(name)
	}
	return values, nil
}

func (r Route) readBody(request *http.Request) (values map[string]any, err error) {
	body, err := io.ReadAll(request.Body)
	if r.fileArgument != "" {
		return map[string]any{r.fileArgument: base64.StdEncoding.EncodeToString(body)}, err
	}
	if err != nil || len(body) == 0 {
		return nil, err
	}
	err = json.Unmarshal(body, &values)
	if _, wrongType := errors.AsType[*json.UnmarshalTypeError](err); wrongType {
		err = errors.New("it must be one JSON object")
	}
	return values, err
}

func oneOrMany(given []string) any {
	if len(given) == 1 {
		return given[0]
	}
	many := make([]any, len(given))
	for i, value := range given {
		many[i] = value
	}
	return many
}
