// Package schemas is the vocabulary of Gyrus: memories, claims, relations and
// decisions, and the arguments and result of each command. Its functions only
// make, name or look up a value; every rule is elsewhere.
package schemas

import (
	"errors"
	"fmt"
)

// Code classifies an expected failure. Each transport translates it once.
type Code string

// The error codes. Any error without one is internal: logged, never shown.
const (
	Invalid      Code = "invalid"
	Unauthorized Code = "unauthorized"
	Forbidden    Code = "forbidden"
	NotFound     Code = "not_found"
	Conflict     Code = "conflict"
	TooLarge     Code = "too_large"
	Limited      Code = "rate_limited"
	Unavailable  Code = "unavailable"
	Internal     Code = "internal"
)

// Error is an expected failure, with a message that tells the caller what to change.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"error"`
	// RetryAfter is how many seconds a Limited caller should wait.
	RetryAfter int `json:"retry_after,omitempty"`
	// CurrentVersion is the version that a write in Conflict should have expected.
	CurrentVersion *int `json:"current_version,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// Errorf returns an *Error.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// CodeOf returns the code of err: "" for nil, and Internal for an unclassified error.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Code
	}
	return Internal
}
