package wording

import (
	"time"

	"gyrus/schemas"
)

// Caveat tells a reader why a hit may not hold. It is empty for one that is simply current.
func Caveat(v schemas.Validity) string {
	switch {
	case v.Status != "":
		return "no longer true since " + v.ValidUntil.Format(time.DateOnly)
	case v.NewerID != schemas.ID{}:
		return "may be outdated"
	}
	return ""
}
