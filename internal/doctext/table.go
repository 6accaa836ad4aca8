package doctext

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gyrus/internal/text"
)

func isTable(name string) bool {
	return extension(name) == ".csv" || extension(name) == ".tsv"
}

func readTable(_ context.Context, data []byte) (text Text, err error) {
	if text.Body, err = Plain(data); err == nil {
		text.Body, err = labelRows(text.Body)
	}
	return text, err
}

// labelRows turns CSV into a paragraph for each row, with each value after its column's
// name, so that a passage from the middle of a long table can be understood by itself.
func labelRows(table string) (string, error) {
	table = text.PlainLineEnds(strings.TrimPrefix(table, "\ufeff"))
	separators := ",;\t|"
	if first, rest, _ := strings.Cut(table, "\n"); len(first) == len("sep=,") && strings.HasPrefix(first, "sep=") { // As Excel has it.
		separators, table = first[len("sep="):], rest
	}
	rows, err := splitRows(table, separators)
	if err != nil {
		return "", fmt.Errorf("it is not valid CSV: %w", err)
	}
	// The header is the first row that fills more than half as many cells as the fullest. Rows above it are a title.
	fullest := 0
	for _, row := range rows {
		fullest = max(fullest, len(filled(row)))
	}
	var header, paragraphs []string
	for _, row := range rows {
		if header == nil && 2*len(filled(row)) > fullest {
			header = row
			paragraphs = append(paragraphs, strings.Join(filled(row), ", "))
			continue
		}
		for i := range min(len(row), len(header)) {
			if row[i] != "" && header[i] != "" {
				row[i] = header[i] + ": " + row[i]
			}
		}
		paragraphs = append(paragraphs, strings.Join(filled(row), "; "))
	}
	if len(paragraphs) == 0 {
		return "", errors.New("it holds no text")
	}
	return strings.Join(paragraphs, "\n\n") + "\n", nil
}

// splitRows returns the rows that are not empty, split at the separator that gives the most rows one width of several cells.
func splitRows(text, separators string) (best [][]string, err error) {
	bestScore := -1
	for _, separator := range separators {
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
		rows, err := reader.ReadAll()
		if err != nil {
			return nil, err
		}
		score, rowsOfWidth := 0, map[int]int{}
		for _, row := range rows {
			for i := range row {
				row[i] = strings.TrimSpace(row[i])
			}
			if rowsOfWidth[len(row)]++; len(row) > 1 {
				score = max(score, rowsOfWidth[len(row)])
			}
		}
		if score > bestScore {
			best, bestScore = rows, score
		}
	}
	return slices.DeleteFunc(best, func(row []string) bool { return len(filled(row)) == 0 }), nil
}

func filled(row []string) []string {
	return slices.DeleteFunc(slices.Clone(row), func(cell string) bool { return cell == "" })
}
