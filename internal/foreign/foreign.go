// Package foreign reads what other tools keep: files of instructions for agents, and the graph of the reference MCP memory server.
package foreign

import (
	"strings"

	"gyrus/internal/vec"
	"gyrus/schemas"
)

// QuoteMax is how many characters of a text stand for it in a title or a report.
const QuoteMax = 80

// Line is a part of a file that becomes one memory: a paragraph, a bullet, a list of steps, an observation.
type Line struct {
	schemas.Learning
	// Digest is a hash of what the file says there. It is the same wherever the file is.
	Digest int64
}

// Hash is the digest of some texts.
func Hash(parts ...string) int64 { return int64(vec.Key(strings.Join(parts, "\x00"))) }
