package transfer

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// smallImport is the size in bytes up to which an import embeds its files itself. A larger one leaves that to the server.
const smallImport = 16 << 10

func (s *Service) awaitingVectors(ctx context.Context) (int, error) {
	vectors, _, err := s.engine.DB.Backlog(ctx, s.engine.EmbedderName())
	if err != nil {
		return 0, fmt.Errorf("counting the memories that await vectors: %w", err)
	}
	return vectors, nil
}

// AwaitVectors returns once every memory has its vectors, and tells progress how many are done.
// It makes them itself, unless a server is running and gets on with them: only the server knows when its callers need the cores.
func (s *Service) AwaitVectors(ctx context.Context, served bool, progress func(done, total int)) error {
	const pause, patience = 500 * time.Millisecond, 15 * time.Second
	for total, before, advanced := 0, 0, time.Now(); ; {
		left, err := s.awaitingVectors(ctx)
		if err != nil || left == 0 {
			return err
		}
		total = max(total, left)
		progress(total-left, total)
		if left < before {
			advanced = time.Now()
		}
		if before = left; served && time.Since(advanced) < patience {
			time.Sleep(pause)
			continue
		}
		more, err := s.engine.Backfill(ctx)
		switch {
		case err != nil:
			return fmt.Errorf("making vectors: %w", err)
		case more:
		case !s.engine.EmbedderWorks(ctx):
			return errors.New("the embedder is unavailable, so the vectors will be made once the server has it")
		default:
			time.Sleep(pause)
		}
	}
}
