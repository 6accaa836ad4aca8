package web

import (
	"encoding/base64"
	"encoding/json"
	"time"

	"gyrus/internal/text"
	"gyrus/schemas"
)

// Notice is a message that the next page shows once. It travels in a cookie, so it must not quote a memory.
type Notice struct {
	Message string
	// Refusal is set if the message says why nothing was done.
	Refusal bool `json:",omitzero"`
	// Undo are the decisions, the latest first, that a button beside the message reverts.
	Undo []schemas.ID `json:",omitzero"`
}

// Done redirects to a page, which shows a short message once. The message offers to undo the decisions that are not zero.
func (r *Request) Done(path, message string, undo ...schemas.ID) error {
	notice := Notice{Message: message}
	for _, decision := range undo {
		if decision != (schemas.ID{}) {
			notice.Undo = append(notice.Undo, decision)
		}
	}
	return r.notify(path, notice)
}

func (r *Request) notify(path string, notice Notice) error {
	const lengthMax = 400
	notice.Message = text.Shorten(notice.Message, lengthMax)
	encoded, err := json.Marshal(notice)
	if err != nil {
		return err
	}
	r.setCookie(noticeCookie, base64.RawURLEncoding.EncodeToString(encoded), time.Minute)
	return r.Redirect(path)
}

func (r *Request) takeNotice() (notice Notice) {
	if value := cookieValue(r.Request, noticeCookie); value != "" {
		r.setCookie(noticeCookie, "", -time.Second)
		encoded, _ := base64.RawURLEncoding.DecodeString(value)
		_ = json.Unmarshal(encoded, &notice) // A damaged notice is no notice.
	}
	return notice
}
