package engine

import "gyrus/schemas"

// CutPage takes a list that was read with one item more than a page. It returns
// the page, never nil, and the id to go on from, which is zero after the last page.
func CutPage[T any](items []T, size int, id func(T) schemas.ID) ([]T, schemas.ID) {
	if len(items) <= size {
		return append([]T{}, items...), schemas.ID{}
	}
	return items[:size], id(items[size-1])
}
