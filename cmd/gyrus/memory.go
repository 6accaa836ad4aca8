package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gyrus/internal/text"
	"gyrus/internal/wording"
	"gyrus/schemas"
)

type rememberCommand struct {
	Text       []string `arg:"" help:"What to remember, or - to read it from standard input."`
	Target     target   `embed:""`
	Kind       string   `default:"fact" help:"fact, routine or moment."`
	Title      string   `help:"Default: the start of the text."`
	Tag        []string `help:"A tag; repeatable."`
	OccurredAt string   `placeholder:"TIME" help:"When it happened or became true (ISO 8601). Default: now."`
}

func (c *rememberCommand) Run(ctx context.Context, a *app) error {
	body := strings.Join(c.Text, " ")
	if body == "-" {
		// Reading more than the limit, at any width of character, is enough to be refused.
		input := io.LimitReader(os.Stdin, utf8.UTFMax*(schemas.MaxBody+2))
		content, err := io.ReadAll(transform.NewReader(input, unicode.BOMOverride(transform.Nop)))
		if err != nil {
			return fmt.Errorf("read standard input: %w", err)
		}
		body = strings.TrimSpace(string(content))
	}
	learning := schemas.Learning{
		Kind: c.Kind, Title: cmp.Or(c.Title, text.Title(body), "Untitled"), Body: body, Tags: c.Tag, OccurredAt: c.OccurredAt,
	}
	if c.Target.Remote.URL != "" {
		learning.Confidence = new(1.0) // It has only the key's authority there, and would otherwise wait for approval.
	}
	result, err := call[schemas.WriteResult](ctx, a, c.Target, "draft_memory", learning)
	if err != nil {
		return err
	}
	return a.print(result, func(w io.Writer) {
		row(w, fmt.Sprintf("%s (%s): %s", result.Verdict, result.Status, result.ID))
		for _, line := range []string{result.Reason, result.Degraded, result.ReviewURL} {
			if line != "" {
				row(w, line)
			}
		}
	})
}

type searchCommand struct {
	Query  []string `arg:"" help:"A question or keywords."`
	Target target   `embed:""`
	Kind   string   `help:"Only these kinds, comma-separated: fact, routine, moment, file."`
	Tag    []string `help:"Only memories with this tag; repeatable."`
	Limit  int      `default:"10" help:"How many results, at most 50."`
	AsOf   string   `placeholder:"TIME" help:"Show what was current at this time (ISO 8601)."`
}

func (c *searchCommand) Run(ctx context.Context, a *app) error {
	args := schemas.SearchArgs{Query: strings.Join(c.Query, " "), Kind: c.Kind, Tags: c.Tag, Limit: &c.Limit, AsOf: c.AsOf}
	if err := c.Target.requireDatabase(ctx, a); err != nil {
		return err
	}
	result, err := call[schemas.SearchResult](ctx, a, c.Target, "search_memory", args)
	if err != nil {
		return err
	}
	return a.print(result, func(w io.Writer) {
		if result.Degraded != "" {
			row(w, result.Degraded)
		}
		if len(result.Results) == 0 {
			row(w, "Nothing was found.")
		} else if result.Weak {
			row(w, "Nothing fits well. The nearest:")
		}
		for _, hit := range result.Results {
			// Steps and fragments mean little without their title, but many titles only start the text.
			if strings.Contains(hit.Snippet, strings.TrimRight(hit.Title, ".… ")) {
				row(w, hit.Snippet)
			} else {
				row(w, strings.TrimSuffix(hit.Title+": "+hit.Snippet, ": "))
			}
			row(w, fmt.Sprintf("    %s, %s, score %.2f, %s", hit.Label, hit.OccurredAt.Format(time.DateOnly), hit.Score, hit.ID))
			if caveat := wording.Caveat(hit.Validity); caveat != "" {
				row(w, "    ("+caveat+")")
			}
		}
	})
}
