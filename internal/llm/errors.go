package llm

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gyrus/internal/text"
	"gyrus/schemas"
)

const (
	// causeMax is how many characters of an endpoint's own message are kept.
	causeMax = 300
	// quoteMin is the length, in bytes, from which a stretch of that message counts as a quote of the chat.
	quoteMin = 12
)

func failure(what string) error {
	return schemas.Errorf(schemas.Unavailable, "the LLM endpoint %s", what)
}

var (
	errRefused        = failure("refused the request")
	errNeedsResponses = failure("calls tools with this model only through the Responses API; end GYRUS_LLM_URL with /responses")
	errNoMessage      = failure("gave no chat completion; check its URL and the model's name")
)

// explain turns what an endpoint said of a failure into a schemas.Error. Where it knows no
// cause, it wraps that with the endpoint's own message, less what that quotes of the private texts.
func explain(status int, said gjson.Result, private []string) error {
	if said.IsArray() { // Gemini's errors come in a list.
		said = said.Get("0")
	}
	code := said.Get("error.code").Str
	switch {
	case code == "insufficient_quota":
		return failure("says that the account's quota is used up")
	case code == "context_length_exceeded":
		return failure("says that the request is too long for the model")
	// A gateway may pass on only OpenAI's message.
	case said.Get("error.param").Str == "reasoning_effort" || status == http.StatusBadRequest && strings.Contains(said.Get("error.message").Str, "use /v1/responses"):
		return errNeedsResponses
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return failure("refused the key")
	case status == http.StatusNotFound:
		return failure("does not know the model or the path; check its URL and the model's name")
	case status == http.StatusTooManyRequests:
		return failure("is limiting the rate of requests; try again later")
	}
	summary := errRefused
	if status != http.StatusBadRequest && status != http.StatusUnprocessableEntity {
		summary = failure(fmt.Sprint("answered with status ", status))
	}
	cause := cmp.Or(said.Get("error.message").Str, said.Get("error").Str, said.Get("message").Str, said.Get("detail").Str)
	if cause == "" {
		return summary
	}
	return fmt.Errorf("%w: %s", summary, withoutQuotes(cause, private))
}

// withoutQuotes shortens a message, and ends it before the first word that starts a quote of a private text.
// What follows a quote may be more of it in another spelling, so that goes too.
func withoutQuotes(message string, private []string) string {
	for at := range min(len(message), causeMax*4) {
		rest := message[at:]
		quotes := func(secret string) bool {
			if len(secret) < quoteMin {
				return strings.TrimSpace(secret) != "" && strings.HasPrefix(rest, secret)
			}
			return len(rest) >= quoteMin && strings.Contains(secret, rest[:quoteMin])
		}
		if slices.ContainsFunc(private, quotes) {
			message = message[:strings.LastIndexAny(message[:at], " \n")+1] + "…"
			break
		}
	}
	return strings.TrimSuffix(text.Shorten(text.Storable(message), causeMax), ".")
}
