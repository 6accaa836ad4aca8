package schemas

import (
	"strings"
	"time"
)

var timeLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04", time.DateOnly,
}

// ParseTime reads an ISO 8601 date or time. It keeps its offset, and one without is in UTC.
// It returns the zero time for anything else, and for a year before 1000.
func ParseTime(text string) time.Time {
	text = strings.Replace(strings.TrimSpace(text), " ", "T", 1)
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, text); err == nil && t.Year() >= 1000 && t.UTC().Year() <= 9999 {
			_, offset := t.Zone()
			return AtOffset(t.Truncate(time.Microsecond), offset)
		}
	}
	return time.Time{}
}

// ParseAsOf is ParseTime, except that a date alone means the end of that day.
func ParseAsOf(text string) time.Time {
	t := ParseTime(text)
	if !t.IsZero() && len(strings.TrimSpace(text)) == len(time.DateOnly) {
		return t.Add(24*time.Hour - time.Microsecond)
	}
	return t
}

// AtOffset returns a time as it is read some seconds east of UTC.
func AtOffset(t time.Time, offset int) time.Time {
	if offset == 0 {
		return t.UTC()
	}
	return t.In(time.FixedZone("", offset))
}

// WallClock returns the UTC time that reads as t does at its own offset. Days are compared in this form,
// so that 20:30-07:00 on 10 June is on 10 June.
func WallClock(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}
