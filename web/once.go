package web

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"gyrus/engine/replay"
	"gyrus/schemas"
)

// onceField holds a value that is new each time a form is shown.
const onceField = "once"

// errRefused frees a form to be sent again.
var errRefused = schemas.Errorf(schemas.Invalid, "the form was refused")

// handleOnce runs the handler of a posted form. When the same form comes again with the same content,
// after a double click or a reload, nothing is done and the browser gets the first response again.
func (r *Request) handleOnce(handler Handler) error {
	if r.PostFormValue(onceField) == "" {
		return handler(r)
	}
	content := r.postedContent()
	key := hex.EncodeToString(sessionMAC(r.Request, "name "+content))
	// A response may hold an API key or a link, so it is stored encrypted. Only this session and form can open it.
	box, err := newBox(sessionMAC(r.Request, "encrypt "+content))
	if err != nil {
		return fmt.Errorf("preparing to keep a form's response: %w", err)
	}
	shared, err, _ := r.site.sending.Do(key, func() (any, error) {
		var fresh *response
		kept, err := replay.Once(r.Context(), r.site.Engine, replay.Request{Credential: r.Caller.ID, Key: key},
			func(ctx context.Context) ([]byte, schemas.Workspace, error) {
				if fresh = r.record(ctx, handler); fresh.refused {
					return nil, schemas.Workspace{}, errRefused
				}
				sealed, err := fresh.seal(box)
				return sealed, schemas.Workspace{}, err
			})
		switch {
		case fresh != nil:
			if err != nil && !errors.Is(err, errRefused) {
				r.site.Engine.Log.ErrorContext(r.Context(), "keeping a form's response failed", "error", err)
			}
			return fresh, nil
		case schemas.CodeOf(err) == schemas.Conflict:
			return nil, schemas.Errorf(schemas.Conflict, "this form was already sent; go back to see what came of it")
		case err != nil:
			return nil, err
		}
		return openResponse(box, kept)
	})
	if err != nil {
		return err
	}
	shared.(*response).writeTo(r.W)
	return nil
}

// postedContent describes the request's address, fields and files.
func (r *Request) postedContent() string {
	content := r.URL.RequestURI() + " " + r.PostForm.Encode()
	if r.MultipartForm != nil {
		for _, field := range slices.Sorted(maps.Keys(r.MultipartForm.File)) {
			for _, file := range r.MultipartForm.File[field] {
				content += fmt.Sprintf(" %q %d", file.Filename, file.Size)
			}
		}
	}
	return content
}

// record runs a handler under a context, and returns its response instead of sending it.
func (r *Request) record(ctx context.Context, handler Handler) *response {
	recorded, inner := &response{Status: http.StatusOK, Headers: http.Header{}}, *r
	inner.Request, inner.W = r.WithContext(ctx), recorded
	if err := handler(&inner); err != nil {
		inner.fail(err)
	}
	recorded.refused = inner.problem != nil
	return recorded
}

// response is an http.ResponseWriter that keeps what is written.
type response struct {
	Status  int
	Headers http.Header
	Body    []byte
	// refused is set if the form failed, and may be sent again.
	refused bool
}

func (w *response) Header() http.Header    { return w.Headers }
func (w *response) WriteHeader(status int) { w.Status = status }

func (w *response) Write(more []byte) (int, error) {
	w.Body = append(w.Body, more...)
	return len(more), nil
}

func (w *response) writeTo(to http.ResponseWriter) {
	maps.Copy(to.Header(), w.Headers.Clone())
	to.WriteHeader(w.Status)
	_, _ = to.Write(w.Body)
}

func newBox(key []byte) (cipher.AEAD, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func (w *response) seal(box cipher.AEAD) ([]byte, error) {
	plain, err := json.Marshal(w)
	return base64.StdEncoding.AppendEncode(nil, box.Seal(nil, nil, plain, nil)), err
}

func openResponse(box cipher.AEAD, kept []byte) (*response, error) {
	var opened response
	data, err := base64.StdEncoding.AppendDecode(nil, kept)
	if err == nil {
		data, err = box.Open(nil, nil, data, nil)
	}
	if err == nil {
		err = json.Unmarshal(data, &opened)
	}
	if err != nil {
		return nil, fmt.Errorf("reading a form's earlier response: %w", err)
	}
	return &opened, nil
}
