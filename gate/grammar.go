package gate

// This file has the little English grammar that splitting needs. The judge uses none of it.

import (
	"regexp"
	"slices"
	"strings"

	"gyrus/internal/text"
	"gyrus/schemas"
)

var (
	// personVerbs have a person as their subject, so that a following "it" is their object.
	personVerbs      = text.Set("owns maintains likes loves prefers wrote built bought drives leads manages chose adopted administers created")
	people           = text.Set("i we you user team")
	possessives      = text.Set("its their his her")
	pronouns         = text.Set("it its it's they their he his she her")
	personalPronouns = text.Set("he his she her")
)

// resolve returns a sentence with its leading pronoun replaced by what the sentence before it is about.
func resolve(sentence, previous string) (resolved string, ok bool) {
	first, rest, _ := strings.Cut(sentence, " ")
	pronoun := strings.ToLower(typography.Replace(first))
	name := referent(strings.Fields(previous), strings.HasPrefix(pronoun, "it"))
	switch {
	case name == "" || !pronouns[pronoun]:
		return sentence, false
	case personalPronouns[pronoun] && !aPerson.MatchString(name):
		return sentence, false // After "The loan is paid off", "she" is not the loan.
	case strings.HasPrefix(pronoun, "the") && !strings.HasSuffix(name, "s") && !strings.Contains(name, " and "):
		return sentence, false // Nor is it "they".
	case possessives[pronoun]:
		name += "'s"
	case pronoun == "it's" && strings.HasPrefix(rest, "been "):
		name += " has"
	case pronoun == "it's":
		name += " is"
	}
	if word, _, _ := strings.Cut(name, " "); determiners[word] {
		name = strings.ToUpper(name[:1]) + name[1:]
	}
	return name + " " + rest, true
}

var (
	aPerson = regexp.MustCompile(`^(?:[Tt]he user|\p{Lu}[\p{L}.-]*(?: \p{Lu}[\p{L}.'-]*)*)$`)
	// contraction finds a subject with its verb, as in "I've".
	contraction = regexp.MustCompile(`['’](?:ve|m|re|ll|d)\b`)
	// secondVerb finds where a sentence goes on to say another thing of its subject.
	secondVerb = regexp.MustCompile(`,? and (?:is|has|uses|runs|listens|lives|works|requires|depends|speaks|prefers|owns|expires|belongs|drives) `)
	// entangled finds what may reach over both halves of a sentence, or hide a third subject.
	entangled = regexp.MustCompile(`(?i)[,;:"(` + "`" + `]|n['’]t\b|\b(?:not|never|no|only|if|when|unless|that|which|who|or|because|but|while|it|them|says|thinks)\b`)
)

// statements returns the two things that a sentence such as "The API listens on
// port 80 and uses Postgres" says, so that each can be superseded alone. Any
// other sentence is returned whole.
func (s *splitter) statements(sentence string) []string {
	if s.kind != schemas.Fact || len(sentence) > contextMax || strings.Count(sentence, " and ") != 1 {
		return []string{sentence}
	}
	if at := secondVerb.FindStringIndex(sentence); at != nil {
		first, second := sentence[:at[0]], sentence[strings.Index(sentence, " and ")+len(" and"):]
		words := strings.Fields(first)
		verb := verbAt(words)
		if verb > 0 && verb < len(words)-1 && strings.HasSuffix(words[verb], "s") && words[verb] != "was" && !prepositions[strings.ToLower(words[0])] &&
			!adverbs[words[verb-1]] && !entangled.MatchString(first+second) && !strings.Contains(first, ". ") {
			return []string{first + ".", strings.Join(words[:verb], " ") + second}
		}
	}
	return []string{sentence}
}

// referent returns the words of a sentence that a pronoun after it stands for:
// the subject, or the object if a thing is wanted and the subject is a person.
func referent(words []string, thing bool) string {
	verb := verbAt(words)
	if verb < 1 || verb > 7 {
		return ""
	}
	subject := words[:verb]
	for len(subject) > 1 && adverbs[subject[len(subject)-1]] {
		subject = subject[:len(subject)-1]
	}
	last := strings.ToLower(subject[len(subject)-1])
	if thing && (people[last] || personVerbs[words[verb]]) || last == "i" || last == "we" {
		subject = words[verb+1:]
		if end := slices.IndexFunc(subject, func(w string) bool { return prepositions[w] }); end >= 0 {
			subject = subject[:end]
		}
	}
	name := strings.TrimRight(strings.Join(subject, " "), ".!")
	if len(subject) > 7 || len(name) > contextMax || strings.ContainsAny(name, ",;") || contraction.MatchString(name) {
		return ""
	}
	return name
}

// verbAt returns the position of a sentence's first finite verb, or -1.
func verbAt(words []string) int {
	for i := 1; i < len(words); i++ {
		before := strings.ToLower(words[i-1])
		if before == "i" || before == "we" || auxiliaries[words[i]] {
			if !adverbs[words[i]] {
				return i
			}
		}
		if !determiners[before] && !prepositions[before] && isVerbForm(words[i]) && (i+1 == len(words) || !auxiliaries[words[i+1]] && !isVerbForm(words[i+1])) {
			return i
		}
	}
	return -1
}

func isVerbForm(word string) bool {
	return verbs[word] || verbs[strings.TrimSuffix(word, "s")] || personVerbs[word] || word == strings.ToLower(word) && text.IsPast(word)
}

var (
	determiners  = text.Set("the a an this that these those our my your their his her its each every all any some")
	prepositions = text.Set(`of in on at to for with by from as into onto over under about after before during between
		through via per within without across against until since than behind above below outside inside near when while if unless`)
	auxiliaries = text.Set(`is are was were am be been being has have had do does did will would shall should can could may might must
		cannot isn't aren't wasn't doesn't don't didn't won't can't hasn't haven't`)
	adverbs = text.Set("now also still currently always never usually only just already often mostly actually really")
	verbs   = text.Set(`use run listen live work need require take cost start end expire send keep hold depend go goes come get make
		serve handle contain include accept allow return belong speak eat drink want like prefer love hate dislike own pay read write
		happen open close meet move ship talk connect expose provide retry retries stay sit last begin fire rotate stores hosts
		supports reports deploys builds caches processes charges covers offers publishes calls logs lead manage play drive join`)
)
