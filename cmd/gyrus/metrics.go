package main

import (
	"context"
	"net/http"

	"gyrus/internal/auth"
	"gyrus/schemas"
)

// wireMetrics serves /metrics. The figures span every organization, so only the first owner's keys may read them.
func (s *server) wireMetrics(context.Context) error {
	figures := s.metrics
	s.mcp.Observe(figures.Call)
	guard := auth.Guard{Authenticate: s.engine.Authenticate, Resource: s.PublicURL + "/metrics", Challenge: keyChallenge, Log: s.log}
	s.mux.Handle("GET /metrics", guard.Require(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		owner, err := s.engine.Owner(r.Context())
		if err == nil && owner.ID != schemas.CredentialFrom(r.Context()).UserID {
			err = schemas.Errorf(schemas.Forbidden, "metrics need a key from `gyrus key create`")
		}
		if err != nil {
			schemas.Public(err).Answer(w)
			return
		}
		health := s.engine.Health(r.Context())
		figures.SetHealth(health.Backlog, len(health.Degraded))
		figures.ServeHTTP(w, r)
	})))
	return nil
}
