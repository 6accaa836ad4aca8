package doctext

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gyrus/schemas"
)

// unpackedMax is the size in bytes of all the parts of a DOCX that are read.
const unpackedMax = 128 << 20

var errNotDOCX = errors.New("it is damaged, protected by a password, or not a DOCX")

// docxSections are the parts of a DOCX that are read, in order, and the heading of their text.
var docxSections = []struct {
	heading string
	parts   *regexp.Regexp
}{
	{"", regexp.MustCompile(`^word/styles\.xml$`)},
	{"", docxBody},
	{"", regexp.MustCompile(`^word/footnotes\.xml$`)},
	{"", regexp.MustCompile(`^word/endnotes\.xml$`)},
	{"# Comments\n\n", regexp.MustCompile(`^word/comments\.xml$`)},
	{"# Headers and footers\n\n", docxMargins},
}

var (
	// Word on the web calls the body document2.xml.
	docxBody    = regexp.MustCompile(`^word/document[^/]*\.xml$`)
	docxMargins = regexp.MustCompile(`^word/(header|footer)\d*\.xml$`)
)

// readDOCX returns the body of a Word document and then its other texts, with tracked changes accepted.
func readDOCX(_ context.Context, data []byte) (Text, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil || !slices.ContainsFunc(archive.File, func(f *zip.File) bool { return docxBody.MatchString(f.Name) }) {
		return Text{}, errNotDOCX
	}
	var result Text
	w := wordText{styles: map[string]paragraphForm{}}
	if numbering, err := archive.Open("word/numbering.xml"); err == nil {
		defer numbering.Close()
		if w.lists, err = readLists(NewReader(numbering)); err != nil {
			result.Warning = "Its list numbers could not be read, and are shown as bullets."
		}
	}
	var body strings.Builder
	for _, section := range docxSections {
		// Each part of a document may have its own copy of one header.
		seen := map[string]bool{"": true}
		for _, file := range archive.File {
			if !section.parts.MatchString(file.Name) {
				continue
			}
			text, err := w.readPart(file)
			if err != nil {
				return Text{}, err
			} else if body.Len() > schemas.MaxFileText {
				return Text{}, errTooLong
			}
			isPageNumber := section.parts == docxMargins && !strings.ContainsFunc(text, unicode.IsLetter)
			if !seen[text] && !isPageNumber {
				body.WriteString(section.heading + text)
				seen[text], section.heading = true, ""
			}
		}
	}
	result.Body = strings.TrimSpace(body.String()) + "\n"
	return result, nil
}

// wordText writes WordprocessingML as Markdown.
type wordText struct {
	out, paragraph strings.Builder
	unpacked       uint64
	lists          map[string]*list
	// styles has the form that each style gives, and style is the one being defined.
	styles map[string]paragraphForm
	style  string
	// form is that of the current paragraph or style.
	form               paragraphForm
	inText, hasRemoval bool
	tables, depth      int
}

// paragraphForm is a heading's marker, and the paragraph's place in a list. The list "0" is none.
type paragraphForm struct {
	heading, list string
	depth         int
}

func (w *wordText) readPart(file *zip.File) (string, error) {
	if file.UncompressedSize64 > unpackedMax-w.unpacked {
		return "", errTooLong
	}
	part, err := file.Open()
	if err != nil {
		return "", errNotDOCX
	}
	w.unpacked += file.UncompressedSize64
	w.out.Reset()
	err = cmp.Or(w.read(xml.NewDecoder(NewReader(part))), part.Close())
	return w.out.String(), err
}

// depthMax bounds the nesting of elements, for each level of which the decoder keeps a record.
const depthMax = 500

func (w *wordText) read(decoder *xml.Decoder) error {
	// skipped is the depth of an element whose content is left out, or 0.
	for skipped := 0; w.out.Len()+w.paragraph.Len() <= schemas.MaxFileText; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil || w.depth > depthMax {
			return errNotDOCX
		}
		switch token := token.(type) {
		case xml.StartElement:
			if w.depth++; skipped == 0 && !w.start(token) {
				skipped = w.depth
			}
		case xml.CharData:
			if w.inText {
				w.paragraph.Write(token)
			}
		case xml.EndElement:
			switch skipped {
			case 0:
				w.end(token.Name.Local)
			case w.depth:
				skipped = 0
			}
			w.depth--
		}
	}
	return errTooLong
}

// start reports whether to read what an element holds.
func (w *wordText) start(element xml.StartElement) bool {
	attribute := func(name string) string {
		if at := slices.IndexFunc(element.Attr, func(a xml.Attr) bool { return a.Name.Local == name }); at >= 0 {
			return element.Attr[at].Value
		}
		return ""
	}
	switch element.Name.Local {
	case "Fallback", "pPrChange", "tabs", "ffData":
		return false
	case "del", "moveFrom":
		w.hasRemoval = true
		return false
	case "style":
		w.style, w.form = attribute("styleId"), paragraphForm{}
	case "name":
		// A style's id is in the language of Word, and its name in English.
		name := strings.ToLower(attribute("val"))
		if level := slices.Index([]string{"title", "heading 1", "heading 2", "heading 3", "heading 4", "heading 5", "heading 6"}, name); level >= 0 {
			w.form.heading = strings.Repeat("#", max(level, 1)) + " "
		}
	case "basedOn":
		base := w.styles[attribute("val")]
		w.form.list, w.form.depth = base.list, base.depth
	case "comment":
		if author := attribute("author"); author != "" {
			w.paragraph.WriteString(author + ": ")
		}
	case "p":
		w.form, w.hasRemoval = paragraphForm{}, false
	case "pStyle":
		w.form = w.styles[attribute("val")]
	case "numPr":
		w.form.list = cmp.Or(w.form.list, "unnamed")
	case "numId":
		w.form.list = attribute("val")
	case "ilvl":
		w.form.depth, _ = strconv.Atoi(attribute("val")) // Anything else is the first depth.
	case "t":
		w.inText = true
	case "tab":
		w.paragraph.WriteByte('\t')
	case "br", "cr", "txbxContent":
		w.paragraph.WriteByte('\n')
	case "noBreakHyphen":
		w.paragraph.WriteByte('-')
	case "tbl":
		w.tables++
	case "tc":
		w.out.WriteString("| ")
	}
	return true
}

func (w *wordText) end(name string) {
	switch name {
	case "t":
		w.inText = false
	case "style":
		w.styles[w.style] = w.form
	case "p":
		w.endParagraph()
	case "tr":
		w.out.WriteString("|\n")
	case "tbl":
		w.tables--
		w.out.WriteByte('\n')
	}
}

func (w *wordText) endParagraph() {
	text, label := strings.TrimSpace(w.paragraph.String()), ""
	// An empty item has a number too, unless it was deleted.
	if w.form.list != "" && w.form.list != "0" && (text != "" || !w.hasRemoval) {
		label = w.lists[w.form.list].next(w.form.depth)
	}
	if label == bullet && (text == "" || w.tables > 0 || w.form.heading != "") {
		label = ""
	}
	if text = strings.TrimSpace(label + " " + text); text != "" && w.tables > 0 {
		w.out.WriteString(strings.Join(strings.Fields(text), " ") + " ")
	} else if text != "" {
		w.out.WriteString(w.form.heading + text + "\n\n")
	}
	w.paragraph.Reset()
	w.form = paragraphForm{}
}
