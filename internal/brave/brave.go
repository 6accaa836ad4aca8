// Package brave searches the web through the Brave Search API.
package brave

import (
	"context"
	"encoding/json"
	"html"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"gyrus/internal/text"
	"gyrus/schemas"
)

const (
	wordsMax       = 50
	countDefault   = 10
	answerBytesMax = 4 << 20
	timeout        = 20 * time.Second
	// The entry plan allows one request a second, so a short wait is sat out, a few times.
	waitMax = 2 * time.Second
	retries = 3
)

// Client calls the API at URL, such as https://api.search.brave.com.
type Client struct {
	URL  string
	HTTP *http.Client
}

type answer struct {
	Web   struct{ Results []schemas.WebHit }
	Error struct{ Code, Detail string }
}

// Search returns one page of results.
func (c Client) Search(ctx context.Context, key string, args schemas.WebSearchArgs) ([]schemas.WebHit, error) {
	if words := len(strings.Fields(args.Query)); words > wordsMax {
		return nil, schemas.Errorf(schemas.Invalid, "query must have at most %d words, not %d", wordsMax, words)
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(limited, http.MethodGet, strings.TrimRight(c.URL, "/")+"/res/v1/web/search?"+query(args), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("X-Subscription-Token", key)
	for tries := 0; ; tries++ {
		response, err := c.HTTP.Do(request)
		if err != nil {
			return nil, schemas.Errorf(schemas.Unavailable, "Brave Search cannot be reached, or did not answer within %v", timeout)
		}
		var body answer
		err = json.NewDecoder(io.LimitReader(response.Body, answerBytesMax)).Decode(&body)
		_ = response.Body.Close()
		if response.StatusCode == http.StatusOK && err == nil {
			return body.hits(), nil
		}
		if response.StatusCode != http.StatusTooManyRequests {
			return nil, body.failure(response.StatusCode, key)
		}
		wait := untilReset(response.Header)
		if wait > waitMax || tries == retries {
			return nil, schemas.Errorf(schemas.Unavailable, "the rate limit or quota of the Brave Search plan is used up; it resets in %v", wait)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func query(args schemas.WebSearchArgs) string {
	values := url.Values{"q": {args.Query}, "count": {strconv.Itoa(countDefault)}, "offset": {strconv.Itoa(args.Offset)}, "text_decorations": {"false"}}
	if args.Count != nil {
		values.Set("count", strconv.Itoa(*args.Count))
	}
	for name, value := range map[string]string{"freshness": args.Freshness, "country": strings.ToUpper(args.Country)} {
		if value != "" {
			values.Set(name, value)
		}
	}
	return values.Encode()
}

func (a answer) hits() []schemas.WebHit {
	hits := []schemas.WebHit{}
	for _, hit := range a.Web.Results {
		hit.Title, hit.Description = html.UnescapeString(hit.Title), text.Shorten(html.UnescapeString(hit.Description), 500)
		hits = append(hits, hit)
	}
	return hits
}

func (a answer) failure(status int, key string) error {
	detail := text.Shorten(strings.ReplaceAll(a.Error.Detail, key, schemas.Masked), 300)
	switch {
	case a.Error.Code == "SUBSCRIPTION_TOKEN_INVALID", status == http.StatusUnauthorized:
		return schemas.Errorf(schemas.Unavailable, "Brave Search refused the API key; check config.api_key of brave_web_search, or BRAVE_SEARCH_API_KEY")
	case a.Error.Code == "OPTION_NOT_IN_PLAN":
		return schemas.Errorf(schemas.Unavailable, "the Brave Search plan of this API key does not include that search: %s", detail)
	case a.Error.Code == "VALIDATION":
		return schemas.Errorf(schemas.Invalid, "Brave Search refused the arguments; check freshness and country: %s", detail)
	}
	return schemas.Errorf(schemas.Unavailable, "Brave Search gave no usable answer (status %d)", status)
}

// untilReset is the wait for the longest window that is used up. Each header
// has a value for the second and one for the month, where a limit of 0 means none.
func untilReset(header http.Header) time.Duration {
	numbers := func(name string) (values [2]int) {
		second, month, _ := strings.Cut(header.Get("X-RateLimit-"+name), ",")
		values[0], _ = strconv.Atoi(strings.TrimSpace(second))
		values[1], _ = strconv.Atoi(strings.TrimSpace(month))
		return values
	}
	seconds, remaining, reset := 1, numbers("Remaining"), numbers("Reset")
	for window, limit := range numbers("Limit") {
		if limit > 0 && remaining[window] == 0 {
			seconds = max(seconds, reset[window])
		}
	}
	const year = 366 * 24 * 3600
	return time.Duration(min(seconds, year)) * time.Second
}
