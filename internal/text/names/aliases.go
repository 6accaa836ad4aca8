package names

import (
	"regexp"
	"strings"
	"sync"

	"gyrus/internal/text"
)

var alsoCalled = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?i)^[`\\]]*,? \\(?(?:is )?(?:also known as|also called|aka|a\\.k\\.a\\.|goes by) (?:the )?[\"“`\\[]*$")
})

// IsAlias reports whether a text says that a name is another for the one before it:
// "Robert Lang (aka Bobby)", or "Amazon Web Services (AWS)".
func IsAlias(s string, name, other Name) bool {
	const gapMax = 32
	if other.Start < name.End || other.Start-name.End > gapMax || name.Key == other.Key {
		return false
	}
	return Abbreviates(s, name, other) || alsoCalled().MatchString(s[name.End:other.Start])
}

// Abbreviates reports whether a text gives a name's initials after it, as in "Amazon Web Services (AWS)".
func Abbreviates(s string, name, other Name) bool {
	if other.Start < name.End || s[name.End:other.Start] != " (" {
		return false
	}
	var initials strings.Builder
	for word := range strings.FieldsSeq(name.Key) {
		if !text.IsStopWord(word) {
			initials.WriteByte(word[0])
		}
	}
	return other.Key == initials.String() && strings.HasPrefix(s[other.End:], ")")
}
