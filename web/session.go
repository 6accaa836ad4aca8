package web

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strings"
	"time"

	"gyrus/engine/accounts"
	"gyrus/internal/auth"
	"gyrus/internal/fault"
	"gyrus/schemas"
)

const (
	sessionCookie   = "gyrus_session"
	workspaceCookie = "gyrus_workspace"
	noticeCookie    = "gyrus_notice"
	browserCookie   = "gyrus_browser"
	csrfField       = "csrf"
	csrfHeader      = "X-CSRF-Token"
)

func cookieValue(r *http.Request, name string) string {
	cookie, err := r.Cookie(name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

// setCookie removes the cookie when its lifetime is negative.
func (r *Request) setCookie(name, value string, lifetime time.Duration) {
	http.SetCookie(r.W, &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: int(lifetime.Seconds()), HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: strings.HasPrefix(r.site.Engine.PublicURL, "https:"),
	})
}

// StartSession gives the browser a session's secret, and a mark that outlasts the session.
func (r *Request) StartSession(secret string) {
	const markLifetime = 365 * 24 * time.Hour
	r.setCookie(sessionCookie, secret, accounts.SessionLifetime)
	if mark, err := r.site.Accounts.BrowserMark(r.Context(), secret); err != nil {
		r.site.Engine.Log.WarnContext(r.Context(), "marking a browser as known failed", "error", err)
	} else {
		r.setCookie(browserCookie, mark, markLifetime)
	}
}

// BrowserMark is the mark that the browser got at its last sign-in, or empty.
func (r *Request) BrowserMark() string { return cookieValue(r.Request, browserCookie) }

// sessionMAC returns a value that follows from a text and the session's secret, which another site cannot read.
func sessionMAC(r *http.Request, text string) []byte {
	mac := hmac.New(sha256.New, []byte(cookieValue(r, sessionCookie)))
	mac.Write([]byte(text))
	return mac.Sum(nil)
}

func csrfToken(r *http.Request) string { return hex.EncodeToString(sessionMAC(r, csrfField)) }

func checkCSRF(r *http.Request, posted string) error {
	if posted == "" {
		posted = r.Header.Get(csrfHeader)
	}
	if r.Method == http.MethodGet || r.Method == http.MethodHead || hmac.Equal([]byte(posted), []byte(csrfToken(r))) {
		return nil
	}
	return schemas.Errorf(schemas.Forbidden, "the request lacks this session's CSRF token; reload the page and try again")
}

// AcceptSession lets an API be called with the dashboard's session in place of
// a key. The handler finds the person in auth.CredentialFrom. Any method but
// GET needs the X-CSRF-Token header, whose value is in each page's
// <meta name="csrf-token">. A request with a key, or no session, goes through requireKey.
func (s *Site) AcceptSession(requireKey func(http.Handler) http.Handler, api http.Handler) http.Handler {
	withKey := requireKey(api)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		secret := cookieValue(r, sessionCookie)
		if secret == "" || r.Header.Get("Authorization")+r.Header.Get("X-API-Key") != "" {
			withKey.ServeHTTP(w, r)
			return
		}
		credential, err := s.Accounts.Session(r.Context(), secret)
		if err == nil {
			err = checkCSRF(r, "")
		}
		if err != nil {
			if schemas.CodeOf(err) == schemas.Internal && r.Context().Err() == nil {
				s.Engine.Log.ErrorContext(r.Context(), "authentication failed", "error", err)
			}
			fault.Answer(w, err)
			return
		}
		api.ServeHTTP(w, r.WithContext(auth.WithCredential(r.Context(), credential)))
	})
}
