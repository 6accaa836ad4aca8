package hub

import (
	"net/netip"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/http/httpguts"

	"gyrus/internal/outbound"
	"gyrus/schemas"
)

// Target is how to reach a server, with its secrets in the clear. In Args, the
// URL and Headers, ${NAME} stands for that value of Env.
type Target struct {
	Name    string
	Type    schemas.ServerType
	Command string
	Args    []string
	Env     map[string]string
	URL     string
	Headers map[string]string
}

// Check refuses a target that is incomplete, or that the operator has not allowed.
// It cannot know where a host's name leads, so each connection is checked again.
func (p *Pool) Check(t Target) error {
	for name := range t.Env {
		if name == "" || strings.ContainsAny(name, "= \t\r\n") {
			return schemas.Errorf(schemas.Invalid, "env: %q cannot be the name of a variable", name)
		}
	}
	for name, value := range t.expandedHeaders() {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return schemas.Errorf(schemas.Invalid, "headers: %q needs a name without spaces or colons, and a value on one line", name)
		}
	}
	if t.Type == schemas.Stdio {
		if !p.config.AllowStdio {
			return schemas.Errorf(schemas.Forbidden, "a stdio server runs a program on the host, which the operator must allow by starting Gyrus with GYRUS_ALLOW_STDIO=true")
		}
		if t.Command == "" {
			return schemas.Errorf(schemas.Invalid, "command is required for a stdio server")
		}
		return nil
	}
	address, err := url.Parse(t.URL)
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
		return schemas.Errorf(schemas.Invalid, "url must be an address that starts with http:// or https://")
	}
	if address.User != nil {
		return schemas.Errorf(schemas.Invalid, "url must not hold a user or password, since it is shown; put them in an Authorization header")
	}
	ip, err := netip.ParseAddr(address.Hostname())
	private := strings.EqualFold(address.Hostname(), "localhost") || err == nil && !outbound.Public(ip)
	if private && !p.config.AllowPrivate {
		return schemas.Errorf(schemas.Forbidden, "url is refused: %v", outbound.ErrPrivate)
	}
	return nil
}

var reference = regexp.MustCompile(`\$\{[^{}]+\}`)

// expand replaces each reference to a variable of Env, and leaves any other as it is.
func (t Target) expand(text string, escape func(string) string) string {
	return reference.ReplaceAllStringFunc(text, func(found string) string {
		if value, ok := t.Env[found[2:len(found)-1]]; ok {
			return escape(value)
		}
		return found
	})
}

func (t Target) expandedHeaders() map[string]string {
	headers := make(map[string]string, len(t.Headers))
	for name, value := range t.Headers {
		headers[name] = t.expand(value, verbatim)
	}
	return headers
}

func verbatim(text string) string { return text }

// escapeURL suits both a path and a query.
func escapeURL(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }
