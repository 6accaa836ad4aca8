package web

import (
	"gyrus/engine/accounts"
	"gyrus/schemas"
)

type welcomeView struct {
	accounts.Offer
	// SignedIn is the name of whoever is signed in, and SignIn the page on which they can do so and come back.
	SignedIn, SignIn string
}

// visitor returns who is signed in on a public page, or the zero Caller.
func (r *Request) visitor() (schemas.Caller, error) {
	credential, err := r.site.Accounts.Session(r.Context(), cookieValue(r.Request, sessionCookie))
	if schemas.CodeOf(err) == schemas.Unauthorized {
		return schemas.Caller{}, nil
	}
	return credential.Caller(), err
}

func (s *Site) showOffer(r *Request) error {
	offer, err := s.Accounts.Offer(r.Context(), r.PathValue("token"))
	if err != nil {
		return err
	}
	visitor, err := r.visitor()
	if err != nil {
		return err
	}
	return r.Render(s.own, "welcome.html", "Welcome", welcomeView{offer, visitor.Name, signInFor(r.URL.Path)})
}

func (s *Site) takeOffer(r *Request) error {
	if r.PostForm.Has("join") {
		return s.join(r)
	}
	var args schemas.RedeemArgs
	if err := r.Decode(&args); err != nil {
		return err
	}
	secret, err := s.Accounts.Redeem(r.Context(), args)
	if err != nil {
		return err
	}
	r.StartSession(secret)
	return r.Redirect("/")
}

// join takes an invitation for the person who is signed in.
func (s *Site) join(r *Request) error {
	visitor, err := r.visitor()
	switch {
	case err != nil:
		return err
	case !visitor.Person:
		return r.askToSignIn()
	case checkCSRF(r.Request, r.PostFormValue(csrfField)) != nil:
		return errStaleForm
	}
	workspace, err := s.Accounts.Join(r.Context(), visitor, r.PathValue("token"))
	if err != nil {
		return err
	}
	r.setCookie(workspaceCookie, workspace.ID.String(), accounts.SessionLifetime)
	return r.Redirect("/")
}
