package indextest

import (
	"fmt"

	"gyrus/schemas"
)

func listsTheEntriesWithEachName(f *fixture) {
	lives := f.add(schemas.Fact, "Ana Silva lives near the river, in Porto", pointing(0))
	for i := range 40 {
		f.add(schemas.Fact, fmt.Sprint("Ana Silva ", i+10))
	}
	f.add(schemas.Fact, "Ana Moreno lives alone")
	f.add(schemas.Fact, "Kestrel is hidden", func(m *schemas.Memory) { m.Status, m.EndedAt = schemas.Archived, day(2) })
	kestrel := f.add(schemas.Fact, "Kestrel is slow")

	query := words("lives ana silva kestrel nobody")
	query.Asked, query.Names, query.Depth, query.Vector = 1, [][]int32{{1, 2}, {3}, {4}}, 1, direction(0)
	f.expect(query, lives, kestrel)
	for _, c := range f.pool(query).Candidates {
		if c.Memory == lives.ID && (c.Cosine < 0.99 || len(c.Vector.Values) != Dimensions || len(c.Matches) != 3) {
			f.Errorf("the candidate has the cosine %v, %d dimensions and the matches %v", c.Cosine, len(c.Vector.Values), c.Matches)
		}
	}
}
