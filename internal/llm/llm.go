// Package llm talks to an optional OpenAI-compatible endpoint, through its
// Chat Completions API or its Responses API.
//
// Requests and answers are plain JSON, since a model's message must go back
// whole and each maker adds fields of its own. OpenAI's library would only
// carry those bytes, and would add 21 MB to the binary and 13 MB to an idle server.
//
// What a model answers is untrusted. Errors quote neither the chat nor the
// key, so they are safe to log and to show.
package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	"github.com/tidwall/gjson"

	"gyrus/schemas"
)

const (
	timeoutDefault = 2 * time.Minute
	retries        = 2
	// retryWaitMax is the longest Retry-After that a call sits out.
	retryWaitMax   = 20 * time.Second
	answerBytesMax = 4 << 20
)

// Config names an endpoint. The zero value means that there is none.
type Config struct {
	// URL is the base of the API, such as https://api.openai.com/v1. Adding
	// /responses or /chat/completions chooses that API. The default is Responses
	// at OpenAI, whose newer models call tools only there, and Chat Completions elsewhere
	// until the endpoint answers that the model needs Responses, as Azure and gateways do.
	URL string
	// Key is the bearer token, if the endpoint needs one.
	Key   string
	Model string
	// Timeout bounds one call with its retries. The default is two minutes.
	Timeout time.Duration
}

// api is Chat Completions or Responses.
type api struct {
	path  string
	write func(model string, request Request) object
	read  func(answer gjson.Result) (Reply, error)
}

// route is an API with its whole address.
type route struct {
	url string
	api
}

// Client calls one model, and is safe for concurrent use. A nil Client stands
// for no endpoint: its calls fail with schemas.Unavailable.
type Client struct {
	config Config
	route  atomic.Pointer[route]
	// instead is the route to take once the endpoint asks for Responses. It is nil if the URL names an API.
	instead *route
	http    *retryablehttp.Client
	// refusesSchemas is set once the endpoint has answered a request only without its JSON Schema.
	refusesSchemas atomic.Bool
}

// New returns a client without calling the endpoint, or nil if cfg has no URL.
func New(cfg Config) (*Client, error) {
	if cfg.URL == "" {
		return nil, nil //nolint:nilnil // A nil Client is usable.
	}
	address, err := url.Parse(cfg.URL)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, schemas.Errorf(schemas.Invalid, "the LLM's URL must start with http:// or https://")
	}
	if cfg.Model == "" {
		return nil, schemas.Errorf(schemas.Invalid, "the LLM's URL is set, so its model must be named too")
	}
	cfg.Timeout = cmp.Or(cfg.Timeout, timeoutDefault)
	c := &Client{config: cfg, http: retryablehttp.NewClient()}
	first, instead := chooseRoutes(address)
	c.route.Store(first)
	c.instead = instead
	c.http.Logger = nil
	c.http.RetryMax, c.http.RetryWaitMin = retries, 250*time.Millisecond
	c.http.CheckRetry, c.http.ErrorHandler = worthRetrying, retryablehttp.PassthroughErrorHandler
	return c, nil
}

// chooseRoutes returns the route that a Config's URL asks for, and the one to Responses if the URL leaves that open.
func chooseRoutes(address *url.URL) (first, instead *route) {
	address.Path = strings.TrimRight(address.Path, "/")
	for _, named := range []api{chatCompletions, responses} {
		if strings.HasSuffix(address.Path, named.path) {
			return &route{address.String(), named}, nil
		}
	}
	to := func(a api) *route { return &route{address.JoinPath(a.path).String(), a} }
	if strings.HasSuffix("."+address.Hostname(), ".api.openai.com") {
		return to(responses), nil
	}
	return to(chatCompletions), to(responses)
}

func worthRetrying(ctx context.Context, response *http.Response, err error) (bool, error) {
	if response != nil && retryablehttp.DefaultBackoff(0, 0, 0, response) > retryWaitMax {
		return false, nil
	}
	return retryablehttp.DefaultRetryPolicy(ctx, response, err)
}

// Chat returns the model's next message. A rate limit or a server's error is
// retried twice. Any failure but the end of ctx is schemas.Unavailable.
func (c *Client) Chat(ctx context.Context, request Request) (Reply, error) {
	if c == nil {
		return Reply{}, schemas.Errorf(schemas.Unavailable, "no LLM endpoint is set; see GYRUS_LLM_URL")
	}
	reply, err := c.chat(ctx, c.route.Load(), request)
	if errors.Is(err, errNeedsResponses) && c.instead != nil {
		if reply, err = c.chat(ctx, c.instead, request); err == nil {
			c.route.Store(c.instead)
		}
	}
	return reply, err
}

func (c *Client) chat(ctx context.Context, via *route, request Request) (Reply, error) {
	limited, cancel := context.WithTimeout(ctx, c.config.Timeout)
	defer cancel()
	status, answer, err := c.post(limited, via.url, via.write(c.config.Model, request))
	switch {
	case ctx.Err() != nil:
		return Reply{}, ctx.Err()
	case limited.Err() != nil:
		return Reply{}, failure("did not answer in time")
	case err != nil:
		return Reply{}, failure("cannot be reached")
	case status != http.StatusOK:
		return Reply{}, explain(status, gjson.ParseBytes(answer), append(request.texts(), c.config.Key))
	case !json.Valid(answer):
		return Reply{}, errNoMessage
	}
	reply, err := via.read(gjson.ParseBytes(answer))
	reply.Role, reply.Content = Assistant, withoutThinking(reply.Content)
	return reply, err
}

// post returns the answer's status and at most answerBytesMax of its body.
func (c *Client) post(ctx context.Context, address string, body object) (status int, answer []byte, err error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return 0, nil, err
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, address, encoded)
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.config.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.config.Key)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	answer, err = io.ReadAll(io.LimitReader(response.Body, answerBytesMax))
	return response.StatusCode, answer, err
}

// withoutThinking drops the reasoning that some local servers leave at the start of an answer.
func withoutThinking(content string) string {
	if !strings.HasPrefix(strings.TrimSpace(content), "<think>") {
		return content
	}
	_, answer, _ := strings.Cut(content, "</think>")
	return strings.TrimSpace(answer)
}
