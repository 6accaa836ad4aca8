// Package doctexttest makes small PDF and DOCX files for tests.
package doctexttest

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// PDF returns a file with one page for each text, which is ASCII without parentheses. A page with none has only a drawing, as a scan has.
func PDF(pages ...string) []byte {
	objects := []string{"<< /Type /Catalog /Pages 2 0 R >>", "", "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>"}
	var kids string
	for _, page := range pages {
		stream := "0 0 100 100 re f"
		if page != "" {
			stream = "BT /F 10 Tf 14 TL 40 800 Td (" + strings.ReplaceAll(page, "\n", ") Tj T* (") + ") Tj ET"
		}
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects,
			fmt.Sprintf("<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources << /Font << /F 3 0 R >> >> /Contents %d 0 R >>", len(objects)+2),
			fmt.Sprintf("<< /Length %d >>\nstream\n%s\nendstream", len(stream), stream))
	}
	objects[1] = fmt.Sprintf("<< /Type /Pages /Kids [%s] /Count %d >>", kids, len(pages))
	file, table := []byte("%PDF-1.4\n"), "0000000000 65535 f \n"
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(file, "xref\n0 %d\n%strailer\n<< /Size %[1]d /Root 1 0 R >>\nstartxref\n%[3]d\n%%%%EOF\n", len(objects)+1, table, len(file))
}

// DOCX returns a file with some WordprocessingML as its body. Its style "Kop1" is a heading, as in a Dutch Word.
func DOCX(body string) []byte { return DOCXWith(body, nil) }

// DOCXWith is DOCX with more parts, such as "comments", and what their root elements hold.
func DOCXWith(body string, more map[string]string) []byte {
	const start = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>`
	const namespace = ` xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">`
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	parts := map[string]string{
		"styles":   `<w:style w:styleId="Kop1"><w:name w:val="heading 1"/></w:style>`,
		"document": `<w:body>` + body + `</w:body>`,
	}
	maps.Copy(parts, more)
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		// Writing to a buffer does not fail.
		part, _ := archive.Create("word/" + name + ".xml")
		_, _ = part.Write([]byte(start + `<w:` + name + namespace + parts[name] + `</w:` + name + `>`))
	}
	_ = archive.Close()
	return file.Bytes()
}
