package gate

import (
	"regexp"
	"slices"
	"strings"

	"gyrus/internal/markdown"
	"gyrus/internal/text"
	"gyrus/schemas"
)

// contextMax bounds, in characters, each heading, lead-in or earlier sentence that a claim repeats.
const contextMax = 160

// Split returns the claims of a body, in order, with ID, Text, Start and End
// set. A body that is not blank has at least one.
//
// A claim is a sentence, a table row or a code block; in a Routine, a list
// item is one step. Its Text starts with the headings and lead-in that it
// stands under and with the sentence that it leans on, and names what a leading
// "it" refers to. Those headings and lead-ins are the only words outside every span.
//
// Claims that the caller gives take the place of the sentences that state them.
// A sentence that says more than they do stays a claim.
func Split(kind schemas.Kind, title, body string, given []string) []schemas.Claim {
	s := splitter{kind: kind, title: title, body: body}
	s.read(blocks(body))
	if whole := (text.Span{End: len(body)}).Trim(body); len(s.claims) == 0 && whole.End > whole.Start {
		s.claims = []schemas.Claim{{Text: whole.Of(body), Start: whole.Start, End: whole.End}}
	}
	claims := placeGiven(s.claims, given)
	for i := range claims {
		claims[i].ID = i + 1
	}
	return claims
}

type splitter struct {
	kind        schemas.Kind
	title, body string
	claims      []schemas.Claim
	// headings and parents, which are list items, are the context in force, outermost first.
	headings, parents []markdown.Piece
	leadIn            string
	// previous is the last sentence that stood on its own.
	previous string
}

func (s *splitter) read(blocks []markdown.Piece) {
	for i, b := range blocks {
		next := markdown.Piece{Kind: markdown.HeadingLine}
		if i+1 < len(blocks) {
			next = blocks[i+1]
		}
		if b.Kind == markdown.HeadingLine {
			s.heading(b, next)
			continue
		}
		// What follows a block belongs to it if that is code, a table or a deeper list.
		introduces := next.Kind != markdown.HeadingLine && (next.Kind != markdown.FirstLine || next.Depth > b.Depth)
		switch {
		case b.Kind == markdown.TableHeader && next.Kind == markdown.TableRow && len(s.leadIn)+b.End-b.Start <= contextMax:
			s.leadIn = strings.TrimSpace(s.leadIn + " " + text.OneLine(b.Of(s.body)))
		case b.Kind == markdown.FencedCode:
			s.add(b.Span, b.Of(s.body))
		case b.Kind != markdown.FirstLine:
			s.add(b.Span, text.OneLine(b.Of(s.body)))
		case b.Depth == 0:
			s.parents, s.leadIn = nil, ""
			s.prose(b, introduces)
		default:
			s.parents = enclosing(s.parents, b)
			s.prose(b, introduces)
			s.parents = append(s.parents, b)
		}
	}
}

// heading makes a heading the context of what follows. One with nothing under it is a claim.
func (s *splitter) heading(b, next markdown.Piece) {
	s.headings, s.parents, s.leadIn, s.previous = enclosing(s.headings, b), nil, "", ""
	if next.Kind == markdown.HeadingLine && next.Depth <= b.Depth || b.End-b.Start > contextMax {
		s.add(b.Span, b.Of(s.body))
	}
	s.headings = append(s.headings, b)
}

// enclosing returns those of a stack of blocks that are less deep than b.
func enclosing(stack []markdown.Piece, b markdown.Piece) []markdown.Piece {
	return slices.DeleteFunc(stack, func(outer markdown.Piece) bool { return outer.Depth >= b.Depth })
}

// prose adds a block's sentences. If the block introduces a list or code, a last
// sentence that ends in a colon is their context and no claim.
func (s *splitter) prose(b markdown.Piece, introduces bool) {
	isItem, parts := b.Depth > 0, []text.Span{b.Span}
	if s.kind != schemas.Routine || !isItem {
		parts = sentences(s.body, b.Span)
	}
	for i, part := range parts {
		sentence := text.OneLine(part.Of(s.body))
		label := strings.TrimRight(sentence, ":：*")
		isLeadIn := introduces && i == len(parts)-1 && strings.ContainsAny(sentence[len(label):], ":：")
		tooLongForContext := b.End-b.Start > contextMax && (isItem || len(sentence) > contextMax/2)
		if !isLeadIn || tooLongForContext {
			for _, statement := range s.statements(s.standAlone(sentence)) {
				s.add(part, statement)
			}
		}
		if isLeadIn && !isItem {
			s.leadIn = asContext(s.standAlone(label))
		}
	}
}

func (s *splitter) add(at text.Span, claim string) {
	var context []string
	for _, b := range s.headings {
		context = append(context, asContext(b.Of(s.body)))
	}
	if s.leadIn != "" {
		context = append(context, s.leadIn)
	}
	for _, b := range s.parents[max(0, len(s.parents)-4):] {
		if parent := asContext(b.Of(s.body)); !strings.HasPrefix(claim, parent) {
			context = append(context, parent)
		}
	}
	if s.needsTitle(at, claim, len(context) > 0) {
		context = append([]string{text.Shorten(s.title, contextMax)}, context...)
	}
	if len(context) > 0 {
		separator := ": "
		if strings.Contains(claim, "\n") {
			separator = ":\n"
		}
		claim = strings.Join(context, ": ") + separator + claim
	}
	s.claims = append(s.claims, schemas.Claim{Text: claim, Start: at.Start, End: at.End})
}

// asContext returns a heading or a sentence as it is put before a claim.
func asContext(words string) string {
	words = strings.ReplaceAll(words[:min(len(words), 4*contextMax+4)], "**", "")
	return strings.Trim(text.Shorten(words, contextMax), ":：. ")
}

// subjectless finds a sentence that does not say what it is about.
var subjectless = regexp.MustCompile(`^(?:(?i:it|its|they|their|he|she|his|her|this is|uses|runs|listens|lives|works|prefers|likes|needs|requires|has|is|expires|costs|owned|hosted|located|written|due|set to)\b[^:]*$` +
	`|The [a-z]+ (?:is|are) |\w+(?: \w+)?(?:: | ?= ?)\S+(?: \S+)?$|[A-Z][a-z]+ is \d\S*(?: \w+\.?)?$|\S+$)`)

// needsTitle reports whether a claim could not be found without the title:
// a step of a Routine, or a statement whose subject only the title names.
func (s *splitter) needsTitle(at text.Span, claim string, hasContext bool) bool {
	isStep := s.kind == schemas.Routine && at.End-at.Start < len(strings.TrimSpace(s.body))
	if !isStep && (hasContext || len(claim) >= 400 || claim[0] >= 0x80 || !subjectless.MatchString(claim)) {
		return false
	}
	said := claim
	if hasContext {
		said += " " + s.body[:min(len(s.body), 1000)]
	}
	return !isStartOf(s.title, s.body) && !termsOf(s.title).within(termsOf(said))
}
