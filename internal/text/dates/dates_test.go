package dates_test

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"gyrus/internal/text/dates"
)

// ref is a Wednesday.
var ref = time.Date(2024, time.March, 13, 15, 4, 5, 0, time.UTC)

// show writes each mention as its first and last day, with ~ if it is relative and ? if it has no year.
func show(mentions []dates.Mention) string {
	var parts []string
	for _, m := range mentions {
		part := m.From.Format(time.DateOnly)
		if last := m.Until.AddDate(0, 0, -1); !last.Equal(m.From) {
			part += ".." + last.Format(time.DateOnly)
		}
		if m.Relative {
			part += "~"
		}
		if m.NoYear {
			part += "?"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

func TestFindsDates(t *testing.T) {
	for text, want := range map[string]string{
		"What shipped on 9 March 2024?":          "2024-03-09",
		"1:56 pm on 8 May, 2023":                 "2023-05-08",
		"Friday, March 8th, 2024":                "2024-03-08",
		"on the 3rd of Sept. 2021":               "2021-09-03",
		"what happened on may 5 2023":            "2023-05-05",
		"on October 13,2023":                     "2023-10-13",
		"09-Mar-2024":                            "2024-03-09",
		"at 2024-03-09T10:00:00Z":                "2024-03-09",
		"see daily/2024-03-09.md":                "2024-03-09",
		"部署于2024-03-09完成":                        "2024-03-09",
		"25/12/2023 or 12/26/2023 or 27.12.2023": "2023-12-25 2023-12-26 2023-12-27",
		"costs for 2023-11":                      "2023-11-01..2023-11-30",
		"in May 2023":                            "2023-05-01..2023-05-31",
		"in mid-August 2023":                     "2023-08-01..2023-08-31",
		"camping in July":                        "2023-07-01..2023-07-31?",
		"I will move in July":                    "2024-07-01..2024-07-31?",
		"what did we do in may?":                 "2024-05-01..2024-05-31?",
		"on Feb 29":                              "2024-02-29?",
		"in June last year":                      "2023-06-01..2023-06-30",
		"moved here in 2019.":                    "2019-01-01..2019-12-31",
		"Q3 2023":                                "2023-07-01..2023-09-30",
		"the summer of 2022":                     "2022-06-01..2022-08-31",
		"March 9-12, 2024":                       "2024-03-09..2024-03-12",
		"9 to 12 March 2024":                     "2024-03-09..2024-03-12",
		"from November to February 2023":         "2022-11-01..2023-02-28",
		"between August 11 and August 15 2023":   "2023-08-11..2023-08-15",
		"between 2019 and 2021":                  "2019-01-01..2021-12-31",
		"2024-01-05 to 2024-01-07":               "2024-01-05..2024-01-07",
		"the week before 9 June 2023":            "2023-06-02..2023-06-08",
		"the Friday before 15 July 2023":         "2023-07-14",
		"the last week of August 2023":           "2023-08-25..2023-08-31",
		"Shipped the importer yesterday":         "2024-03-12~",
		"the day before yesterday":               "2024-03-11~",
		"last night, this morning, tomorrow":     "2024-03-12~ 2024-03-13~ 2024-03-14~",
		"last Friday, last Wednesday":            "2024-03-08~ 2024-03-06~",
		"next Monday":                            "2024-03-18~",
		"We met on Monday. I'll call on Monday.": "2024-03-11~ 2024-03-18~",
		"done by Friday":                         "2024-03-15~",
		"on Tuesday next week":                   "2024-03-19~",
		"last week":                              "2024-03-04..2024-03-10~",
		"this past weekend":                      "2024-03-09..2024-03-10~",
		"two weeks ago":                          "2024-02-26..2024-03-03~",
		"a couple of days ago":                   "2024-03-11~",
		"a few days ago":                         "2024-03-09..2024-03-11~",
		"next month":                             "2024-04-01..2024-04-30~",
		"last summer":                            "2023-06-01..2023-08-31~",
		"last May":                               "2023-05-01..2023-05-31~",
		"in the last 3 days":                     "2024-03-10..2024-03-13~",
		"The key expires in 10 days":             "2024-03-23~",
	} {
		if got := show(dates.Find(text, ref)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestInventsNoDates(t *testing.T) {
	for _, text := range []string{
		"The API port is 2024", "listens on port 2022", "ports from 2001 to 2010", "localhost:2019", "version 2024-03-09",
		"v2024.03.09", "Ubuntu 22.04", "1.2.2024", "gpt-4o-2024-08-06", "CVE-2023-12", "Windows Server 2019", "10.0.0.1",
		"It may fail", "This may take a while", "Step 5 may fail", "May I ask?", "logging in may fail", "we march 5 miles",
		"April and June met Jan", "in May's office", "a letter from June", "01/02/2024", "on 01-02-2024", "2023-02-29",
		"2024-13-01", "in 2000 ms", "raised by 2000", "a limit of 2000.", "built it in 2 days", "every Friday", "on Fridays",
		"the last day of the trip", "the next day", "start_today()", "555-12-2024", "",
	} {
		if got := show(dates.Find(text, ref)); got != "" {
			t.Errorf("%q: found %s", text, got)
		}
	}
}

func TestAnyDayIsReadBack(t *testing.T) {
	layouts := []string{time.DateOnly, "2 January 2006", "Jan 2, 2006", "Monday, January 2 2006", "02-Jan-2006"}
	rapid.Check(t, func(t *rapid.T) {
		day := time.Date(1950, 1, 1+rapid.IntRange(0, 50_000).Draw(t, "day"), 0, 0, 0, 0, time.UTC)
		written := day.Format(rapid.SampledFrom(layouts).Draw(t, "layout"))
		text := "Café opened (" + written + ")."
		got := dates.Find(text, ref)
		if show(got) != day.Format(time.DateOnly) || text[got[0].Start:got[0].End] != written {
			t.Fatalf("%q: got %+v", text, got)
		}
	})
}

func TestMentionsAreOrderedAndNotEmpty(t *testing.T) {
	pieces := strings.Fields(`last next this the of in from to between and before after week weekend day days ago a few
		May March Friday summer 2024 1999 0 9 31 12 - / . , th Q will yesterday é`)
	rapid.Check(t, func(t *rapid.T) {
		var text string
		for _, piece := range rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 40).Draw(t, "pieces") {
			text += piece + rapid.SampledFrom([]string{" ", " ", ""}).Draw(t, "gap")
		}
		checkMentions(t, text, ref)
	})
}

func checkMentions(t rapid.TB, text string, ref time.Time) {
	at := 0
	for _, m := range dates.Find(text, ref) {
		if m.Start < at || m.End <= m.Start || m.End > len(text) || !m.From.Before(m.Until) {
			t.Fatalf("%q: %+v", text, m)
		}
		at = m.End
	}
}

func FuzzFind(f *testing.F) {
	for _, seed := range []string{
		"from 3 to 9 May 2024", "between last Friday and 2024-12-31", "the week before 29 Feb", "a few weeks ago, in Q3 of next year", "12/31/99 or the 1st",
	} {
		f.Add(seed, int16(0))
	}
	f.Fuzz(func(t *testing.T, text string, days int16) { checkMentions(t, text, ref.AddDate(0, 0, int(days))) })
}

func BenchmarkFind(b *testing.B) {
	const dated = "We shipped the importer last Friday, and the audit is on 9 April 2024. "
	for name, text := range map[string]string{
		"plain": "The billing service reads its settings from the shared vault at start.",
		"dated": dated,
		"long":  strings.Repeat(dated, 1400),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				dates.Find(text, ref)
			}
		})
	}
}

func TestDaysAreTheWriters(t *testing.T) {
	evening := time.Date(2024, time.June, 10, 20, 30, 0, 0, time.FixedZone("", -7*3600))
	found := dates.Find("today, yesterday and 10 June", evening)
	if got, want := show(found), show(dates.Find("today, yesterday and 10 June", time.Date(2024, time.June, 10, 9, 0, 0, 0, time.UTC))); got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
	if day := found[2]; evening.Before(day.From) || !evening.Before(day.Until) {
		t.Errorf("%v is outside %v", evening, day.Period)
	}
}
