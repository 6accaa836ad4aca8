package doctext

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"os"

	"golang.org/x/text/encoding"

	"gyrus/schemas"
)

// lineMax is the size in bytes of the longest line of a JSONL file: the longest File, escaped, with its vectors.
const lineMax = 64 << 20

// ErrEnough, returned by a visitor, ends EachLine with no error.
var ErrEnough = errors.New("no more lines are wanted")

// EachLine visits the lines of a file that are not blank. A line's bytes last until the next. It fails with Invalid if the file cannot be read.
func EachLine(ctx context.Context, name string, visit func(number int, line []byte) error) error {
	file, err := os.Open(name)
	if err != nil {
		return schemas.Errorf(schemas.Invalid, "%v", errors.Unwrap(err))
	}
	defer file.Close()
	lines := bufio.NewScanner(NewReader(file))
	lines.Buffer(nil, lineMax)
	for number := 1; lines.Scan() && lines.Err() == nil && ctx.Err() == nil; number++ {
		if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
			if err := visit(number, line); errors.Is(err, ErrEnough) {
				return nil
			} else if err != nil {
				return err
			}
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return schemas.Errorf(schemas.Invalid, "it has a line of more than %d bytes", lineMax)
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return schemas.Errorf(schemas.Invalid, "%v", ErrEncoding)
	case err != nil:
		return schemas.Errorf(schemas.Invalid, "%v", err)
	}
	return ctx.Err()
}
