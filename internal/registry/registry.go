// Package registry reads the official MCP registry, and turns its entries into servers.
// Anyone can publish an entry, so what one says is untrusted.
package registry

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"gyrus/schemas"
)

const (
	timeout        = 20 * time.Second
	answerBytesMax = 8 << 20
	pagesMax       = 10
	deleted        = "deleted"
)

// Client reads the registry at URL.
type Client struct {
	URL  string
	HTTP *http.Client
}

// Entry is one version of a server.
type Entry struct {
	Server struct {
		Name, Title, Description, Version string
		Repository                        struct{ URL string }
		Remotes                           []remote
		Packages                          []bundle
	}
	Meta struct {
		Official struct{ Status string } `json:"io.modelcontextprotocol.registry/official"`
	} `json:"_meta"`
}

// Search returns the latest version of at most limit servers whose names hold a text.
// The registry wants three characters, so two find the names in which a word starts with them.
func (c Client) Search(ctx context.Context, text string, limit int) ([]schemas.RegistryServer, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	switch utf8.RuneCountInString(text) {
	case 1:
		return nil, schemas.Errorf(schemas.Invalid, "q needs at least two characters")
	case 2:
		return c.searchEach(ctx, []string{"/" + text, "-" + text, "." + text}, limit)
	}
	return c.search(ctx, text, limit)
}

// searchEach joins the results of several searches, in the registry's order.
func (c Client) searchEach(ctx context.Context, texts []string, limit int) ([]schemas.RegistryServer, error) {
	found := []schemas.RegistryServer{}
	for _, text := range texts {
		more, err := c.search(ctx, text, limit)
		if err != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	slices.SortFunc(found, func(a, b schemas.RegistryServer) int { return cmp.Compare(a.Name, b.Name) })
	found = slices.CompactFunc(found, func(a, b schemas.RegistryServer) bool { return a.Name == b.Name })
	return found[:min(len(found), limit)], nil
}

func (c Client) search(ctx context.Context, text string, limit int) ([]schemas.RegistryServer, error) {
	found := []schemas.RegistryServer{}
	query := url.Values{"search": {text}, "version": {"latest"}, "limit": {strconv.Itoa(limit)}}
	for range pagesMax {
		var page struct {
			Servers  []Entry
			Metadata struct{ NextCursor string }
		}
		if err := c.get(ctx, "?"+query.Encode(), &page); err != nil {
			return nil, err
		}
		for _, entry := range page.Servers {
			if entry.Meta.Official.Status != deleted && len(found) < limit {
				found = append(found, entry.Describe())
			}
		}
		if len(found) == limit || page.Metadata.NextCursor == "" {
			break
		}
		query.Set("cursor", page.Metadata.NextCursor)
	}
	return found, nil
}

// Latest returns the latest version of a server, or fails with NotFound.
func (c Client) Latest(ctx context.Context, name string) (Entry, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var entry Entry
	err := c.get(ctx, "/"+url.PathEscape(name)+"/versions/latest", &entry)
	if schemas.CodeOf(err) == schemas.NotFound || entry.Meta.Official.Status == deleted {
		err = schemas.Errorf(schemas.NotFound, "the registry has no server named %q; search it for the whole name", name)
	}
	return entry, err
}

func (c Client) get(ctx context.Context, rest string, into any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimRight(c.URL, "/")+"/v0.1/servers"+rest, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Accept", "application/json")
	response, err := c.HTTP.Do(request)
	if err != nil {
		return schemas.Errorf(schemas.Unavailable, "the MCP registry cannot be reached, or did not answer within %v", timeout)
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode == http.StatusNotFound:
		return schemas.Errorf(schemas.NotFound, "there is no MCP registry at GYRUS_REGISTRY_URL")
	case response.StatusCode == http.StatusTooManyRequests:
		return schemas.Errorf(schemas.Unavailable, "the MCP registry is limiting the rate of requests; try again later")
	case response.StatusCode != http.StatusOK || json.NewDecoder(io.LimitReader(response.Body, answerBytesMax)).Decode(into) != nil:
		return schemas.Errorf(schemas.Unavailable, "the MCP registry gave no usable answer (status %d)", response.StatusCode)
	}
	return nil
}

// Describe returns what a person needs to choose and install the server.
func (e Entry) Describe() schemas.RegistryServer {
	s := e.Server
	described := schemas.RegistryServer{
		Name: s.Name, Title: s.Title, Description: s.Description, Version: s.Version, Repository: s.Repository.URL,
		Status: cmp.Or(e.Meta.Official.Status, "active"), Options: []schemas.InstallOption{},
	}
	for _, plan := range e.plans(nil) {
		described.Options = append(described.Options, plan.option)
	}
	return described
}
