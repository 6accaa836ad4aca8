package engine

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"gyrus/internal/text"
	"gyrus/schemas"
)

// How many of the newest Moments are read for stated preferences, how many of those are shown, and how much of each.
const (
	statedRead    = 400
	statedShown   = 3
	statedTextMax = 200
)

// standing matches a sentence in which a person sets a rule or says what they like, as opposed to "it always fails".
var standing = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:^|[,:;—] *|\b(?:please|we|i|you|and|but|should|must|repo|repository|project|here) )(?:always|never) |` +
		`\b(?:i|we)(?:['’]d| would| really| strongly)? prefer|\bmy preferen|\bfrom now on\b|\bgoing forward\b|\bin (?:the )?future\b|` +
		`^(?:please )?remember\b|\b(?:do not|don['’]t) ever\b|\bin this (?:repo|repository|project|codebase),? (?:we|use)\b|\bwe use\b`)
})

// statedPreferences returns the latest preferences that the person gave in captured messages, from which no Fact has been drawn.
// A short conversation ends without reflection, and what was asked for in it must still reach the next one.
func (e *Engine) statedPreferences(ctx context.Context, workspace schemas.Workspace) (stated []schemas.Excerpt, _ error) {
	messages, err := e.DB.UncitedPrompts(ctx, workspace.ID, statedRead)
	if err != nil {
		return nil, fmt.Errorf("reading the latest messages: %w", err)
	}
	for _, m := range messages {
		said := preferencesIn(strings.TrimPrefix(m.Body, schemas.PersonPrefix))
		excerpt := schemas.Excerpt{ID: m.ID, Text: "The user said: " + text.Shorten(said, statedTextMax), Date: m.OccurredAt.Format(time.DateOnly)}
		if said != "" && !slices.ContainsFunc(stated, func(later schemas.Excerpt) bool { return later.Text == excerpt.Text }) {
			stated = append(stated, excerpt)
		}
		if len(stated) == statedShown {
			break
		}
	}
	return stated, nil
}

func preferencesIn(message string) string {
	const typedMax = 1500 // A longer message was pasted, and its rules may be anybody's.
	if len(message) > typedMax {
		return ""
	}
	var found []string
	for line := range strings.Lines(message) {
		for _, span := range text.Sentences(line) {
			if sentence := span.Trim(line).Of(line); !strings.HasSuffix(sentence, "?") && standing().MatchString(sentence) {
				found = append(found, sentence)
			}
		}
	}
	return strings.Join(found, " ")
}
