package dates

import "time"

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
