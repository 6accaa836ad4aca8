package oauth

import (
	"net/url"
	"slices"
	"strings"
)

var loopbackNames = []string{"localhost", "127.0.0.1", "[::1]"}

func withoutPort(u *url.URL) string { return strings.TrimSuffix(u.Host, ":"+u.Port()) }

func isLoopback(u *url.URL) bool {
	return u.Scheme == "http" && slices.Contains(loopbackNames, withoutPort(u))
}

// parsePlain reads an absolute URL that is what it seems to a person: ASCII, with no user and no fragment.
func parsePlain(uri string) (*url.URL, bool) {
	odd := func(r rune) bool { return r <= ' ' || r > '~' || r == '#' || r == '\\' }
	u, err := url.Parse(uri)
	return u, err == nil && u.Hostname() != "" && u.User == nil && !strings.ContainsFunc(uri+u.Host, odd)
}

func (s *Server) checkRedirect(uri string) error {
	if u, ok := parsePlain(uri); ok && (u.Scheme == "https" || isLoopback(u) || slices.Contains(s.AppSchemes, u.Scheme)) {
		return nil
	}
	return Refuse("invalid_redirect_uri",
		"each of redirect_uris must be HTTPS, HTTP on localhost, or of a scheme in GYRUS_OAUTH_APP_SCHEMES, in ASCII, with no user and no fragment")
}

// matches compares exactly, except for a loopback port, which a native app picks as it starts.
func matches(registered, asked string) bool {
	portless := func(uri string) string {
		if u, ok := parsePlain(uri); ok && isLoopback(u) {
			return strings.Replace(uri, u.Host, withoutPort(u), 1)
		}
		return uri
	}
	return portless(registered) == portless(asked)
}

// Destination is where a redirect URI leads, as a person should be told.
type Destination struct {
	// Host is a site's name, or an app's scheme and name.
	Host string
	// Local is set when any program on the person's computer could be listening there.
	Local bool
}

// DestinationOf describes a redirect URI that was accepted.
func DestinationOf(uri string) Destination {
	u, _ := url.Parse(uri)
	if u.Scheme == "https" || isLoopback(u) {
		return Destination{Host: u.Host, Local: slices.Contains(loopbackNames, withoutPort(u))}
	}
	return Destination{Host: u.Scheme + "://" + u.Host, Local: true}
}
