package sensitive

import (
	"slices"
	"strings"
	"unicode"

	"gyrus/internal/text"
)

// foreignNames are the word for a password in other languages.
var foreignNames = []string{
	"passwort", "kennwort", "wachtwoord", "mot de passe", "contraseña", "senha", "lösenord", "hasło", "пароль", "Пароль", "密码", "密碼", "パスワード", "비밀번호",
}

var (
	// beforePassword matches what comes before a password: an English verb, which is its group, an assignment, a verb of
	// another language, or nothing more after "with password" and a command's flag.
	beforePassword = lazyPattern(`(?i)(?:(?:pass(?:word|wd|phrase|code)|\w_pwd|\bpw)\b|` + strings.Join(foreignNames, "|") + `)["'*]{0,2}(?:` +
		`((?: +(?:for|of|to|on)(?: +[^\s,;:]*[^\s,;:.]){1,5}?)? +(?:(?:is|was|has been)(?: +(?:set|changed|reset) +to| +now| +still| +just)?|will be|should be):?\s+)|` +
		`(?: +(?:for|of)(?: +[\w.@-]+){1,4}?)? *(?::=|=>|[:=：])\*{0,2}[ \t]*|` +
		`(?: +[^\s,;:.]+){0,4}? +(?:ist|lautet|est|es|é|è|är|это|—):? +| *[是为為は는][:：]? *)|` +
		`(?:\b(?:with|and|using|use)(?: the)? |--)password +`)
	// reference matches a value that says where the password is, or how it is made: a variable, a path, a URL, or code.
	reference = lazyPattern(`^(?:\$[{(]?[A-Za-z_]+[})]?$|\$[{(]|[<\[{(]|%\w+%?$|[~.]*/|\w+://|[A-Z]+(?:_[A-Z0-9]+)+$|[&*]?[A-Za-z_][\w.:]*[(\[<]|[A-Za-z_]+(?:\.[A-Za-z_]+)+$|=)`)
	// remarks are words with which a sentence says something about a password, and does not give it.
	remarks = text.Set(`wrong right correct incorrect valid invalid weak strong secure insecure safe unsafe long short empty blank null nil none unknown
		kept sent set reset shown hidden written known given chosen stolen lost forgotten read taken held left made built put gone fine ok okay good bad
		optional mandatory necessary random unique different identical same new old temporary default secret private public sensitive case plain plaintext
		never always only often sometimes also already still too very now just no not one two at least inside under available present absent due part
		something anything whatever simple easy hard complex enough important true false bcrypt argon2 sha256 sha-256 md5 base64 1password utf-8`)
	// typeNames stand after "password:" in code and in forms.
	typeNames = text.Set("string text bytes varchar bool boolean input field value hash token yes undefined object number")
	// plainValue matches a line that holds only a word, as a person writes one.
	plainValue = lazyPattern(`^\pL\p{Ll}+\.?\s*$`)
)

// findPasswords finds the value in "the password is …" and "password: …".
func findPasswords(s string) (found []text.Span) {
	for _, before := range beforePassword().FindAllStringSubmatchIndex(s, -1) {
		line, _, _ := strings.Cut(s[before[1]:], "\n")
		// DB_PASSWORD=swordfish and "Password: swordfish" give one, where "password = word" would be code.
		label := s[before[0]:before[1]]
		isSetting := label == strings.ToUpper(label) && strings.HasSuffix(label, "=") ||
			strings.HasSuffix(strings.TrimRight(label, " \t*"), ":") && isPlainValue(line)
		if span := passwordAtStart(line, before[2] >= 0 || isSetting); span.End > span.Start {
			found = append(found, text.Span{Start: before[1] + span.Start, End: before[1] + span.End})
		}
	}
	return found
}

func isPlainValue(line string) bool {
	word := strings.ToLower(strings.TrimRight(line, ". \t\r"))
	return plainValue().MatchString(line) && !typeNames[word] && !strings.Contains(word, "pass")
}

// endsPassword is true of white space, and of the scripts that are written without it.
func endsPassword(r rune) bool { return isBlank(r) || r >= '\u2e80' && r <= '\uffef' }

var closingQuotes = [][2]string{{`"`, `"`}, {"'", "'"}, {"`", "`"}, {"“", "”"}, {"‘", "’"}, {"「", "」"}, {"**", "**"}}

// passwordAtStart returns the password with which a line starts, or an empty span. If stated, even plain words may be one.
func passwordAtStart(line string, stated bool) (none text.Span) {
	const passwordMin, passphraseMin = 4, 4
	for _, quotes := range closingQuotes {
		if rest, opens := strings.CutPrefix(line, quotes[0]); opens {
			value, _, closed := strings.Cut(rest, quotes[1])
			if !closed {
				return none
			}
			// In code, a quoted sentence is a label or a message.
			if len(value) < passwordMin || isExample(value) || !stated && strings.Contains(value, " ") && hasStopWord(strings.Fields(value)) {
				return none
			}
			return text.Span{Start: len(quotes[0]), End: len(quotes[0]) + len(value)}
		}
	}
	word := strings.TrimRight(line[:strings.IndexFunc(line+" ", endsPassword)], ".,;:)\"'`")
	plain := strings.ToLower(strings.TrimRight(word, "!?"))
	if len(word) < passwordMin || isExample(word) {
		return none
	}
	if strings.ContainsFunc(plain, func(r rune) bool { return unicode.IsDigit(r) || strings.ContainsRune("!@#$%^&*+=", r) }) && !remarks[plain] {
		return text.Span{End: len(word)}
	}
	if !stated || isParticiple(plain) {
		return none
	}
	clause := line[:strings.IndexAny(line+".", ".,;:!?")]
	if words := strings.Fields(clause); len(words) >= passphraseMin && !hasStopWord(words) {
		return text.Span{End: len(clause)}
	}
	first, _, _ := strings.Cut(plain, "-")
	if text.IsStopWord(plain) || remarks[plain] || remarks[first] && strings.Count(plain, "-") < passphraseMin-1 {
		return none
	}
	return text.Span{End: len(word)}
}

func isExample(value string) bool {
	lower := strings.ToLower(value)
	return reference().MatchString(value) || examples[lower] || strings.Trim(lower, "x*._-•…") == "" ||
		strings.HasPrefix(lower, "your") || strings.HasSuffix(lower, "password")
}

func hasStopWord(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return text.IsStopWord(strings.ToLower(word)) })
}

// isParticiple reports whether a word ends as "stored", "missing", "usually" and "readable" do.
func isParticiple(word string) bool {
	return strings.Count(word, "-") < 2 &&
		slices.ContainsFunc([]string{"ed", "ing", "lly", "tly", "ely", "mly", "able", "ible"}, func(end string) bool { return strings.HasSuffix(word, end) })
}
