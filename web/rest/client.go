package rest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"

	"gyrus/engine/commands"
)

// NewRequest returns the request that runs a command on the server at an address. It has no credential yet.
func NewRequest(ctx context.Context, address string, c *commands.Command, values map[string]any) (*http.Request, error) {
	route, values := newRoute(c, c.Name, c.Title, c.Route, c.BodyBytesMax), maps.Clone(values)
	address += wildcard.ReplaceAllStringFunc(route.Path, func(match string) string {
		name := wildcard.FindStringSubmatch(match)[1]
		defer delete(values, name)
		return url.PathEscape(fmt.Sprint(values[name]))
	})
	if route.hasBody() {
		body, err := json.Marshal(values)
		if err != nil {
			return nil, err
		}
		return http.NewRequestWithContext(ctx, route.Method, address, bytes.NewReader(body))
	}
	query := url.Values{}
	for name, value := range values {
		text, isText := value.(string)
		if !isText {
			encoded, err := json.Marshal(value)
			if err != nil {
				return nil, err
			}
			text = string(encoded)
		}
		if value != nil {
			query.Set(name, text)
		}
	}
	return http.NewRequestWithContext(ctx, route.Method, address+"?"+query.Encode(), nil)
}
