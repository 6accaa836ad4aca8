package transfer

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding"

	"gyrus/internal/doctext"
)

// lineMax is the size in bytes of the longest line of a JSONL file: the longest File, escaped, with its vectors.
const lineMax = 64 << 20

var errEnough = errors.New("no more lines are wanted")

// eachLine visits the lines of the file that are not blank. A line's bytes last until the next.
func (im *importer) eachLine(ctx context.Context, visit func(number int, line []byte) error) error {
	file, err := os.Open(im.Path)
	if err != nil {
		return im.unreadable(cause(err))
	}
	defer file.Close()
	lines := bufio.NewScanner(doctext.NewReader(file))
	lines.Buffer(nil, lineMax)
	for number := 1; lines.Scan() && lines.Err() == nil && ctx.Err() == nil; number++ {
		if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
			if err := visit(number, line); errors.Is(err, errEnough) {
				return nil
			} else if err != nil {
				return err
			}
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return im.unreadable(fmt.Errorf("it has a line of more than %d bytes", lineMax))
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return im.unreadable(doctext.ErrEncoding)
	case err != nil:
		return im.unreadable(cause(err))
	}
	return ctx.Err()
}

func isJSON(name string) bool { return strings.Contains(strings.ToLower(filepath.Ext(name)), "json") }

// json imports a file of JSON or JSONL, whose first lines tell what it is.
func (im *importer) json(ctx context.Context) error {
	const linesRead = 20
	var exported, graphLines bool
	objects, empty := 0, true
	err := im.eachLine(ctx, func(number int, line []byte) error {
		var first map[string]any
		switch empty = false; {
		case json.Unmarshal(line, &first) != nil:
		case first["type"] == headRecord:
			exported = true
		case first["type"] == "entity" || first["type"] == "relation":
			graphLines = true
		default:
			objects++
		}
		if exported || graphLines || number >= linesRead {
			return errEnough
		}
		return nil
	})
	if exported {
		return im.restore(ctx)
	}
	graph, fault := im.readGraph()
	switch {
	case graph != nil:
		return im.knowledge(ctx, *graph)
	case graphLines:
		return im.knowledgeLines(ctx)
	case ctx.Err() == nil && !isJSON(im.Path):
		return im.unreadable(errors.New("it is not " + doctext.Formats + " by its name, nor JSON from Gyrus or the MCP memory server"))
	case empty:
		fault = errors.New("it is empty")
	case fault == nil || objects > 1:
		fault = errors.New("it is JSON from neither a Gyrus export nor the MCP memory server")
	}
	return cmp.Or(err, im.unreadable(fault))
}
