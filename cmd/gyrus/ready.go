package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"
)

// readyCommand is the health check of an image that has no other program.
type readyCommand struct {
	Listen string `env:"GYRUS_LISTEN" placeholder:"HOST:PORT" help:"Where the server listens. Default: where the data folder's server does."`
}

func (c *readyCommand) Run(ctx context.Context, a *app) error {
	address := a.localAddress()
	if c.Listen != "" {
		address = "http://" + c.Listen
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address+"/readyz", nil)
	if err != nil {
		return err
	}
	response, err := new(http.Transport).RoundTrip(request)
	if err != nil {
		return fmt.Errorf("no server answers at %s: %w", address, err)
	}
	defer response.Body.Close()
	if _, err := io.Copy(os.Stdout, response.Body); err != nil || response.StatusCode == http.StatusOK {
		return err
	}
	return fmt.Errorf("the server is not ready: %s", response.Status)
}
