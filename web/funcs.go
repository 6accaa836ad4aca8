package web

import (
	"fmt"
	"html/template"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"gyrus/internal/lifecycle"
	"gyrus/internal/text"
)

const dateLayout = "2 Jan 2006"

func (s *Site) funcs() template.FuncMap {
	return template.FuncMap{
		"icon": icon, "compare": Compare, "shorten": text.Shorten, "join": strings.Join, "sentence": Sentence, "count": text.Count,
		"plain": withoutMarks, "command": func(args ...string) string { return s.CommandLine(args...) },
		"visibleAt": lifecycle.VisibleAt, "holdsAt": lifecycle.HoldsAt, "halfLifeDays": lifecycle.HalfLifeDays, "confidence": lifecycle.Confidence,
		"percent": func(fraction float64) string { return fmt.Sprintf("%.0f%%", 100*fraction) },
		"date":    func(t time.Time) template.HTML { return timeElement(t, t.UTC().Format(dateLayout)) },
		"ago":     func(t time.Time) template.HTML { return timeElement(t, ago(t, s.Engine.Now())) },
	}
}

func timeElement(t time.Time, text string) template.HTML {
	t = t.UTC()
	return template.HTML(fmt.Sprintf(`<time datetime="%s" title="%s">%s</time>`, t.Format(time.RFC3339), t.Format(dateLayout+", 15:04 MST"), text))
}

func ago(t, now time.Time) string {
	const day = 24 * time.Hour
	switch since := now.Sub(t); {
	case since < -time.Minute || since >= 14*day:
		return t.UTC().Format(dateLayout)
	case since < time.Minute:
		return "just now"
	case since < time.Hour:
		return fmt.Sprintf("%d min ago", since/time.Minute)
	case since < day:
		return text.Count(int(since/time.Hour), "hour", "hours") + " ago"
	default:
		return text.Count(int(since/day), "day", "days") + " ago"
	}
}

// Sentence gives one of the engine's messages a capital and a full stop.
func Sentence(text string) string {
	if text == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(text)
	if !strings.ContainsAny(text[len(text)-1:], ".?!") {
		text += "."
	}
	return string(unicode.ToUpper(first)) + text[size:]
}
