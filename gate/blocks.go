package gate

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"gyrus/internal/markdown"
	"gyrus/internal/text"
)

// bullet finds the list markers that people type and Markdown does not know.
var bullet = regexp.MustCompile(`^(?:[•‣▪]|\(\d{1,2}\))[ \t]+|^\d{1,2}、|^・`)

// blocks returns the headings, paragraphs, list items, table rows and code blocks of a body.
// Agents often put one note on each line, so a line starts a block unless it was evidently wrapped.
func blocks(body string) []markdown.Piece {
	var out []markdown.Piece
	for _, piece := range markdown.Pieces(body) {
		marker := bullet.FindString(piece.Of(body))
		switch {
		case marker != "" && marker != piece.Of(body):
			piece.Start, piece.Depth = piece.Start+len(marker), 1
		case piece.Kind == markdown.NextLine && len(out) > 0 && wraps(out[len(out)-1].Of(body), piece.Of(body)):
			out[len(out)-1].End = piece.End
			continue
		}
		if piece.Kind == markdown.NextLine {
			piece.Kind = markdown.FirstLine
		}
		out = append(out, piece)
	}
	return out
}

var (
	fieldLine = regexp.MustCompile(`^[\w .-]{1,30}(?:: |=)`)
	// dangling words cannot end a sentence.
	dangling = text.Set("the a an of to in at by for with from and or but is are that than as")
)

// wrappedMin is the shortest line that is taken to be full.
const wrappedMin = 60

// wraps reports whether a line goes on with the sentence before it, as in hard-wrapped prose.
func wraps(before, line string) bool {
	last := before[strings.LastIndexByte(before, '\n')+1:]
	if fieldLine.MatchString(line) || strings.HasSuffix(last, ":") {
		return false
	}
	first, _ := utf8.DecodeRuneInString(line)
	opening, _ := utf8.DecodeRuneInString(strings.TrimSpace(last))
	switch {
	case strings.HasSuffix(last, ",") || dangling[last[strings.LastIndexByte(last, ' ')+1:]]:
		return true
	case len(last) < wrappedMin:
		return unicode.IsLower(first) && !unicode.IsLower(opening)
	}
	// A full line goes on, unless the next looks like a note: a capital letter, and no full stop.
	return unicode.IsLower(first) || strings.ContainsRune("`(\"", first) || strings.Contains(line+" ", ". ")
}

var stepNumber = regexp.MustCompile(`^[(*]*\d{1,3}[.)]\**$`)

// sentences returns the sentences of a block. A step's number belongs to the sentence after it.
func sentences(body string, block text.Span) []text.Span {
	var out []text.Span
	open := false
	for _, part := range text.Sentences(block.Of(body)) {
		part = text.Span{Start: block.Start + part.Start, End: block.Start + part.End}
		if open {
			out[len(out)-1].End = part.End
		} else {
			out = append(out, part)
		}
		open = stepNumber.MatchString(part.Of(body))
	}
	return out
}
