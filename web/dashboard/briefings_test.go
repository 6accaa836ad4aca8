package dashboard

import (
	"slices"
	"testing"
	"time"

	"gyrus/schemas"
)

func TestNoTwoLinksOfABriefingItemReadTheSame(t *testing.T) {
	view := briefingView{Cited: map[schemas.ID]schemas.Card{}}
	cite := func(title string, day int) schemas.ID {
		card := schemas.Card{OccurredAt: time.Date(2026, time.March, day, 9, 0, 0, 0, time.UTC)}
		card.ID, card.Title = schemas.NewID(), title
		view.Cited[card.ID] = card
		return card.ID
	}
	port, forgotten := cite("Port", 2), schemas.NewID()
	var labels []string
	for _, link := range view.Citations([]schemas.ID{cite("TODO", 2), cite("TODO", 4), cite("TODO", 4), port, port, forgotten}) {
		labels = append(labels, link.Label)
	}
	if want := []string{"TODO, 2 Mar", "TODO, 4 Mar (1)", "TODO, 4 Mar (2)", "Port"}; !slices.Equal(labels, want) {
		t.Errorf("got %q, want %q", labels, want)
	}
}
