package brave

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"gyrus/internal/brave/bravetest"
	"gyrus/internal/fault"
	"gyrus/schemas"
)

func TestSearch(t *testing.T) {
	service := bravetest.Start(t)
	client, key := Client{URL: service.URL, HTTP: http.DefaultClient}, bravetest.KeyPrefix+"good"

	service.Busy.Store(1)
	hits, err := client.Search(t.Context(), key, schemas.WebSearchArgs{Query: "C++ & a=b", Count: new(2), Offset: 1, Freshness: "pw"})
	if len(hits) != 2 || hits[0] != (schemas.WebHit{Title: "Page 3", URL: "https://example.com/3", Description: "It's about C++ & a=b", Age: "2 days ago"}) {
		t.Errorf("after a rate limit it found %+v, %v", hits, err)
	}
	if hits, err := client.Search(t.Context(), key, schemas.WebSearchArgs{Query: "nothing"}); hits == nil || len(hits) > 0 {
		t.Errorf("it found %+v, %v", hits, err)
	}
	for says, test := range map[string]struct {
		key  string
		args schemas.WebSearchArgs
	}{
		"refused the API key": {"stale", schemas.WebSearchArgs{Query: "a"}},
		"does not include":    {bravetest.WrongPlan, schemas.WebSearchArgs{Query: "a"}},
		"resets in 240h":      {bravetest.UsedUp, schemas.WebSearchArgs{Query: "a"}},
		"check freshness":     {key, schemas.WebSearchArgs{Query: "a", Freshness: "lately"}},
		"at most 50 words":    {key, schemas.WebSearchArgs{Query: strings.Repeat("a ", 51)}},
	} {
		_, err := client.Search(t.Context(), test.key, test.args)
		if err == nil || !strings.Contains(fault.Public(err).Message, says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}

func FuzzUntilReset(f *testing.F) {
	f.Add("1, 2000", "0, 0", "1, 99999999999999")
	f.Fuzz(func(t *testing.T, limit, remaining, reset string) {
		if wait := untilReset(http.Header{"X-Ratelimit-Limit": {limit}, "X-Ratelimit-Remaining": {remaining}, "X-Ratelimit-Reset": {reset}}); wait < time.Second {
			t.Errorf("it would wait %v", wait)
		}
	})
}
