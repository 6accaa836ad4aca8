// Package hub talks to outside MCP servers. It connects on demand, keeps
// connections warm for a while, and ends one at its first sign of trouble.
//
// What a server sends is untrusted. No result and no failure holds the server's
// secrets. Every failure is a *schemas.Error, unless the caller's own context ended.
package hub

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"

	"gyrus/internal/outbound"
	"gyrus/schemas"
)

const (
	idleFor        = 5 * time.Minute
	connectionsMax = 64
)

// Config holds what the operator allows.
type Config struct {
	AllowStdio, AllowPrivate bool
	// Timeout bounds one call or listing, with the connecting that it needs.
	Timeout time.Duration
	// Version is what servers are told of Gyrus.
	Version string
}

// Server is one revision of a registered server.
type Server struct {
	ID, Workspace schemas.ID
	Revision      time.Time
	// Target is called only when there is no warm connection to that revision.
	Target func() (Target, error)
}

// Pool holds the connections. It is safe for concurrent use.
type Pool struct {
	config Config
	http   *http.Client
	// ctx ends every connection, and ending counts those that are not yet gone.
	ctx    context.Context
	stop   context.CancelFunc
	ending sync.WaitGroup

	mu   sync.Mutex
	warm map[schemas.ID]*lease
}

// lease is a connection with the count of its users. The pool's mutex guards it.
type lease struct {
	*connection
	server Server
	users  int
	usedAt time.Time
	idle   *time.Timer
}

// NewPool returns a pool with no connections.
func NewPool(config Config) *Pool {
	p := &Pool{config: config, http: outbound.NewClient(config.AllowPrivate), warm: map[schemas.ID]*lease{}}
	p.ctx, p.stop = context.WithCancel(context.Background())
	return p
}

// Close ends every connection, and waits until their processes are gone.
func (p *Pool) Close() {
	p.mu.Lock()
	p.stop()
	p.mu.Unlock()
	p.ending.Wait()
}

// Drop ends the connection of a server, or those of a workspace, once the calls under way are over.
func (p *Pool) Drop(id schemas.ID) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, l := range p.warm {
		if l.server.ID == id || l.server.Workspace == id {
			p.retire(l)
		}
	}
}

// retire keeps new users from a connection, and ends it if it has none.
func (p *Pool) retire(l *lease) {
	if p.warm[l.server.ID] == l {
		delete(p.warm, l.server.ID)
	}
	if l.users == 0 {
		l.idle.Stop()
		l.end(errClosed)
	}
}

func (p *Pool) acquire(server Server) (*lease, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ctx.Err() != nil {
		return nil, schemas.Errorf(schemas.Unavailable, "Gyrus is stopping")
	}
	l := p.warm[server.ID]
	if l != nil && (l.ctx.Err() != nil || !l.server.Revision.Equal(server.Revision)) {
		p.retire(l)
		l = nil
	}
	if l == nil {
		target, err := server.Target()
		if err == nil {
			err = p.Check(target)
		}
		if err == nil {
			err = p.makeRoom()
		}
		if err != nil {
			return nil, err
		}
		l = &lease{connection: p.connect(target), server: server}
		l.idle = time.AfterFunc(idleFor, func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.retire(l)
		})
		p.warm[server.ID] = l
	}
	l.users++
	l.idle.Stop()
	l.allowance.Store(int64(l.users) * answerBytesMax)
	return l, nil
}

// makeRoom ends the connection that has been idle longest, if the pool is full.
func (p *Pool) makeRoom() error {
	if len(p.warm) < connectionsMax {
		return nil
	}
	var oldest *lease
	for _, l := range p.warm {
		if l.users == 0 && (oldest == nil || l.usedAt.Before(oldest.usedAt)) {
			oldest = l
		}
	}
	if oldest == nil {
		return schemas.Errorf(schemas.Unavailable, "%d outside servers are in use at once, which is the limit; try again", connectionsMax)
	}
	p.retire(oldest)
	return nil
}

func (p *Pool) release(l *lease, sound bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	l.users--
	l.usedAt = time.Now()
	if !sound || p.warm[l.server.ID] != l {
		p.retire(l)
	} else if l.users == 0 {
		l.idle.Reset(idleFor)
	}
}

// use runs requests on a server's connection, within the timeout.
func (p *Pool) use(ctx context.Context, server Server, requests func(context.Context, *connection) error) error {
	limited, cancel := context.WithTimeoutCause(ctx, p.config.Timeout, errSilent)
	defer cancel()
	for retried := false; ; retried = true {
		l, err := p.acquire(server)
		if err != nil {
			return err
		}
		sound, err := l.run(limited, requests)
		p.release(l, sound)
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		// A server that has forgotten the session ran nothing, so asking again repeats nothing.
		case retried || !errors.Is(err, transport.ErrSessionTerminated):
			return l.explain(err, p.config.Timeout)
		}
	}
}
