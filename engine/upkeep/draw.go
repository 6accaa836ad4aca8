package upkeep

import (
	"context"
	"fmt"
	"strings"
	"time"

	"gyrus/engine"
	"gyrus/gate"
	"gyrus/internal/parse"
	"gyrus/internal/text"
	"gyrus/schemas"
)

const (
	// sessionQuietFor is how long a session has had no new Moment before Facts are drawn from it.
	sessionQuietFor = 10 * time.Second
	// drawBatch is how many messages the LLM reads at once, and drawnMax how many learnings it may draw from them.
	drawBatch, drawnMax = 20, 10
	// drawnConfidence lets a learning be used without approval, unless the workspace is in review mode.
	drawnConfidence = 0.8
)

const drawPrompt = `The numbered messages below are from a conversation between a user and an assistant.
Write down what will help in later conversations: the user's preferences and corrections, decisions with their reasons,
lasting facts about the user or the project, and how something was made to work. Leave out passing status, guesses and secrets.
Answer in this shape: {"learnings": [{"kind": "semantic", "title": "...", "body": "...", "messages": [1]}]}
kind is "semantic" for something that is true, or "procedural" for how to do something, with numbered steps.
The body has at most 80 words, in sentences that stand alone and name their subject. messages are the numbers of those that say it.
Most conversations teach little or nothing: then the list is short or empty.`

var drawer = engine.Worker("reflection")

// drawsDue lists the captured sessions that the LLM should read now.
func (s *Service) drawsDue(ctx context.Context) (due []schemas.Job, _ error) {
	if !s.llmReady() {
		return nil, nil
	}
	jobs, err := s.engine.DB.SessionsToDraw(ctx, s.engine.Now().Add(-sessionQuietFor))
	for _, job := range jobs {
		due = append(due, job)
	}
	return due, err
}

// Draw has the LLM read the next messages of a session, passes what it finds
// through the gate, and reports whether to call again. If the LLM is down, the messages wait.
func (s *Service) Draw(ctx context.Context, job schemas.DrawJob) (more bool, _ error) {
	db, quietSince := s.engine.DB, s.engine.Now().Add(-sessionQuietFor)
	until, err := db.DrawnUntil(ctx, job.WorkspaceID, job.SessionID)
	if err != nil {
		return false, err
	}
	messages, err := db.MessagesAfter(ctx, job.WorkspaceID, job.SessionID, until, drawBatch)
	if err != nil {
		return false, err
	}
	if len(messages) == 0 {
		return false, db.MarkDrawn(ctx, job.WorkspaceID, job.SessionID, until, quietSince)
	}
	learnings := s.learningsOf(ctx, messages)
	if !s.llmReady() || ctx.Err() != nil {
		return false, ctx.Err()
	}
	if len(learnings) > 0 {
		workspace, err := s.engine.OpenWorkspace(ctx, job.WorkspaceID)
		if err != nil {
			return false, err
		}
		// It is Invalid if a message was forgotten meanwhile, and then nothing of it may be stored.
		if _, err := s.engine.Submit(ctx, workspace, drawer, engine.Batch{Learnings: learnings}); err != nil && schemas.CodeOf(err) != schemas.Invalid {
			return false, fmt.Errorf("storing what a session taught: %w", err)
		}
	}
	return true, db.MarkDrawn(ctx, job.WorkspaceID, job.SessionID, messages[len(messages)-1].ID, time.Time{})
}

// learningsOf returns those of the LLM's learnings that cite a message and are fit to store.
func (s *Service) learningsOf(ctx context.Context, messages []*schemas.Memory) (learnings []schemas.Learning) {
	const titleMax, bodyMax, citedMax = 120, 1500, 10
	var input strings.Builder
	for i, m := range messages {
		fmt.Fprintf(&input, "%d. %s\n", i+1, text.Shorten(m.Body, promptMax))
	}
	var answer struct {
		Learnings []struct {
			Kind     string `json:"kind"`
			Title    string `json:"title"`
			Body     string `json:"body"`
			Messages []int  `json:"messages"`
		} `json:"learnings"`
	}
	if !s.ask(ctx, drawPrompt, input.String(), &answer) {
		return nil
	}
	for _, drawn := range answer.Learnings[:min(len(answer.Learnings), drawnMax)] {
		kind, _ := parse.Kind(drawn.Kind)
		l := schemas.Learning{Kind: string(kind), Title: text.Shorten(drawn.Title, titleMax), Body: strings.TrimSpace(drawn.Body), Confidence: new(drawnConfidence)}
		for _, number := range drawn.Messages[:min(len(drawn.Messages), citedMax)] {
			if number >= 1 && number <= len(messages) {
				m := messages[number-1]
				l.SourceRefs, l.SessionID, l.OccurredAt = append(l.SourceRefs, m.ID.String()), m.SessionID, m.OccurredAt.Format(time.RFC3339Nano)
			}
		}
		if kind.HasClaims() && l.SourceRefs != nil && l.Title != "" && len(l.Body) <= bodyMax && fit(l.Title+" "+l.Body) && gate.Screen(kind, l.Title, l.Body) == "" {
			learnings = append(learnings, l)
		}
	}
	return learnings
}
