package auth

import (
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// Token returns the secret that a request carries, or "".
func Token(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return strings.TrimSpace(r.Header.Get("X-API-Key"))
}

// KnownHosts refuses a request addressed to a name that is not the server's,
// which is how a page in a browser would reach it by rebinding DNS. Loopback
// names and the given ones pass. A request that arrives from beyond loopback
// may have come through a forwarded port, so for it any IP address passes too.
func KnownHosts(names []string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := (&url.URL{Host: r.Host}).Hostname()
		known := strings.EqualFold(host, "localhost") ||
			slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, host) })
		if ip, err := netip.ParseAddr(host); err == nil && !known {
			local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
			known = ip.IsLoopback() || ip.IsUnspecified() || local != nil && !local.IP.IsLoopback()
		}
		if !known {
			http.Error(w, "This host name is not allowed. Set GYRUS_PUBLIC_URL or GYRUS_ALLOWED_HOSTS on the server.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// KnownOrigins refuses and logs any request that a page from another origin made,
// whatever its method. The server's own origin and the given ones pass.
func KnownOrigins(origins []string, log *slog.Logger, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := r.Header.Get("Origin")
		known := append([]string{"", "http://" + r.Host, "https://" + r.Host}, origins...)
		if !slices.ContainsFunc(known, func(other string) bool { return strings.EqualFold(other, origin) }) {
			log.WarnContext(r.Context(), "a request was refused for its Origin; GYRUS_ALLOWED_ORIGINS admits one to MCP", "origin", fmt.Sprintf("%.200s", origin))
			http.Error(w, "Requests from this origin are not allowed.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}
