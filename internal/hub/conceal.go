package hub

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"gyrus/schemas"
)

// secretLengthMin leaves out values such as "1" and "true", which would blot out ordinary words.
const secretLengthMin = 6

// notSecret matches the headers and variables whose values a tool's results must be able to quote, such as a folder.
var notSecret = regexp.MustCompile(`(?i)^(accept|accept-language|content-type|user-agent)$|(^|_)(dir|directory|folder|home|path|region|root)$`)

// concealer replaces a server's secrets by schemas.Masked in whatever the server sends.
type concealer struct{ *strings.Replacer }

func (t Target) concealer() concealer {
	var secrets []string
	for _, values := range []map[string]string{t.Env, t.expandedHeaders()} {
		for name, value := range values {
			if notSecret.MatchString(name) {
				continue
			}
			_, token, _ := strings.Cut(value, " ") // As in "Bearer TOKEN".
			for _, secret := range []string{value, token} {
				if len(secret) >= secretLengthMin {
					secrets = append(secrets, spellings(secret)...)
				}
			}
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, secret := range secrets {
		pairs = append(pairs, secret, schemas.Masked)
	}
	return concealer{strings.NewReplacer(pairs...)}
}

// spellings returns a secret as it stands in plain text, in an address, and in JSON that a text holds.
func spellings(secret string) []string {
	quoted, _ := json.Marshal(secret) // A string always has a JSON form.
	return []string{secret, escapeURL(secret), string(quoted[1 : len(quoted)-1]), strings.ReplaceAll(secret, "/", `\/`)}
}

var jsonScalar = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*`)

// inJSON conceals the secrets in each string and number of a JSON value, and leaves the rest byte for byte.
func (c concealer) inJSON(value json.RawMessage) json.RawMessage {
	return jsonScalar.ReplaceAllFunc(value, func(scalar []byte) []byte {
		text := string(scalar)
		if scalar[0] == '"' {
			_ = json.Unmarshal(scalar, &text) // The whole value is valid JSON.
		}
		if concealed := c.Replace(text); concealed != text {
			scalar, _ = json.Marshal(concealed)
		}
		return scalar
	})
}
