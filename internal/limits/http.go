package limits

import (
	"net/http"
	"strconv"

	"gyrus/internal/auth"
	"gyrus/internal/fault"
)

// Require enters each request for the credential in its context. Past a limit
// the status is 429, also where the transport reports failures inside a 200.
func (l *Limiter) Require(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, leave, err := l.Enter(r.Context(), auth.CredentialFrom(r.Context()).Caller())
		if err != nil {
			fault.Answer(w, err)
			return
		}
		defer leave()
		if entered, ok := ctx.Value(requestKey{}).(*request); ok {
			w = refusalWriter{ResponseWriter: w, request: entered}
		}
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

type refusalWriter struct {
	http.ResponseWriter
	request *request
}

func (w refusalWriter) WriteHeader(status int) {
	w.request.limiter.mu.Lock()
	refusal := w.request.refusal
	w.request.limiter.mu.Unlock()
	if refusal != nil {
		w.Header().Set("Retry-After", strconv.Itoa(refusal.RetryAfter))
		status = fault.HTTPStatus(refusal.Code)
	}
	w.ResponseWriter.WriteHeader(status)
}

// Flush lets event streams through.
func (w refusalWriter) Flush() { _ = http.NewResponseController(w.ResponseWriter).Flush() }

// Unwrap gives http.ResponseController the connection.
func (w refusalWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
