package e2e

import (
	"strings"
	"sync"
	"testing"

	"gyrus/schemas"
	. "gyrus/test/gyrustest"
)

func TestAWriteWithAnIdempotencyKeyIsCarriedOutOnce(t *testing.T) {
	t.Parallel()
	s := serve(t)
	c := s.Connect(s.Key("--tools", "memory,vault"))

	line := Args{"path": "log.md", "text": "Deployed at noon.", "idempotency_key": "append"}
	var retries sync.WaitGroup
	for range 8 {
		retries.Go(func() {
			if err := c.Try(t.Context(), "memory_append", line, nil); err != nil && !strings.Contains(err.Error(), "under way") {
				t.Error(err)
			}
		})
	}
	retries.Wait()
	s.Kill()
	s.Start()
	Call[any](c, "memory_append", line)
	if note := Call[schemas.Note](c, "memory_read", Args{"path": "log.md"}); strings.Count(note.Content, "Deployed") != 1 {
		t.Errorf("the note is %q", note.Content)
	}
	line["text"] = "Another line."
	if err := c.Try(t.Context(), "memory_append", line, nil); schemas.CodeOf(err) != schemas.Conflict {
		t.Errorf("another request under the key gave %v", err)
	}

	fact := Fact("default", "The API listens on port 8080.")
	fact["idempotency_key"] = "fact"
	first := Call[schemas.WriteResult](c, "draft_memory", fact)
	correction := Call[schemas.WriteResult](c, "draft_memory", Fact("default", "The API listens on port 9090."))
	if again := Call[schemas.WriteResult](c, "draft_memory", fact); again.DecisionID != first.DecisionID {
		t.Errorf("the retry gave %+v after %+v", again, first)
	}
	if got := Call[schemas.MemoryDetail](c, "get_memory", Args{"id": correction.ID}).Status; got != schemas.Active {
		t.Errorf("the retry left the correction %s", got)
	}
}
