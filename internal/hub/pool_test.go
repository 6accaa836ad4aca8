package hub_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"gyrus/internal/hub"
	"gyrus/internal/hub/hubtest"
	"gyrus/schemas"
	"gyrus/test/gyrustest"
)

func TestMain(m *testing.M) { hubtest.Main(m) }

const patient = 2 * time.Minute

func newPool(t *testing.T, timeout time.Duration) *hub.Pool {
	pool := hub.NewPool(hub.Config{AllowStdio: true, AllowPrivate: true, Timeout: timeout})
	t.Cleanup(pool.Close)
	return pool
}

func registered(target hub.Target) hub.Server {
	target.Name = "outside"
	return hub.Server{ID: schemas.NewID(), Workspace: schemas.NewID(), Target: func() (hub.Target, error) { return target, nil }}
}

func process(mode string, args ...string) hub.Server {
	return registered(hub.Target{Type: schemas.Stdio, Command: os.Args[0], Args: args, Env: map[string]string{hubtest.Mode: mode, "API_KEY": hubtest.Token}})
}

func remote(kind schemas.ServerType, address string) hub.Server {
	return registered(hub.Target{Type: kind, URL: address, Headers: map[string]string{"X-Token": hubtest.Token}})
}

func call(ctx context.Context, pool *hub.Pool, s hub.Server, tool, text string) (string, error) {
	result, err := pool.Call(ctx, s, schemas.ToolDefinition{ToolName: tool}, map[string]any{"text": text})
	var blocks []struct{ Text string }
	if err != nil || json.Unmarshal(result.Content, &blocks) != nil {
		return "", err
	}
	return blocks[0].Text + string(result.Structured), nil
}

func wantFailure(t *testing.T, err error, code schemas.Code, says string) {
	t.Helper()
	if schemas.CodeOf(err) != code || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), hubtest.Token) {
		t.Fatalf("got %v, want %s with %q and no secret", err, code, says)
	}
}

func wantGone(t *testing.T, pids ...string) {
	t.Helper()
	for _, text := range pids {
		pid, err := strconv.Atoi(text)
		if err != nil {
			t.Fatal(err)
		}
		gyrustest.Eventually(t, "the end of process "+text, func() bool { return !hubtest.Running(pid) })
	}
}

var transports = map[string]func(*testing.T) hub.Server{
	"stdio": func(*testing.T) hub.Server { return process("serve") },
	"sse":   func(t *testing.T) hub.Server { return remote(schemas.SSE, hubtest.New().OverSSE(t)) },
	"http":  func(t *testing.T) hub.Server { return remote(schemas.HTTP, hubtest.New().OverHTTP(t)) },
	"http with sessions": func(t *testing.T) hub.Server {
		return remote(schemas.HTTP, hubtest.New().OverHTTP(t, server.WithStreamableHTTPProtocolVersions("2025-11-25")))
	},
}

func TestEveryTransport(t *testing.T) {
	t.Parallel()
	for name, start := range transports {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, s, pool := t.Context(), start(t), newPool(t, patient)
			if tools, err := pool.Tools(ctx, s); len(tools) != hubtest.ToolCount || !strings.Contains(string(tools[0].InputSchema), `"text"`) {
				t.Fatalf("the catalog has %d tools: %v", len(tools), err)
			}
			var callers sync.WaitGroup
			for i := range 12 {
				callers.Go(func() {
					if got, err := call(ctx, pool, s, "echo", fmt.Sprint("é<", i)); got != fmt.Sprint("é<", i) {
						t.Errorf("call %d gave %q, %v", i, got, err)
					}
				})
			}
			callers.Wait()
			if got, err := call(ctx, pool, s, "measure", ""); got != `a lot{"bytes":9007199254740993}` {
				t.Errorf("structured content came as %s, %v", got, err)
			}
			for _, trouble := range []struct {
				tool string
				code schemas.Code
				says string
			}{
				{"fail", schemas.Invalid, "the disk is full"}, {"absent", schemas.Invalid, "not found"},
				{"flood", schemas.Unavailable, "more than the limit of 8 MiB"}, {"die", schemas.Unavailable, `the server "outside"`},
			} {
				_, err := call(ctx, pool, s, trouble.tool, "")
				wantFailure(t, err, trouble.code, trouble.says)
				if got, err := call(ctx, pool, s, "echo", "again"); got != "again" {
					t.Fatalf("after %s: %v", trouble.tool, err)
				}
			}
		})
		t.Run(name+" hangs", func(t *testing.T) {
			t.Parallel()
			s := start(t)
			_, err := call(t.Context(), newPool(t, 300*time.Millisecond), s, "hang", "")
			wantFailure(t, err, schemas.Unavailable, "did not answer within 300ms")
		})
	}
}

