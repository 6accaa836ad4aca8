package doctext_test

import (
	"fmt"
	"strings"
	"testing"

	"gyrus/internal/doctext"
	. "gyrus/internal/doctext/doctexttest"
)

func paragraph(properties, text string) string {
	return `<w:p><w:pPr>` + properties + `</w:pPr><w:r><w:t>` + text + `</w:t></w:r></w:p>`
}

func inList(list, depth int) string {
	return fmt.Sprintf(`<w:numPr><w:ilvl w:val="%d"/><w:numId w:val="%d"/></w:numPr>`, depth, list)
}

func level(depth, start int, format, pattern string) string {
	return fmt.Sprintf(`<w:lvl w:ilvl="%d"><w:start w:val="%d"/><w:numFmt w:val="%s"/><w:lvlText w:val="%s"/></w:lvl>`, depth, start, format, pattern)
}

func TestWordListsKeepTheirNumbers(t *testing.T) {
	parts := map[string]string{
		"styles": `<w:style w:styleId="Part"><w:name w:val="heading 1"/><w:pPr>` + inList(4, 0) + `</w:pPr></w:style>`,
		"numbering": `<w:abstractNum w:abstractNumId="0">` + level(0, 1, "decimal", "%1.") + level(1, 1, "lowerLetter", "%1%2)") + level(2, 1, "bullet", "o") + `</w:abstractNum>` +
			`<w:abstractNum w:abstractNumId="1">` + level(0, 14, "upperRoman", "Part %1") + `</w:abstractNum>` +
			`<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="0"/></w:num>` +
			`<w:num w:numId="3"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>` +
			`<w:num w:numId="4"><w:abstractNumId w:val="1"/></w:num>`,
	}
	var body, want string
	for _, line := range [][3]string{
		{`<w:pStyle w:val="Part"/>`, "Fees", "# Part XIV Fees"},
		{inList(1, 0), "Rent", "1. Rent"},
		{inList(1, 1), "Cash", "1a) Cash"},
		{inList(1, 2), "Coins", "- Coins"},
		{inList(1, 1), "Card", "1b) Card"},
		{inList(1, 0) + `<w:rPr><w:del/></w:rPr>`, "", ""},
		{inList(2, 0), "Continued", "2. Continued"},
		{inList(2, 1), "Anew", "2a) Anew"},
		{inList(3, 0), "Restarted", "7. Restarted"},
		{inList(3, 0), "Next", "8. Next"},
		{inList(9, 0), "Undefined", "- Undefined"},
		{inList(1, -1), "Too shallow", "- Too shallow"},
		{`<w:pStyle w:val="Part"/>` + inList(0, 0), "Annex", "# Annex"},
	} {
		if body += paragraph(line[0], line[1]); line[2] != "" {
			want += "\n" + line[2] + "\n"
		}
	}
	if got, err := doctext.Read(t.Context(), "a.docx", DOCXWith(body, parts)); err != nil || got != (doctext.Text{Body: want[1:]}) {
		t.Errorf("got %q, %v; want %q", got, err, want[1:])
	}
	parts["numbering"] = "<w:num>"
	if got, err := doctext.Read(t.Context(), "a.docx", DOCXWith(body, parts)); err != nil || !strings.Contains(got.Body, "- Rent") || got.Warning == "" {
		t.Errorf("with damaged lists: got %q, %v", got, err)
	}
}

func TestWordCommentsHeadersAndFootersAreKept(t *testing.T) {
	file := DOCXWith(paragraph("", "Rent is due monthly."), map[string]string{
		"comments": `<w:comment w:author="Ana">` + paragraph("", "Weekly, surely?") + `</w:comment>`,
		"footer1":  paragraph("", "Draft 3"), "footer2": paragraph("", "Draft 3"), "header1": paragraph("", "- 2 -"), "header2": paragraph("", "Lease"),
	})
	const want = "Rent is due monthly.\n\n# Comments\n\nAna: Weekly, surely?\n\n# Headers and footers\n\nDraft 3\n\nLease\n"
	if got, err := doctext.Read(t.Context(), "a.docx", file); err != nil || got.Body != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAFormFieldNamedTitleMakesNoHeading(t *testing.T) {
	const field = `<w:r><w:fldChar><w:ffData><w:name w:val="Title"/></w:ffData></w:fldChar></w:r>`
	file := DOCX(`<w:p>` + field + `<w:r><w:t>Dr</w:t></w:r></w:p>` + paragraph(`<w:pStyle w:val="Kop1"/>`, "Fees"))
	if got, err := doctext.Read(t.Context(), "a.docx", file); err != nil || got.Body != "Dr\n\n# Fees\n" {
		t.Errorf("got %q, %v", got, err)
	}
}
