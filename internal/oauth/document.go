package oauth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"gyrus/internal/outbound"
)

// MetadataBytesMax is the size of the largest registration or metadata document.
const MetadataBytesMax = 16 << 10

const (
	documentTimeout  = 5 * time.Second
	documentLifetime = 10 * time.Minute
	documentsMax     = 256
)

// document returns the metadata of a client whose id is the address of its metadata document.
func (s *Server) document(ctx context.Context, id string) (Metadata, error) {
	if !s.Documents {
		return Metadata{}, Refuse("invalid_client", "client metadata documents are switched off here; the app must register")
	}
	if u, ok := parsePlain(id); !ok || len(u.Path) < 2 || path.Clean(u.Path) != strings.TrimSuffix(u.Path, "/") {
		return Metadata{}, Refuse("invalid_client", "client_id must be an HTTPS URL with a path, and no user, fragment or dot segment")
	}
	if m, ok := s.documents.get(id, s.now()); ok {
		return m, nil
	}
	m, err := s.fetch(ctx, id)
	if err == nil {
		m, err = s.checkMetadata(m)
	}
	if err != nil {
		return m, Refuse("invalid_client", "the app's metadata document cannot be used: %v", err)
	}
	s.documents.put(m, s.now())
	return m, nil
}

func (s *Server) fetch(ctx context.Context, id string) (Metadata, error) {
	ctx, cancel := context.WithTimeout(ctx, documentTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, id, nil)
	if err != nil {
		return Metadata{}, err
	}
	request.Header.Set("Accept", "application/json")
	response, err := s.fetcher.Do(request)
	if errors.Is(err, outbound.ErrPrivate) {
		return Metadata{}, outbound.ErrPrivate
	}
	if err != nil {
		s.log.WarnContext(ctx, "an OAuth client's metadata document could not be fetched", "error", err)
		return Metadata{}, errors.New("it could not be fetched; a server without outbound access needs GYRUS_OAUTH_DOCUMENTS=false")
	}
	defer response.Body.Close()

	var d struct {
		Metadata
		AuthMethods []string `json:"token_endpoint_auth_methods_supported"`
	}
	switch {
	case response.StatusCode != http.StatusOK:
		err = fmt.Errorf("its address answered with status %d", response.StatusCode)
	case json.NewDecoder(io.LimitReader(response.Body, MetadataBytesMax)).Decode(&d) != nil:
		err = fmt.Errorf("it must be JSON of at most %d bytes", MetadataBytesMax)
	case d.ClientID != id:
		err = errors.New("its client_id must equal its address")
	case d.Name == "":
		err = errors.New("client_name is required")
	case d.AuthMethod != "" && !slices.Contains(append(d.AuthMethods, d.AuthMethod), "none"):
		err = errors.New("token_endpoint_auth_method must be none")
	}
	return d.Metadata, err
}

// documentCache keeps good documents for a while. When full, it starts afresh.
type documentCache struct {
	mu   sync.Mutex
	kept map[string]keptDocument
}

type keptDocument struct {
	Metadata
	expires time.Time
}

func (c *documentCache) get(id string, now time.Time) (Metadata, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.kept[id].Metadata, now.Before(c.kept[id].expires)
}

func (c *documentCache) put(m Metadata, now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.kept == nil || len(c.kept) == documentsMax {
		c.kept = map[string]keptDocument{}
	}
	c.kept[m.ClientID] = keptDocument{m, now.Add(documentLifetime)}
}
