package surface

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"gyrus/engine/enginetest"
	"gyrus/internal/fault"
	"gyrus/internal/text"
	"gyrus/schemas"
)

const openStream = "GET /api/mcp/sse/{projectId}"

// Credential is a key, a session with its CSRF token, or nothing.
type Credential struct{ Key, Session, CSRF string }

// Answer is what came back. A refusal has the HTTP status of its kind, however the protocol reported it.
type Answer struct {
	Status int
	Text   string
}

// OK reports whether the call succeeded.
func (a Answer) OK() bool { return a.Status < http.StatusBadRequest }

func (a Answer) String() string {
	_, main, isPage := strings.Cut(a.Text, "<main")
	if !isPage {
		main = a.Text
	}
	return fmt.Sprint(a.Status, " ", text.Shorten(main, 400))
}

// Values holds the things that an entry names.
type Values map[string]string

// Fill returns an entry's arguments as JSON.
func (e Entry) Fill(values Values) string {
	return "{" + os.Expand(e.Args, func(name string) string {
		quoted := encode(values[name])
		return quoted[1 : len(quoted)-1]
	}) + "}"
}

func encode(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// TakesSession reports whether a person's session may be sent in place of a key.
func (e Entry) TakesSession() bool {
	return e.Person || strings.Contains(e.Name, rest+"/") || strings.Contains(e.Name, admin+"/")
}

// Call sends an entry with its arguments.
func (i *Installation) Call(tb testing.TB, as Credential, e Entry, arguments string) Answer {
	tb.Helper()
	var args map[string]any
	enginetest.Must(0, json.Unmarshal([]byte(arguments), &args))(tb)
	rpc := func(method string, params any) Answer {
		message := encode(map[string]any{"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
		return fromRPC(i.Send(tb, as, "POST", "/mcp", "application/json", message))
	}
	switch kind, name, _ := strings.Cut(e.Name, " "); kind {
	case "tool":
		return rpc("tools/call", map[string]any{"name": name, "arguments": args})
	case "prompt":
		return rpc("prompts/get", map[string]any{"name": name, "arguments": args})
	case "resource":
		return rpc("resources/read", args)
	case "method":
		return rpc(name, args)
	case "/mcp", "/mcp/{$}", "/api/mcp", "/api/mcp/{$}":
		return fromRPC(i.Send(tb, as, "POST", strings.TrimSuffix(kind, "{$}"), "application/json", arguments))
	default:
		address := addressOf(kind, name, args)
		if e.Name == openStream {
			return i.overStream(tb, as, strings.Split(address, "?")[0], arguments)
		}
		mediaType, body := bodyOf(tb, args, e.Person && !strings.HasPrefix(name, "/api/"))
		return i.Send(tb, as, kind, address, mediaType, body)
	}
}

var wildcard = regexp.MustCompile(`\{([\w$]+)(?:\.\.\.)?\}`)

// addressOf takes from the arguments those that belong in the path and the query.
func addressOf(method, pattern string, args map[string]any) string {
	if whole, given := args["@path"].(string); given {
		return whole
	}
	path := wildcard.ReplaceAllStringFunc(pattern, func(match string) string {
		name := wildcard.FindStringSubmatch(match)[1]
		value, _ := args[name].(string)
		delete(args, name)
		return value
	})
	query := url.Values{}
	for name, value := range args {
		if plain, marked := strings.CutPrefix(name, "?"); marked || method == http.MethodGet || method == http.MethodDelete {
			query[plain] = texts(value)
			delete(args, name)
		}
	}
	return path + "?" + query.Encode()
}

func texts(value any) (all []string) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		all = append(all, fmt.Sprint(item))
	}
	return all
}

// bodyOf sends "@body" as it is, "@files" as an uploaded file, and other arguments as a form or as JSON.
func bodyOf(tb testing.TB, args map[string]any, asForm bool) (mediaType, body string) {
	if text, given := args["@body"].(string); given {
		return "application/octet-stream", text
	}
	if text, given := args["@files"].(string); given {
		var out bytes.Buffer
		form := multipart.NewWriter(&out)
		enginetest.Must(io.WriteString(enginetest.Must(form.CreateFormFile("files", schemas.NewID().String()+".md"))(tb), text))(tb)
		enginetest.Must(0, form.Close())(tb)
		return form.FormDataContentType(), out.String()
	}
	if !asForm {
		return "application/json", encode(args)
	}
	form := url.Values{}
	for name, value := range args {
		form[name] = texts(value)
	}
	return "application/x-www-form-urlencoded", form.Encode()
}

func (i *Installation) open(tb testing.TB, as Credential, method, path, mediaType, body string) *http.Response {
	if method == http.MethodGet {
		body = ""
	}
	request := enginetest.Must(http.NewRequestWithContext(i.tb.Context(), method, i.Engine.PublicURL+path, strings.NewReader(body)))(tb)
	request.Header.Set("Content-Type", mediaType)
	if as.Key != "" {
		request.Header.Set("Authorization", "Bearer "+as.Key)
	}
	if as.Session != "" {
		request.AddCookie(&http.Cookie{Name: "gyrus_session", Value: as.Session})
		request.Header.Set("X-CSRF-Token", as.CSRF)
	}
	return enginetest.Must(http.DefaultTransport.RoundTrip(request))(tb)
}

// Send makes one request. Being sent to sign in counts as 401.
func (i *Installation) Send(tb testing.TB, as Credential, method, path, mediaType, body string) Answer {
	response := i.open(tb, as, method, path, mediaType, body)
	defer response.Body.Close()
	location := response.Header.Get("Location")
	if strings.HasPrefix(location, "/sign-in") && len(response.Cookies()) == 0 {
		response.StatusCode = http.StatusUnauthorized
	}
	return Answer{response.StatusCode, location + string(enginetest.Must(io.ReadAll(response.Body))(tb))}
}

func fromRPC(a Answer) Answer {
	var message struct {
		Error  *struct{ Code int }
		Result struct {
			IsError           bool
			StructuredContent schemas.Error
		}
	}
	const invalidParams, noResource, internalError = -32602, -32002, -32603
	_ = json.Unmarshal([]byte(a.Text), &message) // A result may use the failure's names for other types.
	switch {
	case !a.OK():
	case message.Error != nil && (message.Error.Code == invalidParams || message.Error.Code == noResource):
		a.Status = http.StatusNotFound
	case message.Error != nil && message.Error.Code != internalError:
		a.Status = http.StatusBadRequest
	case message.Error != nil || message.Result.IsError:
		a.Status = cmp.Or(fault.HTTPStatus(message.Result.StructuredContent.Code), http.StatusInternalServerError)
	}
	return a
}

// overStream opens an event stream, and sends one message to the address that it names.
func (i *Installation) overStream(tb testing.TB, as Credential, path, message string) Answer {
	response := i.open(tb, as, http.MethodGet, path, "", "")
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return Answer{response.StatusCode, string(enginetest.Must(io.ReadAll(response.Body))(tb))}
	}
	events := bufio.NewReader(response.Body)
	if sent := i.Send(tb, as, http.MethodPost, nextEvent(tb, events), "application/json", message); !sent.OK() {
		return sent
	}
	return fromRPC(Answer{http.StatusOK, nextEvent(tb, events)})
}

func nextEvent(tb testing.TB, events *bufio.Reader) string {
	for {
		if data, found := strings.CutPrefix(enginetest.Must(events.ReadString('\n'))(tb), "data:"); found {
			return strings.TrimSpace(data)
		}
	}
}
