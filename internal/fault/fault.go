// Package fault turns an error into what a caller may be told.
package fault

import (
	"encoding/json"
	"errors"
	"net/http"
	"strconv"

	"gyrus/schemas"
)

type databaseError interface {
	error
	SQLState() string
}

// Public returns what may be shown of err.
func Public(err error) *schemas.Error {
	if known, ok := errors.AsType[*schemas.Error](err); ok {
		return known
	}
	const diskFull = "53100"
	if failure, ok := errors.AsType[databaseError](err); ok && failure.SQLState() == diskFull {
		return &schemas.Error{Code: schemas.Internal, Message: "the database's disk is full, so nothing was changed; free some space and try again"}
	}
	return &schemas.Error{Code: schemas.Internal, Message: "Gyrus hit an internal error; the server's log has the details"}
}

var statuses = map[schemas.Code]int{
	schemas.Invalid:      http.StatusBadRequest,
	schemas.Unauthorized: http.StatusUnauthorized,
	schemas.Forbidden:    http.StatusForbidden,
	schemas.NotFound:     http.StatusNotFound,
	schemas.Conflict:     http.StatusConflict,
	schemas.TooLarge:     http.StatusRequestEntityTooLarge,
	schemas.Limited:      http.StatusTooManyRequests,
	schemas.Unavailable:  http.StatusServiceUnavailable,
	schemas.Internal:     http.StatusInternalServerError,
}

// HTTPStatus is the status that answers a failure with a code.
func HTTPStatus(code schemas.Code) int { return statuses[code] }

// Answer writes what may be shown of err as a JSON response.
func Answer(w http.ResponseWriter, err error) {
	shown := Public(err)
	if shown.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(shown.RetryAfter))
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(HTTPStatus(shown.Code))
	_ = json.NewEncoder(w).Encode(shown)
}
