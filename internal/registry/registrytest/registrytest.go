// Package registrytest is a stand-in for the official MCP registry's API v0.1.
package registrytest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
)

// Version is one published version.
type Version struct {
	// JSON is its server.json.
	JSON string
	// Status defaults to active, and Old is set unless it is the latest.
	Status string
	Old    bool
}

// Server is a running stand-in. Its pages hold at most two versions.
type Server struct {
	URL string
	// Status, unless it is 0, is the failure that answers every request.
	Status atomic.Int64
}

type object = map[string]any

func (v Version) name() string {
	var server struct{ Name string }
	_ = json.Unmarshal([]byte(v.JSON), &server)
	return server.Name
}

func (v Version) item() object {
	return object{"server": json.RawMessage(v.JSON), "_meta": object{
		"io.modelcontextprotocol.registry/official": object{"status": cmp.Or(v.Status, "active"), "isLatest": !v.Old, "publishedAt": "2026-01-05T10:00:00Z"},
	}}
}

// Start serves on loopback until the test ends.
func Start(tb testing.TB, versions ...Version) *Server {
	s, mux := &Server{}, http.NewServeMux()
	respond := func(w http.ResponseWriter, status int, body object) {
		w.Header().Set("Content-Type", "application/json")
		if status = cmp.Or(int(s.Status.Load()), status); status != http.StatusOK {
			w.Header().Set("Content-Type", "application/problem+json")
			body = object{"title": http.StatusText(status), "status": status}
		}
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body)
	}
	mux.HandleFunc("GET /v0.1/servers", func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		limit, _ := strconv.Atoi(cmp.Or(query.Get("limit"), "30"))
		search := strings.ToLower(query.Get("search"))
		if limit < 1 || limit > 100 || search != "" && len([]rune(strings.TrimSpace(search))) < 3 {
			respond(w, http.StatusUnprocessableEntity, nil)
			return
		}
		items, metadata := []object{}, object{}
		for i, _ := strconv.Atoi(query.Get("cursor")); i < len(versions); i++ {
			if len(items) == min(limit, 2) {
				metadata["nextCursor"] = strconv.Itoa(i)
				break
			}
			if v := versions[i]; strings.Contains(strings.ToLower(v.name()), search) && (!v.Old || query.Get("version") != "latest") {
				items = append(items, v.item())
			}
		}
		metadata["count"] = len(items)
		respond(w, http.StatusOK, object{"servers": items, "metadata": metadata})
	})
	mux.HandleFunc("GET /v0.1/servers/{name}/versions/latest", func(w http.ResponseWriter, r *http.Request) {
		for _, v := range versions {
			if v.name() == r.PathValue("name") && !v.Old {
				respond(w, http.StatusOK, v.item())
				return
			}
		}
		respond(w, http.StatusNotFound, nil)
	})
	web := httptest.NewServer(mux)
	tb.Cleanup(web.Close)
	s.URL = web.URL
	return s
}
