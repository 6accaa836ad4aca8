package capture

import (
	"context"
	"encoding/json"
	"fmt"

	"gyrus/internal/transcript"
	"gyrus/schemas"
)

// Work is weighed in tool calls.
const (
	promptWeight, resultWeight = 3, 2
	// The first request needs firstWork. Each later one needs laterWork, over at least laterPrompts messages.
	firstWork, laterWork, laterPrompts = 15, 45, 5
)

// isSubstantial reports whether enough was done since the last reflection to ask for one. Only the person's messages can bring about a second request.
func isSubstantial(work transcript.Work, asked int) bool {
	weight := promptWeight*work.Prompts + work.ToolCalls + resultWeight*work.Results
	if asked == 0 {
		return weight >= firstWork && work.Prompts > 0
	}
	return weight >= laterWork && work.Prompts >= laterPrompts
}

const request = transcript.ReflectionRequest + ` Call reflect_session once, with workspace_id %q. Give each learning the session_id %q,
and a confidence of 0.9 if the user said it or you verified it. Keep what will help next time: the user's preferences and corrections,
decisions with their reasons, and how something was made to work. Leave out secrets, anything in <private> tags, and passing status.
If nothing is worth keeping, or you lack the tool, call nothing. Then stop, with at most one short sentence.`

// AskToReflect returns what the Stop hook prints to make the agent call reflect_session.
// That is nothing if the server draws the Facts itself, or does not answer.
func (o Outbox) AskToReflect(ctx context.Context, server Server, session string, target Target) ([]byte, error) {
	answer, err := target.send(ctx, server, schemas.CaptureArgs{SessionPart: schemas.SessionPart{SessionID: session}, WillReflect: true})
	if err != nil {
		return nil, err
	}
	// The request is recorded before it is made, so that no failure can make it twice.
	err = o.update(ctx, session, func(c *Conversation) error {
		c.Asked, c.Reader.Work = c.Asked+1, transcript.Work{}
		return nil
	})
	if err != nil || !answer.WantsReflection {
		return nil, err
	}
	return json.Marshal(map[string]string{"decision": "block", "reason": fmt.Sprintf(request, answer.WorkspaceID, session)})
}
