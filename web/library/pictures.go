package library

import (
	"net/url"

	"gyrus/schemas"
	"gyrus/web"
)

func pictureAddress(r *web.Request, path string) string {
	return r.Base() + "/pictures?name=" + url.QueryEscape(path)
}

func (l *library) servePicture(r *web.Request) error {
	picture, err := l.documents.Picture(r.Context(), r.Caller, r.Workspace.ID.String(), r.FormValue("name"))
	if err != nil {
		return err
	}
	r.W.Header().Set("Content-Type", picture.Type)
	r.W.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	_, _ = r.W.Write(picture.Data) // Nothing can be said to a browser that has left.
	return nil
}

// addPicture stores an upload at the path where a note looks for it.
func (l *library) addPicture(r *web.Request) error {
	if r.MultipartForm == nil || len(r.MultipartForm.File["files"]) == 0 {
		return schemas.Errorf(schemas.Invalid, "choose a picture to upload")
	}
	data, err := readUpload(r.MultipartForm.File["files"][0])
	if err != nil {
		return err
	}
	saved, err := l.documents.SavePicture(r.Context(), r.Caller, r.Workspace.ID.String(), r.FormValue("name"), data)
	if err != nil {
		return err
	}
	return r.Done(notePage(r, "read", r.FormValue("path")), "Saved the picture.", saved.DecisionID)
}
