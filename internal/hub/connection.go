package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"gyrus/internal/outbound"
	"gyrus/internal/text"
	"gyrus/schemas"
)

// answerBytesMax is how much a server may send for each call or listing, and while idle.
const answerBytesMax = 8 << 20

var (
	errSilent = errors.New("silent")
	errFlood  = errors.New("flood")
	errClosed = errors.New("closed")
)

// connection is one session with a server. It lasts until its context ends, whose cause says why.
type connection struct {
	target    Target
	concealer concealer
	ctx       context.Context
	end       context.CancelCauseFunc
	// ready is closed once client can be used.
	ready  chan struct{}
	client *client.Client
	// listed is set once the client has seen the catalog.
	listed atomic.Bool
	// allowance is how many more bytes the server may send.
	allowance atomic.Int64
	// complaints is the end of what a process wrote to its standard error.
	complaints tail
}

// connect starts a connection in the background, so that no caller's context bounds its life.
func (p *Pool) connect(target Target) *connection {
	c := &connection{target: target, concealer: target.concealer(), ready: make(chan struct{})}
	c.ctx, c.end = context.WithCancelCause(p.ctx)
	c.allowance.Store(answerBytesMax)
	p.ending.Go(func() {
		link, err := p.link(c)
		if err != nil {
			c.end(err)
			return
		}
		defer link.Close()
		if err := c.greet(link, p.config.Version); err != nil {
			c.fail(err)
		}
		<-c.ctx.Done()
	})
	return c
}

func (p *Pool) link(c *connection) (transport.Interface, error) {
	if c.target.Type == schemas.Stdio {
		return p.spawn(c)
	}
	web, quiet := *p.http, slog.New(slog.DiscardHandler)
	web.Transport = meteredTransport{p.http.Transport, c}
	address := c.target.expand(c.target.URL, escapeURL)
	if c.target.Type == schemas.HTTP {
		return transport.NewStreamableHTTP(address, transport.WithHTTPBasicClient(&web),
			transport.WithHTTPHeaders(c.target.expandedHeaders()), transport.WithHTTPLogger(quiet))
	}
	// The transport's own deadlines must never come before the pool's.
	stream, err := transport.NewSSE(address, transport.WithHTTPClient(&web), transport.WithHeaders(c.target.expandedHeaders()), transport.WithSSELogger(quiet),
		transport.WithEndpointTimeout(2*p.config.Timeout), transport.WithResponseTimeout(2*p.config.Timeout))
	if err == nil {
		stream.SetConnectionLostHandler(func(error) { c.end(errClosed) })
	}
	return stream, err
}

// revisions are the protocol's revisions to try. An older process may crash on
// the newer greeting, or ignore it, so a process is greeted the older way first.
var revisions = map[schemas.ServerType][]string{
	schemas.HTTP:  {mcp.LATEST_PROTOCOL_VERSION, mcp.LATEST_LEGACY_PROTOCOL_VERSION},
	schemas.SSE:   {mcp.LATEST_LEGACY_PROTOCOL_VERSION},
	schemas.Stdio: {mcp.LATEST_LEGACY_PROTOCOL_VERSION, mcp.LATEST_PROTOCOL_VERSION},
}

func (c *connection) greet(link transport.Interface, version string) (err error) {
	c.client = client.NewClient(link)
	if err := c.client.Start(c.ctx); err != nil {
		return err
	}
	for _, revision := range revisions[c.target.Type] {
		hello := mcp.InitializeParams{ProtocolVersion: revision, ClientInfo: mcp.Implementation{Name: "gyrus", Version: version}}
		if _, err = c.client.Initialize(c.ctx, mcp.InitializeRequest{Params: hello}); err == nil || broken(err) {
			break
		}
	}
	if err == nil {
		close(c.ready)
	}
	return err
}

// fail ends the connection. A broken pipe says less than the exit that follows it, so it waits for that.
func (c *connection) fail(err error) {
	if c.target.Type == schemas.Stdio && broken(err) {
		select {
		case <-c.ctx.Done():
		case <-time.After(exitGrace):
		}
	}
	c.end(err)
}

// broken tells a failure of the transport from a server's answer that is an error.
func broken(err error) bool {
	_, is := errors.AsType[*transport.Error](err)
	return is
}

// run waits for the connection and makes requests. It reports whether the connection may be used again.
func (c *connection) run(caller context.Context, requests func(context.Context, *connection) error) (sound bool, err error) {
	// The requests see no deadline, which a transport would race with a timer and words of its own.
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(caller))
	defer cancel(nil)
	for _, outer := range []context.Context{caller, c.ctx} {
		defer context.AfterFunc(outer, func() { cancel(context.Cause(outer)) })()
	}
	select {
	case <-ctx.Done():
		return false, context.Cause(ctx)
	case <-c.ready:
	}
	if err = requests(ctx, c); !broken(err) {
		return true, err
	}
	if c.target.Type == schemas.Stdio && ctx.Err() == nil {
		c.fail(err)
	}
	for _, ended := range []context.Context{ctx, c.ctx} {
		if ended.Err() != nil {
			return false, context.Cause(ended)
		}
	}
	return false, err
}

// explain words a failure for the caller.
func (c *connection) explain(err error, timeout time.Duration) error {
	code, what := schemas.Unavailable, ""
	if known, ok := errors.AsType[*schemas.Error](err); ok {
		return known
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = fmt.Errorf("no connection: %w", request.Err) // Its own text quotes the address, with any secret in it.
	}
	switch {
	case errors.Is(err, errSilent), errors.Is(err, context.DeadlineExceeded):
		what = fmt.Sprintf("did not answer within %v", timeout)
	case errors.Is(err, errFlood):
		what = fmt.Sprintf("sent more than the limit of %d MiB", answerBytesMax>>20)
	case errors.Is(err, errClosed), errors.Is(err, transport.ErrTransportClosed), errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		what = "closed the connection before it answered"
	case errors.Is(err, outbound.ErrPrivate):
		code, what = schemas.Forbidden, "is refused: "+outbound.ErrPrivate.Error()
	case errors.Is(err, transport.ErrAuthorizationRequired):
		what = "refused the credentials; check its headers"
	case errors.Is(err, transport.ErrLegacySSEServer), errors.Is(err, transport.ErrSessionTerminated):
		what = "refused the request; check its url and headers, and whether its type should be sse"
	case errors.Is(err, mcp.ErrInvalidParams):
		code, what = schemas.Invalid, "refused the call: "+c.quote(err.Error())
	default:
		what = "failed: " + c.quote(strings.TrimPrefix(err.Error(), "transport error: "))
	}
	if last := c.complaints.String(); last != "" && c.ctx.Err() != nil {
		what += "; it last wrote: " + c.quote(last)
	}
	return schemas.Errorf(code, "the server %q %s", c.target.Name, what)
}

// quote makes a server's words fit for a message.
func (c *connection) quote(content string) string {
	const quotedMax = 2000
	return text.Shorten(text.Storable(c.concealer.Replace(content)), quotedMax)
}

// metered ends the connection of a server that sends more than its allowance.
type metered struct {
	io.ReadCloser
	connection *connection
}

func (m metered) Read(into []byte) (int, error) {
	n, err := m.ReadCloser.Read(into)
	if m.connection.allowance.Add(-int64(n)) < 0 {
		m.connection.end(errFlood)
		return 0, io.EOF
	}
	return n, err
}

type meteredTransport struct {
	next       http.RoundTripper
	connection *connection
}

func (m meteredTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := m.next.RoundTrip(request)
	if err == nil {
		response.Body = metered{response.Body, m.connection}
	}
	return response, err
}
