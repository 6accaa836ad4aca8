// Package accounts has the commands for people: passwords, sessions, one-time links, invitations and roles.
package accounts

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"math"
	"time"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"gyrus/engine"
	"gyrus/internal/auth"
	"gyrus/internal/fault"
	"gyrus/internal/store"
	"gyrus/internal/validate"
	"gyrus/schemas"
)

// SessionLifetime is how long a sign-in lasts.
const SessionLifetime = 30 * 24 * time.Hour

// A name's password may be tried this often in a window: from one address, and
// from all together. The first bound keeps one stranger from locking its owner out.
// A browser that the owner has signed in with before has only a bound of its own.
const (
	attemptsPerAddress = 10
	attemptsInAll      = 100
	attemptWindow      = 15 * time.Minute
	anywhere           = "*"
)

// Accounts runs the commands. It is safe for concurrent use.
type Accounts struct {
	engine *engine.Engine
	// hashing allows one password hash at a time, since each takes 19 MiB.
	hashing chan struct{}
}

// New returns the commands on an engine.
func New(e *engine.Engine) *Accounts { return &Accounts{engine: e, hashing: make(chan struct{}, 1)} }

// hash is Argon2id. The same password gives the same hash however a keyboard composed its letters.
func (a *Accounts) hash(ctx context.Context, password string, salt []byte) ([]byte, error) {
	const passes, kibibytes, threads, length = 2, 19 << 10, 1, 32
	select {
	case a.hashing <- struct{}{}:
		defer func() { <-a.hashing }()
		return argon2.IDKey([]byte(norm.NFKC.String(password)), salt, passes, kibibytes, threads, length), nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (a *Accounts) newLogin(ctx context.Context, user schemas.ID, password string) (login store.Login, err error) {
	login = store.Login{UserID: user, Salt: []byte(rand.Text())}
	login.Hash, err = a.hash(ctx, password, login.Salt)
	return login, err
}

// verify returns the user whose name and password were tried from an address.
// An unknown name fails like a wrong password, and takes as long.
func (a *Accounts) verify(ctx context.Context, args schemas.SignInArgs, address string) (schemas.ID, error) {
	login, err := a.engine.DB.LoginByName(ctx, args.Name)
	if err != nil && schemas.CodeOf(err) != schemas.NotFound {
		return schemas.ID{}, err
	}
	bounds := []bound{{address, attemptsPerAddress}, {anywhere, attemptsInAll}}
	if err == nil && knows(login, args.Browser) {
		bounds = []bound{{args.Browser, attemptsPerAddress}}
	}
	for _, b := range bounds {
		if err := a.throttle(ctx, args.Name, b.place, b.attempts); err != nil {
			return schemas.ID{}, err
		}
	}
	hash, err := a.hash(ctx, args.Password, login.Salt)
	if err != nil {
		return schemas.ID{}, err
	}
	if subtle.ConstantTimeCompare(hash, login.Hash) != 1 {
		return schemas.ID{}, schemas.Errorf(schemas.Unauthorized, "the name or the password is wrong")
	}
	for _, b := range bounds {
		if err := a.engine.DB.ClearAttempts(ctx, args.Name, b.place); err != nil {
			return schemas.ID{}, err
		}
	}
	return login.UserID, nil
}

// bound is how often a name's password may be tried from a place.
type bound struct {
	place    string
	attempts int
}

// throttle counts a try before it is checked, so that many at once get no more than their share.
func (a *Accounts) throttle(ctx context.Context, name, place string, limit int) error {
	now := a.engine.Now()
	count, resetAt, err := a.engine.DB.CountAttempt(ctx, name, place, now, attemptWindow)
	if err != nil || count <= limit {
		return err
	}
	wait := resetAt.Sub(now)
	refusal := fault.Public(schemas.Errorf(schemas.Limited, "too many wrong passwords; try again in %.0f min", math.Ceil(wait.Minutes())))
	refusal.RetryAfter = int(math.Ceil(wait.Seconds()))
	return refusal
}

// SignIn returns the secret of a new session. It fails with Unauthorized, or Limited after too many tries.
func (a *Accounts) SignIn(ctx context.Context, args schemas.SignInArgs, address string) (string, error) {
	if err := validate.Struct(args); err != nil {
		return "", err
	}
	user, err := a.verify(ctx, args, address)
	if err != nil {
		return "", err
	}
	return a.openSession(ctx, a.engine.DB.Queries, user)
}

func (a *Accounts) openSession(ctx context.Context, q store.Queries, user schemas.ID) (string, error) {
	secret, now := auth.NewSecret(""), a.engine.Now()
	return secret, q.CreateSession(ctx, auth.Hash(secret), user, now, now.Add(SessionLifetime))
}

// Session returns the person whom a session's secret stands for, as a credential with every toolset, or fails with Unauthorized.
func (a *Accounts) Session(ctx context.Context, secret string) (schemas.Credential, error) {
	user, err := a.engine.DB.UserBySession(ctx, auth.Hash(secret), a.engine.Now())
	if schemas.CodeOf(err) == schemas.NotFound {
		err = schemas.Errorf(schemas.Unauthorized, "you are signed out; sign in again")
	}
	if err != nil {
		return schemas.Credential{}, err
	}
	return schemas.Credential{
		ID: user.ID, UserID: user.ID, Kind: schemas.Session, Name: user.Name, Level: schemas.Manage, Toolsets: schemas.Toolsets,
	}, nil
}

// SignOut ends a session.
func (a *Accounts) SignOut(ctx context.Context, secret string) error {
	return a.engine.DB.DeleteSession(ctx, auth.Hash(secret))
}

// ChangePassword ends all of the calling person's sessions, and returns the secret of a new one.
func (a *Accounts) ChangePassword(ctx context.Context, caller schemas.Caller, args schemas.ChangePasswordArgs, address string) (secret string, err error) {
	if err := validate.Struct(args); err != nil {
		return "", err
	}
	user, err := a.verify(ctx, schemas.SignInArgs{Name: caller.Name, Password: args.Current, Browser: args.Browser}, address)
	if schemas.CodeOf(err) == schemas.Unauthorized || err == nil && user != caller.ID {
		err = schemas.Errorf(schemas.Invalid, "the current password is wrong")
	}
	if err != nil {
		return "", err
	}
	login, err := a.newLogin(ctx, user, args.Password)
	if err != nil {
		return "", err
	}
	err = a.engine.DB.InTx(ctx, func(q store.Queries) error {
		if err := q.SaveLogin(ctx, caller.Name, login); err != nil {
			return err
		}
		secret, err = a.openSession(ctx, q, user)
		return err
	})
	return secret, err
}
