package stack

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
)

// Llama starts llama.cpp's server with a GGUF file. Its URL is the base of the OpenAI-compatible API.
func Llama(model string, args ...string) (*Server, error) {
	if err := need("llama-server"); err != nil {
		return nil, err
	}
	s, err := newServer("llama")
	port, portErr := freePort()
	if err := errors.Join(err, portErr); err != nil {
		return nil, err
	}
	s.URL = fmt.Sprintf("http://127.0.0.1:%d/v1", port)
	s.command = func() *exec.Cmd {
		own := []string{"--model", model, "--host", "127.0.0.1", "--port", fmt.Sprint(port), "--api-key", s.Secret, "--offline", "--jinja"}
		return exec.Command("llama-server", append(own, args...)...)
	}
	s.answers = func(ctx context.Context) error {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.URL+"/health", nil)
		if err != nil {
			return err
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return errors.New("the model is loading")
		}
		return nil
	}
	return s, s.Start()
}
