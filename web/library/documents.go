package library

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"io"
	"mime/multipart"
	"strings"

	"gyrus/engine/files"
	"gyrus/internal/text"
	"gyrus/schemas"
	"gyrus/web"
)

func (l *library) listDocuments(r *web.Request) error {
	if strings.TrimSpace(r.FormValue("query")) != "" {
		hits, err := web.Run(r, l.documents.Search)
		if err != nil {
			return err
		}
		return r.Render(l.pages, "documents.html", "Documents", map[string]any{"Searched": true, "Hits": hits})
	}
	list, err := web.Run(r, l.documents.List)
	if err != nil {
		return err
	}
	return r.Render(l.pages, "documents.html", "Documents", map[string]any{"List": list})
}

// upload saves each file that can be read, and names each of the others with the cause.
func (l *library) upload(r *web.Request) error {
	if r.MultipartForm == nil || len(r.MultipartForm.File["files"]) == 0 {
		return schemas.Errorf(schemas.Invalid, "choose a file to upload")
	}
	var refusals, warnings []string
	pictures, uploads := 0, r.MultipartForm.File["files"]
	for _, upload := range uploads {
		saved, err := l.saveUpload(r, upload)
		switch code := schemas.CodeOf(err); {
		case code == schemas.Invalid || code == schemas.TooLarge:
			refusals = append(refusals, web.Reword("the file "+err.Error()))
		case err != nil:
			return err
		case saved.Warning != "":
			warnings = append(warnings, web.Sentence("in "+saved.Path+", "+saved.Warning))
		}
		if err == nil && files.IsPicture(saved.Path) {
			pictures++
		}
		if saved.Reason != "" {
			warnings = append(warnings, saved.Path+": "+saved.Reason)
		}
	}
	counts := text.Count(len(uploads)-len(refusals)-pictures, "document", "documents")
	if pictures > 0 {
		counts += " and " + text.Count(pictures, "picture", "pictures")
	}
	message := strings.Join(append([]string{"Saved " + counts + "."}, warnings...), " ")
	if len(refusals) > 0 {
		return schemas.Errorf(schemas.Invalid, "%s %s", message, strings.Join(refusals, " "))
	}
	return r.Done(r.Base()+"/documents", message)
}

func readUpload(upload *multipart.FileHeader) ([]byte, error) {
	file, err := upload.Open()
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(file)
	return data, cmp.Or(err, file.Close())
}

func (l *library) saveUpload(r *web.Request, upload *multipart.FileHeader) (saved schemas.SavedDocument, _ error) {
	data, err := readUpload(upload)
	if err != nil {
		return saved, err
	}
	if files.IsPicture(upload.Filename) {
		saved.FileResult, err = l.documents.SavePicture(r.Context(), r.Caller, r.Workspace.ID.String(), upload.Filename, data)
		return saved, err
	}
	return l.documents.Save(r.Context(), r.Caller, schemas.SaveDocumentArgs{
		WorkspaceID: r.Workspace.ID.String(), Name: upload.Filename, ContentBase64: base64.StdEncoding.EncodeToString(data),
	})
}

func (l *library) readDocument(r *web.Request) error {
	var args schemas.GetDocumentArgs
	var mark files.Mark
	if err := cmp.Or(r.Decode(&mark), r.Decode(&args)); err != nil {
		return err
	}
	reading, err := l.documents.Read(r.Context(), r.Caller, args, mark, addresses(r))
	if err != nil {
		return err
	}
	// A form cannot put what was typed into the fragment, which is what makes the browser scroll.
	if r.Form.Has("jump") {
		page := min(max(args.Page, 1), reading.Pages)
		return r.Redirect(fmt.Sprintf("%s?id=%s&page=%d#page-%[3]d", r.URL.Path, reading.ID, page))
	}
	return r.Render(l.pages, "document.html", reading.Path, reading)
}