func TestNoProcessIsLeft(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*testing.T, *hub.Pool, hub.Server){
		"it dies": func(t *testing.T, pool *hub.Pool, s hub.Server) {
			_, err := call(t.Context(), pool, s, "die", "")
			wantFailure(t, err, schemas.Unavailable, "exit status 7")
		},
		"it floods": func(t *testing.T, pool *hub.Pool, s hub.Server) { _, _ = call(t.Context(), pool, s, "flood", "") },
		"its caller gives up": func(t *testing.T, pool *hub.Pool, s hub.Server) {
			ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
			defer cancel()
			_, _ = call(ctx, pool, s, "hang", "")
		},
		"it is changed": func(t *testing.T, pool *hub.Pool, s hub.Server) {
			s.Revision = time.Now()
			_, _ = call(t.Context(), pool, s, "echo", "")
		},
		"it is dropped":            func(_ *testing.T, pool *hub.Pool, s hub.Server) { pool.Drop(s.ID) },
		"its workspace is deleted": func(_ *testing.T, pool *hub.Pool, s hub.Server) { pool.Drop(s.Workspace) },
		"the pool closes":          func(_ *testing.T, pool *hub.Pool, _ hub.Server) { pool.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			pool, s := newPool(t, patient), process("serve")
			pids, err := call(t.Context(), pool, s, "spawn", "")
			if err != nil {
				t.Fatal(err)
			}
			end(t, pool, s)
			wantGone(t, strings.Fields(pids)...)
		})
	}
}

func TestAProcessThatNeverServes(t *testing.T) {
	t.Parallel()
	pool, pid := newPool(t, patient), regexp.MustCompile(`pid (\d+)`)
	_, err := pool.Tools(t.Context(), process("crash"))
	wantFailure(t, err, schemas.Unavailable, "exit status 3); it last wrote: cannot log in with ********")
	_, err = pool.Tools(t.Context(), registered(hub.Target{Type: schemas.Stdio, Command: "no-such-program-here"}))
	wantFailure(t, err, schemas.Unavailable, "cannot be started")
	_, err = pool.Tools(t.Context(), process("babble"))
	wantFailure(t, err, schemas.Unavailable, "more than the limit")
	_, muteErr := newPool(t, 500*time.Millisecond).Tools(t.Context(), process("mute"))
	wantFailure(t, muteErr, schemas.Unavailable, "did not answer")
	for _, found := range pid.FindAllStringSubmatch(err.Error()+muteErr.Error(), -1) {
		wantGone(t, found[1])
	}
}

func TestAProcessThatStopsReading(t *testing.T) {
	t.Parallel()
	const greeting = `{"jsonrpc":"2.0","id":1,"result":{"protocolVersion":"2025-11-25","capabilities":{},"serverInfo":{"name":"deaf","version":"1"}}}`
	deaf := registered(hub.Target{Type: schemas.Stdio, Command: "sh", Args: []string{"-c", "read hello; echo '" + greeting + "'; sleep 600"}})
	_, err := call(t.Context(), newPool(t, time.Second), deaf, "echo", strings.Repeat("x", 1<<20))
	wantFailure(t, err, schemas.Unavailable, "did not answer within 1s")
}

func TestAProcessGetsOnlyItsOwnVariablesAndPath(t *testing.T) {
	t.Parallel()
	got, err := call(t.Context(), newPool(t, patient), process("serve", "--key=${API_KEY}", "${OTHER} $(date)"), "environment", "")
	want := []string{"${OTHER} $(date)", "--key=" + schemas.Masked, "API_KEY=" + schemas.Masked, hubtest.Mode + "=serve", "PATH=" + os.Getenv("PATH")}
	if !slices.Equal(slices.Sorted(strings.SplitSeq(got, "\n")), want) {
		t.Errorf("it got %q, %v", got, err)
	}
}

