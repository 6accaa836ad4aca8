// Package rest publishes the commands under /api/v1 and /api/admin, with an OpenAPI document.
package rest

import (
	"encoding/json"
	"net/http"
	"sync"

	"gyrus/engine/commands"
	"gyrus/internal/auth"
	"gyrus/internal/fault"
)

// Where the routes and their description are.
const (
	Prefix       = "/api/v1"
	AdminPrefix  = "/api/admin"
	DocumentPath = Prefix + "/openapi.json"
)

const idempotencyHeader = "Idempotency-Key"

// API serves requests that carry a credential in their context.
type API struct {
	commands *commands.Table
	mux      *http.ServeMux
	document func() ([]byte, error)
}

// New returns an API with the routes of every command.
func New(table *commands.Table, version string) *API {
	a := &API{commands: table, mux: http.NewServeMux()}
	routes := Routes(table)
	a.document = sync.OnceValues(func() ([]byte, error) { return describe(routes, version) })
	for _, route := range routes {
		a.mux.HandleFunc(route.Method+" "+route.Path, func(w http.ResponseWriter, r *http.Request) {
			r.Body = http.MaxBytesReader(w, r.Body, route.bodyBytesMax)
			result, err := a.call(route, r)
			answer(w, result, err)
		})
	}
	return a
}

// ServeHTTP implements http.Handler.
func (a *API) ServeHTTP(w http.ResponseWriter, r *http.Request) { a.mux.ServeHTTP(w, r) }

// ServeDocument serves the OpenAPI document, which needs no credential.
func (a *API) ServeDocument(w http.ResponseWriter, _ *http.Request) {
	document, err := a.document()
	answer(w, document, err)
}

func (a *API) call(route Route, r *http.Request) (json.RawMessage, error) {
	caller := auth.CredentialFrom(r.Context()).Caller()
	// Checked here too, so that a large body is not read in vain.
	if err := route.Command.CheckToolset(caller); err != nil {
		return nil, err
	}
	values, err := route.readArguments(r)
	if err != nil {
		return nil, err
	}
	if key := r.Header.Get(idempotencyHeader); key != "" {
		values[commands.IdempotencyKey] = key
	}
	return a.commands.Call(r.Context(), caller, route.Command.Name, values)
}

func answer(w http.ResponseWriter, result []byte, err error) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if err != nil {
		fault.Answer(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(result)
}
