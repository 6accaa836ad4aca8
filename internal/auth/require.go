package auth

import (
	"context"
	"log/slog"
	"net/http"

	"gyrus/internal/fault"
	"gyrus/schemas"
)

// Guard lets through the requests to one resource that carry a working credential.
type Guard struct {
	Authenticate func(ctx context.Context, token, resource string) (schemas.Credential, error)
	// Resource is the audience that an OAuth token must have. API keys open every resource.
	Resource string
	// Challenge is the WWW-Authenticate header of a 401.
	Challenge string
	Log       *slog.Logger
}

// Require passes a request on with its credential in the context, or answers 401.
func (g Guard) Require(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		credential, err := g.Authenticate(r.Context(), Token(r), g.Resource)
		if err == nil {
			next.ServeHTTP(w, r.WithContext(WithCredential(r.Context(), credential)))
			return
		}
		failure := fault.Public(err)
		if failure.Code == schemas.Unauthorized {
			w.Header().Set("WWW-Authenticate", g.Challenge)
		} else if r.Context().Err() == nil {
			g.Log.ErrorContext(r.Context(), "authentication failed", "error", err)
		}
		fault.Answer(w, failure)
	})
}