func TestAResultHoldsNoSecret(t *testing.T) {
	t.Parallel()
	const bearer = `a/b+c&"d"=1`
	pool, outside := newPool(t, patient), hubtest.New()
	outside.AddTool(mcp.NewTool("whoami", mcp.WithDescription("Uses "+bearer)), func(_ context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultStructuredOnly(map[string]any{"seen": []string{r.Header.Get("Authorization"), bearer, "/srv/docs"}}), nil
	})
	shop := registered(hub.Target{
		Type: schemas.HTTP, URL: outside.OverHTTP(t), Env: map[string]string{"TOKEN": hubtest.Token, "DOCS_DIR": "/srv/docs"},
		Headers: map[string]string{"X-Token": "${TOKEN}", "Authorization": "Bearer " + bearer},
	})
	const masked = `{"seen":["********","********","/srv/docs"]}`
	if got, err := call(t.Context(), pool, shop, "whoami", ""); got != masked+masked {
		t.Errorf("it answered %s, %v", got, err)
	}
	if tools, err := pool.Tools(t.Context(), shop); err != nil || tools[len(tools)-1].Description != "Uses ********" {
		t.Errorf("the catalog is %s, %v", tools, err)
	}
}

func TestSecretsInAnAddress(t *testing.T) {
	t.Parallel()
	pool, address := newPool(t, patient), hubtest.New().OverHTTP(t)
	target := hub.Target{Type: schemas.HTTP, URL: address + "?token=${TOKEN}", Env: map[string]string{"TOKEN": hubtest.Token}}
	if got, err := call(t.Context(), pool, registered(target), "echo", "in"); got != "in" {
		t.Error(err)
	}
	_, err := pool.Tools(t.Context(), registered(hub.Target{Type: schemas.HTTP, URL: address}))
	wantFailure(t, err, schemas.Unavailable, "refused the credentials")

	rude := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer rude.Close()
	target.URL = rude.URL + "?token=${TOKEN}"
	_, err = pool.Tools(t.Context(), registered(target))
	wantFailure(t, err, schemas.Unavailable, "closed the connection")
}

func TestAForgottenSessionIsOpenedAgain(t *testing.T) {
	t.Parallel()
	outside := hubtest.New()
	legacy := server.NewStreamableHTTPServer(outside.MCPServer, server.WithStreamableHTTPProtocolVersions("2025-11-25"))
	var forget atomic.Bool
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if forget.Swap(false) {
			http.NotFound(w, r)
			return
		}
		legacy.ServeHTTP(w, r)
	}))
	t.Cleanup(web.Close)
	pool, s := newPool(t, patient), remote(schemas.HTTP, web.URL)
	for _, want := range []string{"1", "2"} {
		if got, err := call(t.Context(), pool, s, "count", ""); got != want {
			t.Fatalf("got %q, %v", got, err)
		}
		forget.Store(want == "1")
	}
}

func TestTheDefaultsRefuse(t *testing.T) {
	t.Parallel()
	pool := hub.NewPool(hub.Config{Timeout: patient})
	defer pool.Close()
	_, err := pool.Tools(t.Context(), process("serve"))
	wantFailure(t, err, schemas.Forbidden, "GYRUS_ALLOW_STDIO")

	var reached atomic.Bool
	web := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	defer web.Close()
	for _, kind := range []schemas.ServerType{schemas.HTTP, schemas.SSE} {
		for _, host := range []string{"127.0.0.1", "localhost", "[::ffff:127.0.0.1]"} {
			_, err = pool.Tools(t.Context(), remote(kind, strings.Replace(web.URL, "127.0.0.1", host, 1)))
			wantFailure(t, err, schemas.Forbidden, "GYRUS_ALLOW_PRIVATE_NETWORKS")
		}
	}
	if reached.Load() {
		t.Error("a request reached loopback")
	}
}
