package wording_test

import (
	"testing"

	"gyrus/internal/wording"
	"gyrus/schemas"
)

func TestATitleOutlivesAClaimUnlessItStatesIt(t *testing.T) {
	const first, second = "The backend uses Python 3.11.", "Data is in Postgres."
	for title, want := range map[string]string{"Project stack": "Project stack", "Python 3.11 stack": second} {
		m := schemas.Memory{Title: title, Body: first + " " + second}
		m.Claims = []schemas.Claim{{ID: 1, Text: title + ": " + first, End: len(first)}, {ID: 2, Text: second, Start: len(first) + 1, End: len(m.Body)}}
		if got, body := wording.TextOf(&m, func(c schemas.Claim) bool { return c.ID == 2 }); got != want || body != second {
			t.Errorf("%q became %q, with the body %q", title, got, body)
		}
	}
}
