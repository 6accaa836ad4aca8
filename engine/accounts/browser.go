package accounts

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strings"

	"gyrus/internal/store"
)

// BrowserMark returns what a browser keeps to show later that a session's person has signed in with it.
// It opens nothing, but keeps others' wrong passwords from locking that browser out. A new password voids it.
func (a *Accounts) BrowserMark(ctx context.Context, session string) (string, error) {
	person, err := a.Session(ctx, session)
	if err != nil {
		return "", err
	}
	login, err := a.engine.DB.LoginByName(ctx, person.Name)
	return markOf(login, rand.Text()), err
}

func markOf(login store.Login, browser string) string {
	mac := hmac.New(sha256.New, login.Hash)
	mac.Write([]byte(browser))
	return fmt.Sprintf("%s.%x", browser, mac.Sum(nil))
}

// knows reports whether a mark was made for a login.
func knows(login store.Login, mark string) bool {
	browser, _, _ := strings.Cut(mark, ".")
	return hmac.Equal([]byte(mark), []byte(markOf(login, browser)))
}
