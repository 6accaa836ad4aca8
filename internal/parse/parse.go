// Package parse reads the ids, kinds and times that callers send as text.
package parse

import (
	"strconv"
	"strings"
	"time"
	"uuid"

	"gyrus/internal/text/dates"
	"gyrus/schemas"
)

// ID reads an id, and returns the zero ID for anything else.
func ID(text string) schemas.ID {
	id, err := uuid.Parse(strings.TrimSpace(text))
	if err != nil {
		return schemas.ID{}
	}
	return id
}

// ClaimID reads the id of a claim or of a whole memory. It returns the zero ClaimRef for anything else.
func ClaimID(id string) schemas.ClaimRef {
	memory, claim, isClaim := strings.Cut(strings.TrimSpace(id), ".")
	number, err := strconv.Atoi(claim)
	if isClaim && (err != nil || number < 1) || ID(memory) == (schemas.ID{}) {
		return schemas.ClaimRef{}
	}
	return schemas.ClaimRef{MemoryID: ID(memory), ClaimID: number}
}

// Kind accepts a kind or its label, in any letter case.
func Kind(name string) (schemas.Kind, bool) {
	name = strings.TrimSpace(name)
	for _, kind := range schemas.Kinds {
		if strings.EqualFold(name, string(kind)) || strings.EqualFold(name, kind.Label()) {
			return kind, true
		}
	}
	return "", false
}

// Kinds reads names that may each be a comma-separated list. It reports
// false if one of them is not a kind.
func Kinds(names ...string) ([]schemas.Kind, bool) {
	var kinds []schemas.Kind
	for name := range strings.SplitSeq(strings.Join(names, ","), ",") {
		if strings.TrimSpace(name) == "" {
			continue
		}
		kind, ok := Kind(name)
		if !ok {
			return nil, false
		}
		kinds = append(kinds, kind)
	}
	return kinds, true
}

var timeLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04", time.DateOnly,
}

// Time reads an ISO 8601 date or time. It keeps its offset, and one without is in UTC.
// It returns the zero time for anything else, and for a year before 1000.
func Time(text string) time.Time {
	text = strings.Replace(strings.TrimSpace(text), " ", "T", 1)
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, text); err == nil && t.Year() >= 1000 && t.UTC().Year() <= 9999 {
			_, offset := t.Zone()
			return dates.AtOffset(t.Truncate(time.Microsecond), offset)
		}
	}
	return time.Time{}
}

// AsOf is Time, except that a date alone means the end of that day.
func AsOf(text string) time.Time {
	t := Time(text)
	if !t.IsZero() && len(strings.TrimSpace(text)) == len(time.DateOnly) {
		return t.Add(24*time.Hour - time.Microsecond)
	}
	return t
}
