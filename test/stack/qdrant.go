package stack

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os/exec"
)

// Qdrant starts the qdrant on PATH, with TLS or without. It runs in strict mode, as Qdrant Cloud does.
func Qdrant(withTLS bool) (*Server, error) {
	if err := need("qdrant"); err != nil {
		return nil, err
	}
	s, err := newServer("qdrant")
	restPort, restErr := freePort()
	port, portErr := freePort()
	if err := errors.Join(err, restErr, portErr); err != nil {
		return nil, err
	}
	address := fmt.Sprint("127.0.0.1:", port)
	if s.URL = "http://" + address; withTLS {
		s.URL = "https://" + address
	}
	s.command = func() *exec.Cmd {
		const strict = "QDRANT__STORAGE__COLLECTION__STRICT_MODE__"
		cmd := exec.Command("qdrant", "--disable-telemetry")
		cmd.Env = []string{
			"QDRANT__SERVICE__HOST=127.0.0.1", fmt.Sprint("QDRANT__SERVICE__HTTP_PORT=", restPort), fmt.Sprint("QDRANT__SERVICE__GRPC_PORT=", port),
			"QDRANT__SERVICE__API_KEY=" + s.Secret, "QDRANT__LOG_LEVEL=WARN",
			strict + "ENABLED=true", strict + "UNINDEXED_FILTERING_UPDATE=false", strict + "UNINDEXED_FILTERING_RETRIEVE=false",
			fmt.Sprint("QDRANT__SERVICE__ENABLE_TLS=", withTLS), "QDRANT__TLS__CERT=" + s.CA, "QDRANT__TLS__KEY=" + s.keyFile(),
		}
		return cmd
	}
	// Qdrant listens only after it has loaded its collections.
	s.answers = func(ctx context.Context) error {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		if err != nil {
			return err
		}
		return conn.Close()
	}
	return s, s.Start()
}
