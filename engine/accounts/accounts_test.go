package accounts_test

import (
	"fmt"
	"path"
	"strings"
	"sync"
	"testing"
	"time"

	"gyrus/engine/accounts"
	"gyrus/engine/enginetest"
	"gyrus/internal/fault"
	"gyrus/schemas"
)

const password = "correct horse battery"

// fixture has an owner who signs in as Ana.
type fixture struct {
	*enginetest.Fixture
	people  *accounts.Accounts
	session string
	t       *testing.T
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	f := &fixture{Fixture: enginetest.New(t, enginetest.WithoutModels), t: t}
	f.people = accounts.New(f.Engine)
	f.session = enginetest.Must(f.redeem(f.passwordLink(), "Ana", password))(t)
	f.Person.Name = "Ana"
	return f
}

func (f *fixture) passwordLink() string {
	return enginetest.Must(f.people.PasswordLink(f.t.Context(), f.Person.ID))(f.t)
}

func (f *fixture) redeem(link, name, password string) (string, error) {
	return f.people.Redeem(f.t.Context(), schemas.RedeemArgs{Token: path.Base(link), Name: name, Password: password})
}

func (f *fixture) signIn(name, password, address string) (string, error) {
	return f.people.SignIn(f.t.Context(), schemas.SignInArgs{Name: name, Password: password}, address)
}

// want returns a check of a command's error code, which is "" for success.
func (f *fixture) want(code schemas.Code) func(any, error) {
	return func(_ any, err error) {
		f.t.Helper()
		if schemas.CodeOf(err) != code {
			f.t.Errorf("got %v, want the code %q", err, code)
		}
	}
}

func TestSignIn(t *testing.T) {
	f := newFixture(t)
	secret := enginetest.Must(f.signIn(" ANA ", password, "home"))(t)
	if caller := enginetest.Must(f.people.Session(t.Context(), secret))(t).Caller(); caller.ID != f.Person.ID || !caller.Person || caller.Name != "Ana" {
		t.Errorf("the session is %+v", caller)
	}
	_, wrong := f.signIn("Ana", "wrong", "home")
	if _, unknown := f.signIn("Bo", password, "home"); schemas.CodeOf(wrong) != schemas.Unauthorized || unknown.Error() != wrong.Error() {
		t.Errorf("a wrong password gives %v, and an unknown name %v", wrong, unknown)
	}
	f.want(schemas.Invalid)(f.signIn("A\x00", password, "home"))
	for _, text := range []string{password, secret, path.Base(f.passwordLink())} {
		if tables := f.TablesHolding(text); len(tables) > 0 {
			t.Errorf("%v hold a secret", tables)
		}
	}
	f.want("")(nil, f.people.SignOut(t.Context(), secret))
	f.want(schemas.Unauthorized)(f.people.Session(t.Context(), secret))
	f.want("")(f.people.Session(t.Context(), f.session))
	f.Advance(accounts.SessionLifetime)
	f.want(schemas.Unauthorized)(f.people.Session(t.Context(), f.session))
}

func TestWrongPasswordsAreThrottled(t *testing.T) {
	f := newFixture(t)
	for range 10 {
		f.want(schemas.Unauthorized)(f.signIn("ana", "wrong", "elsewhere"))
	}
	if _, err := f.signIn("Ana", password, "elsewhere"); schemas.CodeOf(err) != schemas.Limited || fault.Public(err).RetryAfter < 800 {
		t.Errorf("the eleventh try gives %v", err)
	}
	f.want("")(f.signIn("Ana", password, "home"))
	f.Advance(15 * time.Minute)
	f.want("")(f.signIn("Ana", password, "elsewhere"))

	for range 100 {
		if _, _, err := f.DB.CountAttempt(t.Context(), "ana", "*", f.Now(), time.Minute); err != nil {
			t.Fatal(err)
		}
	}
	f.want(schemas.Limited)(f.signIn("Ana", password, "yet another place"))
	f.want(schemas.Invalid)(f.redeem(f.passwordLink(), "Bo", password))
	f.want("")(f.redeem(f.passwordLink(), "Ana", password))
	f.want("")(f.signIn("Ana", password, "yet another place"))
}

func TestStrangersCannotLockOutAKnownBrowser(t *testing.T) {
	f := newFixture(t)
	mark := enginetest.Must(f.people.BrowserMark(t.Context(), f.session))(t)
	try := func(password, mark string) (string, error) {
		return f.people.SignIn(t.Context(), schemas.SignInArgs{Name: "Ana", Password: password, Browser: mark}, "proxy")
	}
	for range 100 {
		for _, place := range []string{"proxy", "*"} {
			if _, _, err := f.DB.CountAttempt(t.Context(), "ana", place, f.Now(), time.Hour); err != nil {
				t.Fatal(err)
			}
		}
	}
	f.want("")(try(password, mark))
	f.want(schemas.Limited)(try(password, ""))
	f.want(schemas.Limited)(try(password, "x"+mark))
	for range 10 {
		f.want(schemas.Unauthorized)(try("wrong", mark))
	}
	f.want(schemas.Limited)(try(password, mark))
}

func TestAPasswordLinkWorksOnce(t *testing.T) {
	f := newFixture(t)
	link, secondLink := f.passwordLink(), f.passwordLink()
	f.want(schemas.Invalid)(f.redeem(link, "Ana", "short"))
	var group sync.WaitGroup
	outcomes := make([]schemas.Code, 3)
	for i := range outcomes {
		group.Go(func() {
			_, err := f.redeem(link, "Ana", "cafe\u0301 au lait")
			outcomes[i] = schemas.CodeOf(err)
		})
	}
	group.Wait()
	if refused := strings.Count(fmt.Sprint(outcomes), string(schemas.NotFound)); refused != 2 {
		t.Errorf("three uses at once gave %q", outcomes)
	}
	f.want(schemas.NotFound)(f.redeem(secondLink, "Ana", password))
	f.want(schemas.Unauthorized)(f.people.Session(t.Context(), f.session))
	f.want(schemas.Unauthorized)(f.signIn("Ana", password, "home"))
	f.want("")(f.signIn("Ana", "caf\u00e9 au lait", "home"))

	stale := f.passwordLink()
	f.Advance(24 * time.Hour)
	f.want(schemas.NotFound)(f.redeem(stale, "Ana", password))
}

func TestChangingAPasswordEndsOtherSessions(t *testing.T) {
	f := newFixture(t)
	change := func(current string) (string, error) {
		return f.people.ChangePassword(t.Context(), f.Person, schemas.ChangePasswordArgs{Current: current, Password: "another long one"}, "home")
	}
	f.want(schemas.Invalid)(change("wrong"))
	f.want("")(f.people.Session(t.Context(), enginetest.Must(change(password))(t)))
	f.want(schemas.Unauthorized)(f.people.Session(t.Context(), f.session))
	f.want("")(f.signIn("Ana", "another long one", "home"))
}
