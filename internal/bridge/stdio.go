package bridge

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"golang.org/x/sync/errgroup"

	"gyrus/schemas"
)

// requestsMax is how many requests are under way at once. Further ones wait.
const requestsMax = 32

// Stdio relays MCP between a pair of streams and a server, in either revision.
type Stdio struct {
	// Remote is asked before each request, so that a server which starts later is found.
	Remote func(context.Context) (Remote, error)
	// Project, if set, gives the conversation that project's workspace, and a selection of its own.
	Project *schemas.Project
	// RequestBytesMax is the size of the largest request.
	RequestBytesMax int
	// Out gets JSON-RPC and nothing else, and Log a line for each failure.
	Out, Log io.Writer

	mu sync.Mutex
	// revision is the one that initialize agreed on.
	revision string
	// workspace is the project's, or the one that was selected since.
	workspace string
	cancels   map[string]context.CancelFunc
}

// Relay returns once the input has ended and its requests are answered.
func (s *Stdio) Relay(ctx context.Context, input io.Reader) error {
	s.cancels = map[string]context.CancelFunc{}
	var requests errgroup.Group
	requests.SetLimit(requestsMax)
	// A subscription has no end of its own.
	listening, stopListening := context.WithCancel(ctx)
	defer requests.Wait() //nolint:errcheck // A failure is answered, not returned.
	defer stopListening()

	for in := bufio.NewReader(input); ; {
		line, whole, err := readLine(in, s.RequestBytesMax)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		var request message
		switch line = bytes.TrimSpace(line); {
		case !whole:
			s.fail(nil, mcp.INVALID_REQUEST, fmt.Errorf("a request must have at most %d bytes", s.RequestBytesMax))
		case len(line) == 0:
		case json.Unmarshal(line, &request) != nil:
			s.fail(nil, mcp.PARSE_ERROR, errors.New("each line must be one JSON-RPC message"))
		case request.Method == mcp.MethodInitialize:
			s.forward(ctx, request, line) // Later requests need the revision that it agrees on.
		case request.Method == mcp.MethodNotificationCancelled:
			s.cancel(string(paramsOf(request).RequestID))
		case request.ID == nil || request.Method == "":
			// A stateless server has no use for notifications, and asks nothing that needs an answer.
		case request.Method == mcp.MethodSubscriptionsListen:
			requests.Go(s.track(listening, request, line))
		default:
			requests.Go(s.track(ctx, request, line))
		}
	}
}

type params struct {
	Name      string          `json:"name"`
	Meta      map[string]any  `json:"_meta"`
	RequestID json.RawMessage `json:"requestId"`
}

// paramsOf leaves it to the server to complain of parameters that are malformed.
func paramsOf(request message) (p params) {
	_ = json.Unmarshal(request.Params, &p)
	return p
}

// track returns the work of a request, which the client may cancel from now on.
func (s *Stdio) track(ctx context.Context, request message, text []byte) func() error {
	ctx, cancel := context.WithCancel(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	id := string(request.ID)
	s.cancels[id] = cancel
	return func() error {
		defer cancel()
		s.forward(ctx, request, text)
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.cancels, id)
		return nil
	}
}

func (s *Stdio) cancel(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancel, ok := s.cancels[id]; ok {
		cancel()
	}
}

// forward sees that a request gets one answer, unless it is cancelled.
func (s *Stdio) forward(ctx context.Context, request message, text []byte) {
	answered := false
	remote, err := s.Remote(ctx)
	headers := s.headers(request)
	if err == nil && s.Project != nil {
		headers[schemas.WorkspaceHeader], err = s.ownWorkspace(ctx, remote)
	}
	if err == nil {
		err = remote.post(ctx, text, headers, func(answer message, text []byte) {
			answered = answered || answer.Method == ""
			if answer.Error != nil && !bytes.Equal(answer.ID, request.ID) {
				// Over HTTP a refusal needs no id. Here the client would wait for ever.
				s.fail(request.ID, answer.Error.Code, errors.New(answer.Error.Message))
				return
			}
			s.mu.Lock()
			defer s.mu.Unlock()
			var hello mcp.InitializeResult
			if request.Method == mcp.MethodInitialize && json.Unmarshal(answer.Result, &hello) == nil {
				s.revision = hello.ProtocolVersion
			}
			var selection struct{ StructuredContent schemas.Selection }
			if paramsOf(request).Name == "select_workspace" && json.Unmarshal(answer.Result, &selection) == nil && selection.StructuredContent.Name != "" {
				s.workspace = selection.StructuredContent.SelectedWorkspaceID.String()
			}
			_, _ = fmt.Fprintf(s.Out, "%s\n", text)
		})
	}
	if err == nil {
		err = remote.notGyrus()
	}
	if !answered && ctx.Err() == nil {
		s.fail(request.ID, mcp.INTERNAL_ERROR, err)
	}
}

// ownWorkspace returns the conversation's workspace, and at first asks the server for the project's.
func (s *Stdio) ownWorkspace(ctx context.Context, remote Remote) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.workspace == "" {
		opened, err := remote.OpenProject(ctx, *s.Project)
		if err != nil {
			return "", err
		}
		s.workspace = opened
	}
	return s.workspace, nil
}

// headers are those that Streamable HTTP wants beside a request.
func (s *Stdio) headers(request message) map[string]string {
	revision, _ := paramsOf(request).Meta[mcp.MetaKeyProtocolVersion].(string)
	if revision == "" {
		s.mu.Lock()
		revision = s.revision
		s.mu.Unlock()
	}
	if revision == "" {
		return map[string]string{}
	}
	headers := map[string]string{mcp.HeaderProtocolVersion: revision}
	maps.Copy(headers, mcp.StandardHeaders(revision, request.Method, request.Params))
	return headers
}

func (s *Stdio) fail(id json.RawMessage, code int, err error) {
	if id == nil {
		id = json.RawMessage("null")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	_, _ = fmt.Fprintln(s.Log, "gyrus:", err)
	_ = json.NewEncoder(s.Out).Encode(message{Version: mcp.JSONRPC_VERSION, ID: id, Error: &failure{code, err.Error()}})
}

// readLine returns the next line, and whether it is within the limit. Of a longer one it keeps only the start.
func readLine(in *bufio.Reader, limit int) (line []byte, whole bool, err error) {
	for {
		part, err := in.ReadSlice('\n')
		if len(line) <= limit {
			line = append(line, part...)
		}
		if errors.Is(err, io.EOF) && len(line) > 0 {
			err = nil
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, len(line) <= limit, err
		}
	}
}
