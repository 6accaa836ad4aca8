package web

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"
	"unicode"

	"gyrus/engine/accounts"
	"gyrus/schemas"
)

const signInPath = "/sign-in"

func (s *Site) addSignIn() {
	s.Form(signInPath, s.showSignIn, s.signIn, Public)
	s.Form(accounts.LinkPath+"{token}", s.showOffer, s.takeOffer, Public)
	s.Handle("POST /sign-out", func(r *Request) error {
		if err := s.Accounts.SignOut(r.Context(), cookieValue(r.Request, sessionCookie)); err != nil {
			return err
		}
		r.setCookie(sessionCookie, "", -time.Second)
		return r.Redirect(signInPath)
	})
}

// askToSignIn sends the browser to sign in, and afterwards back to where it was.
func (r *Request) askToSignIn() error {
	next := r.URL.RequestURI()
	if r.route.Method != http.MethodGet {
		return r.Redirect(signInPath + "?unsent&next=" + url.QueryEscape(r.Back("/")))
	}
	return r.Redirect(signInFor(next))
}

// signInFor is the address of the sign-in page that leads on to another.
func signInFor(next string) string {
	if next == "/" {
		return signInPath
	}
	return signInPath + "?next=" + url.QueryEscape(next)
}

// localPath returns an address if no browser could take it for another site's, and else a fallback.
func localPath(address, fallback string) string {
	path, _, _ := strings.Cut(address, "?")
	if !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") || strings.Contains(path, `\`) || strings.ContainsFunc(address, unicode.IsControl) {
		return fallback
	}
	return address
}

// Address is where the request came from, for throttling. An IPv6 host has a whole /64 to itself.
func (r *Request) Address() string {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	ip := peer.Addr().Unmap()
	// Gyrus has no TLS, so under an HTTPS address a proxy is in front. That adds its client's address last.
	if (ip.IsLoopback() || ip.IsPrivate()) && strings.HasPrefix(r.site.Engine.PublicURL, "https:") {
		hops := strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")
		if client, err := netip.ParseAddr(strings.TrimSpace(hops[len(hops)-1])); err == nil {
			ip = client.Unmap()
		}
	}
	network, _ := ip.Prefix(min(ip.BitLen(), 64))
	return network.String()
}

// showSignIn names the server's folders only where nobody but its own users can see the page.
func (s *Site) showSignIn(r *Request) error {
	command := plainCommandLine
	public, _ := url.Parse(s.Engine.PublicURL)
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	if host, _ := netip.ParseAddr(public.Hostname()); peer.Addr().IsLoopback() && (host.IsLoopback() || public.Hostname() == "localhost") {
		command = s.CommandLine
	}
	return r.Render(s.own, "sign-in.html", "Sign in", map[string]string{"Next": r.FormValue("next"), "Command": command("sign-in", "YOUR_NAME")})
}

func (s *Site) signIn(r *Request) error {
	args := schemas.SignInArgs{Name: r.PostFormValue("name"), Password: r.PostFormValue("password"), Browser: r.BrowserMark()}
	secret, err := s.Accounts.SignIn(r.Context(), args, r.Address())
	if err != nil {
		return err
	}
	r.StartSession(secret)
	return r.Redirect(localPath(r.FormValue("next"), "/"))
}
