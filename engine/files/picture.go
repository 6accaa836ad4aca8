package files

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"path"
	"strings"

	"gyrus/internal/paths"
	"gyrus/internal/store"
	"gyrus/internal/text"
	"gyrus/schemas"
)

// Pictures is the category of the pictures that notes show. One's text is the digest of its bytes, which are
// stored beside it. So it has versions, and is undone, archived and forgotten, as any File is.
var Pictures = &Category{Name: "picture", Linkable: true, Key: paths.Key, Read: readName}

// Only pictures of pixels are stored. An SVG can hold scripts.
var (
	pictureExtensions = text.Set(".bmp .gif .jpeg .jpg .png .webp")
	pictureTypes      = text.Set("image/bmp image/gif image/jpeg image/png image/webp")
)

// IsPicture reports whether a path has the extension of a picture that can be stored.
func IsPicture(name string) bool { return pictureExtensions[strings.ToLower(path.Ext(name))] }

// Picture is the bytes of a picture, with their media type.
type Picture struct {
	Type string
	Data []byte
}

// pictureOf tells the type from the bytes, whatever the name says.
func pictureOf(data []byte) (Picture, error) {
	picture := Picture{Type: http.DetectContentType(data), Data: data}
	switch {
	case len(data) > schemas.MaxPicture:
		return Picture{}, schemas.Errorf(schemas.TooLarge, "a picture must have at most %d MiB; make it smaller", schemas.MaxPicture>>20)
	case !pictureTypes[picture.Type]:
		return Picture{}, schemas.Errorf(schemas.Invalid, "it is not a PNG, JPEG, GIF, WebP or BMP picture")
	}
	return picture, nil
}

// PictureDraft returns the draft that stores a picture at a path, or says why it cannot be stored.
func PictureDraft(name string, data []byte) (Draft, error) {
	if _, err := pictureOf(data); err != nil {
		return Draft{}, err
	}
	title, err := paths.Clean(name)
	if err == nil && !IsPicture(title) {
		err = schemas.Errorf(schemas.Invalid, "a picture's name must end in .png, .jpg, .jpeg, .gif, .webp or .bmp")
	}
	return Draft{Title: title, Body: fmt.Sprintf("%x", sha256.Sum256(data)), Picture: data}, err
}

// LoadPicture returns the bytes of one of the Pictures.
func LoadPicture(ctx context.Context, db store.Queries, m *schemas.Memory) (Picture, error) {
	data, err := db.Picture(ctx, m.WorkspaceID, m.Body)
	if err != nil {
		return Picture{}, err
	}
	return pictureOf(data) // An imported export could hold any bytes.
}
