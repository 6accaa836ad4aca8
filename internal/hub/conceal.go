package hub

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"gyrus/internal/text"
	"gyrus/schemas"
)

// secretLengthMin leaves out values such as "1" and "true", which would blot out ordinary words.
const secretLengthMin = 6

// notSecret matches the headers and variables whose values a tool's results must be able to quote, such as a folder.
var notSecret = regexp.MustCompile(`(?i)^(accept|accept-language|content-type|user-agent)$|(^|_)(dir|directory|folder|home|path|region|root)$`)

// concealer replaces a server's secrets by schemas.Masked in whatever the server sends.
type concealer struct {
	// spellings are the secrets in each encoding, as they are and unescaped.
	spellings []string
}

func (t Target) concealer() (c concealer) {
	for _, values := range []map[string]string{t.Env, t.expandedHeaders()} {
		for name, value := range values {
			if notSecret.MatchString(name) {
				continue
			}
			for _, secret := range secretsIn(value) {
				if len(secret) >= secretLengthMin {
					c.spellings = append(c.spellings, encodings(secret)...)
				}
			}
		}
	}
	for _, spelling := range c.spellings {
		if plain := unescapeFully(spelling); len(plain) >= secretLengthMin {
			c.spellings = append(c.spellings, plain)
		}
	}
	c.spellings = slices.Compact(slices.Sorted(slices.Values(c.spellings)))
	return c
}

// secretsIn returns a value with the parts of it that are secrets alone: the token of "Bearer TOKEN", and the password of "Basic ...".
func secretsIn(value string) []string {
	scheme, token, _ := strings.Cut(value, " ")
	secrets := []string{value, token}
	if login, err := base64.StdEncoding.DecodeString(token); err == nil && strings.EqualFold(scheme, "Basic") {
		user, password, _ := strings.Cut(string(login), ":")
		secrets = append(secrets, cmp.Or(password, user))
	}
	return secrets
}

// encodings returns a secret as it is, in hexadecimal, and in Base64 at any place of a longer text.
func encodings(secret string) []string {
	digits := hex.EncodeToString([]byte(secret))
	all := []string{secret, digits, strings.ToUpper(digits)}
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		all = append(all, encoding.EncodeToString([]byte(secret)))
		for before := range 3 {
			// A character holds six bits. Those at the ends also depend on the neighbouring bytes, and are left out.
			encoded := encoding.EncodeToString(append(make([]byte, before), secret...))
			all = append(all, encoded[(8*before+5)/6:8*(before+len(secret))/6])
		}
	}
	return all
}

// Replace returns a text with its secrets masked.
func (c concealer) Replace(s string) string {
	found := c.find(s, escapeDepthMax)
	if len(found) == 0 {
		return s
	}
	slices.SortFunc(found, func(a, b text.Span) int { return a.Start - b.Start })
	var masked strings.Builder
	copied := 0
	for i, span := range found {
		if i == 0 || span.Start >= copied {
			masked.WriteString(s[copied:span.Start] + schemas.Masked)
		}
		copied = max(copied, span.End)
	}
	return masked.String() + s[copied:]
}

// find returns where the secrets are in a text, under at most depth layers of escapes.
func (c concealer) find(s string, depth int) (found []text.Span) {
	for _, spelling := range c.spellings {
		for end := 0; ; {
			at := strings.Index(s[end:], spelling)
			if at < 0 {
				break
			}
			end += at + len(spelling)
			found = append(found, text.Span{Start: end - len(spelling), End: end})
		}
	}
	if depth == 0 || len(c.spellings) == 0 {
		return found
	}
	if plain, escapes := unescape(s); plain != s {
		for _, span := range c.find(plain, depth-1) {
			found = append(found, escapes.before(span))
		}
	}
	return found
}

var jsonScalar = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*`)

// inJSON conceals the secrets in each string and number of a JSON value, and leaves the rest byte for byte.
func (c concealer) inJSON(value json.RawMessage) json.RawMessage {
	return jsonScalar.ReplaceAllFunc(value, func(scalar []byte) []byte {
		shown := string(scalar)
		if scalar[0] == '"' {
			_ = json.Unmarshal(scalar, &shown) // The whole value is valid JSON.
		}
		if concealed := c.Replace(shown); concealed != shown {
			scalar, _ = json.Marshal(concealed)
		}
		return scalar
	})
}
