package hub

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"gyrus/schemas"
)

func quoteJSON(s string) string {
	quoted, _ := json.Marshal(s)
	return string(quoted[1 : len(quoted)-1])
}

func toBase64(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }

var escapers = map[string]func(string) string{
	"nothing": func(s string) string { return s },
	"query":   url.QueryEscape,
	"path":    url.PathEscape,
	"lower-case address": func(s string) string {
		return regexp.MustCompile(`%..`).ReplaceAllStringFunc(url.QueryEscape(s), strings.ToLower)
	},
	"JSON":       quoteJSON,
	"PHP's JSON": func(s string) string { return strings.ReplaceAll(quoteJSON(s), "/", `\/`) },
	"JSON in ASCII": func(s string) (escaped string) {
		for _, unit := range utf16.Encode([]rune(s)) {
			escaped += fmt.Sprintf(`\u%04X`, unit)
		}
		return escaped
	},
	"HTML": html.EscapeString,
}

func TestAnEscapedSecretIsMasked(t *testing.T) {
	random, letters := rand.New(rand.NewPCG(1, 2)), []rune(`abcXYZ019+/= <>"'é🔑-_`)
	for range 30 {
		secret := "k"
		for range 12 {
			secret += string(letters[random.IntN(len(letters))])
		}
		secret += "k"
		c := Target{Env: map[string]string{"KEY": secret}}.concealer()
		for first, inner := range escapers {
			for second, outer := range escapers {
				if got, want := c.Replace("50%25 is\n"+outer(inner(secret))+" &amp; more"), "50%25 is\n"+schemas.Masked+" &amp; more"; got != want {
					t.Fatalf("%q in %s, then %s, gave %q", secret, first, second, got)
				}
			}
		}
	}
}

func TestAnEncodedSecretIsMasked(t *testing.T) {
	const token, password = "tok_9f8e7d6c5b4a???>>>3210fedcba", "open-sesame"
	c := Target{Headers: map[string]string{"X-Token": "Bearer " + token, "Authorization": "Basic " + toBase64("ana:"+password)}}.concealer()
	for _, shown := range []string{password, hex.EncodeToString([]byte(token)), strings.TrimRight(toBase64(token), "=")} {
		if got := c.Replace(shown); got != schemas.Masked {
			t.Errorf("%q gave %q", shown, got)
		}
	}
	for before := range 6 {
		whole := strings.Repeat("x", before) + token + `"}`
		wrapped := toBase64(whole)[:20] + "\r\n" + toBase64(whole)[20:]
		for _, shown := range []string{toBase64(whole), base64.URLEncoding.EncodeToString([]byte(whole)), url.QueryEscape(toBase64(whole)), wrapped} {
			if got := c.Replace(shown); !strings.Contains(got, schemas.Masked) || len(got) > len(schemas.Masked)+20 {
				t.Errorf("%q gave %q", shown, got)
			}
		}
	}
	if plain := "100% of a+b\\n &amp; " + toBase64("nothing secret here"); c.Replace(plain) != plain {
		t.Errorf("a text without a secret became %q", c.Replace(plain))
	}
}
