package vault_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	. "gyrus/engine/enginetest"
	"gyrus/engine/files/filestest"
	"gyrus/schemas"
)

var benchWords = strings.Fields(`the billing cache was deployed on Monday after a failed backup and Ana approved its schema for queue workers
	in 2025 because customers reported slow search so we moved invoices to another server`)

// logLine returns a line of about 90 bytes, as in a log that an agent keeps.
func logLine(random *rand.Rand) string {
	line := "-"
	for range 14 {
		line += " " + benchWords[random.IntN(len(benchWords))]
	}
	return line + ".\n"
}

func logOf(random *rand.Rand, size int) string {
	var log strings.Builder
	for day := 1; log.Len() < size; day++ {
		fmt.Fprintf(&log, "\n## Day %d\n\nSee [[Plan %d]].\n\n", day, day%40)
		for range 20 {
			log.WriteString(logLine(random))
		}
	}
	return log.String()
}

// BenchmarkWrites times what a caller waits for.
func BenchmarkWrites(b *testing.B) {
	f, random := filestest.New(b), rand.New(rand.NewPCG(1, 2))
	b.Run("a Moment", func(b *testing.B) {
		for b.Loop() {
			f.Write(f.Agent, Learning(schemas.Moment, logLine(random)))
		}
	})
	b.Run("a note of 40 KB", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			f.Put(f.Agent, fmt.Sprint("note ", i), logOf(random, 40_000))
		}
	})
	for _, size := range []int{4_000, 176_000} {
		b.Run(fmt.Sprintf("an append to %d KB", size/1000), func(b *testing.B) {
			path := fmt.Sprint("log ", size)
			f.Put(f.Agent, path, logOf(random, size))
			for b.Loop() {
				Must(f.Vault.Append(b.Context(), f.Agent, schemas.AppendNoteArgs{Path: path, Text: logLine(random)}))(b)
			}
		})
		b.Run(fmt.Sprintf("a link added to %d KB", size/1000), func(b *testing.B) {
			path := fmt.Sprint("linked log ", size)
			f.Put(f.Agent, path, logOf(random, size))
			for i := 0; b.Loop(); i++ {
				Must(f.Vault.Append(b.Context(), f.Agent, schemas.AppendNoteArgs{Path: path, Text: fmt.Sprintf("- See [[Task %d]].\n", i)}))(b)
			}
		})
	}
}
