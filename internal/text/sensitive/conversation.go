package sensitive

import (
	"hash/fnv"
	"slices"
	"strings"
	"unicode"

	"gyrus/internal/text"
)

const (
	// repeatMin is the length in bytes of the shortest text whose repeats are masked. A shorter one would blot out parts of words.
	repeatMin = 6
	// hiddenMax is how many hidden texts a conversation keeps: the latest. One of more than hiddenLengthMax bytes is not kept whole.
	hiddenMax, hiddenLengthMax = 100, 200
)

// Conversation cleans the messages of one conversation, in order. What one of them hid is also masked where a later one
// repeats it without the words that gave it away. Its JSON form holds hashes in place of those texts.
type Conversation struct {
	Hidden []Hidden `json:"hidden,omitempty"`
}

// Hidden is enough to know a text again.
type Hidden struct {
	First  byte   `json:"first"`
	Length int    `json:"length"`
	Hash   uint64 `json:"hash"`
}

func hiddenOf(s string) Hidden {
	hash := fnv.New64a()
	hash.Write([]byte(s))
	return Hidden{s[0], len(s), hash.Sum64()}
}

// Clean is the package's Clean for the conversation's next message.
func (c *Conversation) Clean(s string) string {
	kept, private := splitPrivate(text.Storable(s))
	for _, part := range private {
		c.hide(part)
		// Of its words, those that are no ordinary ones: numbers, addresses and codes.
		for word := range strings.FieldsSeq(part) {
			if strings.ContainsFunc(word, func(r rune) bool { return unicode.IsDigit(r) || r == '@' }) {
				c.hide(word)
			}
		}
	}
	secrets := Find(kept)
	for _, secret := range secrets {
		c.hide(secret.Of(kept))
	}
	secrets = append(secrets, c.repeatsIn(kept)...)
	slices.SortFunc(secrets, func(a, b Secret) int { return a.Start - b.Start })
	return strings.TrimSpace(without(kept, secrets))
}

func (c *Conversation) hide(s string) {
	if s = strings.Trim(s, " \t\r\n.,;:\"'`()"); len(s) >= repeatMin && len(s) <= hiddenLengthMax && !slices.Contains(c.Hidden, hiddenOf(s)) {
		c.Hidden = append(c.Hidden[max(len(c.Hidden)-hiddenMax+1, 0):], hiddenOf(s))
	}
}

func (c *Conversation) repeatsIn(s string) (found []Secret) {
	for _, hidden := range c.Hidden {
		for at := 0; ; at++ {
			next := strings.IndexByte(s[at:], hidden.First)
			if at += next; next < 0 || at+hidden.Length > len(s) {
				break
			}
			if span := (text.Span{Start: at, End: at + hidden.Length}); hiddenOf(span.Of(s)) == hidden {
				found = append(found, Secret{Span: span})
			}
		}
	}
	return found
}
