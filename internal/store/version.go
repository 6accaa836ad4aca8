package store

import (
	"context"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"gyrus/schemas"
)

// versionRow is a version as what sets it apart from the next, so that a text which grows by small steps takes linear space.
type versionRow struct {
	schemas.Version
	// Body goes between the first SameStart and the last SameEnd bytes of the next
	// version's, and Claims after the first SameClaims of its claims.
	SameStart, SameEnd, SameClaims int
}

// rowOf returns a version's row. Its body is whole unless it has most of it in common with the next, which keeps reading short.
func rowOf(v, next schemas.Version) versionRow {
	r := versionRow{Version: v}
	shorter := min(len(v.Body), len(next.Body))
	start, end := 0, 0
	for start < shorter && v.Body[start] == next.Body[start] {
		start++
	}
	for start > 0 && start < len(v.Body) && !utf8.RuneStart(v.Body[start]) {
		start--
	}
	for start+end < shorter && v.Body[len(v.Body)-1-end] == next.Body[len(next.Body)-1-end] {
		end++
	}
	for end > 0 && !utf8.RuneStart(v.Body[len(v.Body)-end]) {
		end--
	}
	if 2*(start+end) > len(v.Body) {
		r.SameStart, r.SameEnd, r.Body = start, end, v.Body[start:len(v.Body)-end]
	}
	sameWords := func(a, b schemas.Claim) bool {
		return a.ID == b.ID && a.Text == b.Text && a.Start == b.Start && a.End == b.End
	}
	for v.WordsOnly && r.SameClaims < min(len(v.Claims), len(next.Claims)) && sameWords(v.Claims[r.SameClaims], next.Claims[r.SameClaims]) {
		r.SameClaims++
	}
	r.Claims = v.Claims[r.SameClaims:]
	return r
}

// version is the reverse of rowOf.
func (r versionRow) version(next schemas.Version) (schemas.Version, error) {
	v, shares := r.Version, r.SameStart != 0 || r.SameEnd != 0 || r.SameClaims != 0
	if shares && (next.Number != v.Number+1 || min(r.SameStart, r.SameEnd, r.SameClaims) < 0 || r.SameStart+r.SameEnd > len(next.Body) || r.SameClaims > len(next.Claims)) {
		return v, fmt.Errorf("version %d of memory %s does not fit the one after it", v.Number, v.MemoryID)
	}
	v.Body = next.Body[:r.SameStart] + r.Body + next.Body[len(next.Body)-r.SameEnd:]
	if v.WordsOnly = r.SameClaims > 0; v.WordsOnly {
		v.Claims = append(slices.Clip(next.Claims[:r.SameClaims]), r.Claims...)
	}
	return v, nil
}

// Versions returns a memory's earlier texts, newest first, from number before-1 down. They may share their Claims, which must not be changed.
func (q Queries) Versions(ctx context.Context, memory schemas.ID, before, limit int) (versions []schemas.Version, err error) {
	var next schemas.Version
	// The rows go back from the first text that is stored whole, which may be the memory's present one.
	err = each(ctx, q, pgx.RowToStructByName[versionRow], func(r versionRow) (err error) {
		if next, err = r.version(next); err == nil && next.Number < before && !next.ReplacedAt.IsZero() {
			versions = append(versions, next)
		}
		return err
	}, `WITH wanted AS (
			SELECT min(number) AS oldest, max(number) AS newest
			FROM (SELECT number FROM versions WHERE memory_id = $1 AND number < $2 ORDER BY number DESC LIMIT $3) v
		), needed AS (
			SELECT oldest, (SELECT min(number) FROM versions WHERE memory_id = $1 AND number >= newest AND same_start IS NULL) AS whole
			FROM wanted WHERE oldest IS NOT NULL
		)
		SELECT memory_id, number, title, body, claims, replaced_at, replaced_by,
			coalesce(same_start, 0) AS same_start, coalesce(same_end, 0) AS same_end, coalesce(same_claims, 0) AS same_claims
		FROM versions, needed WHERE memory_id = $1 AND number BETWEEN oldest AND coalesce(whole, 2147483647)
		UNION ALL SELECT id, version, title, body, claims, '0001-01-01Z', '', 0, 0, 0 FROM memories, needed WHERE id = $1 AND whole IS NULL
		ORDER BY number DESC`, memory, before, limit)
	return versions, err
}

// VersionsAt returns the text that each of some memories had at a time, unless that is its present one.
// A change that was reverted counts as never made.
func (q Queries) VersionsAt(ctx context.Context, memories []schemas.ID, at time.Time) (versions []schemas.Version, err error) {
	wanted, err := collect(ctx, q, pgx.RowToStructByNameLax[schemas.Version], `SELECT memory_id, number FROM unnest($1::uuid[]) wanted, LATERAL (
		SELECT * FROM versions WHERE memory_id = wanted AND replaced_at > $2 AND undone IS NOT TRUE ORDER BY number LIMIT 1) v`, memories, at)
	for i := 0; err == nil && i < len(wanted); i++ {
		var found []schemas.Version
		found, err = q.Versions(ctx, wanted[i].MemoryID, wanted[i].Number+1, 1)
		versions = append(versions, found...)
	}
	return versions, err
}

// SaveVersions keeps the texts that a memory had last, oldest first, or replaces them after words were erased.
// Versions depend on the present text, so that may change only with this call.
func (w *Writes) SaveVersions(m *schemas.Memory, versions []schemas.Version) {
	next := schemas.Version{Body: m.Body, Claims: m.Claims}
	for _, v := range slices.Backward(versions) {
		r, same := rowOf(v, next), [3]*int{}
		if r.SameStart+r.SameEnd+r.SameClaims > 0 {
			same = [3]*int{&r.SameStart, &r.SameEnd, &r.SameClaims}
		}
		w.batch.Queue(`INSERT INTO versions (memory_id, number, title, body, claims, same_start, same_end, same_claims, replaced_at, replaced_by)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
			ON CONFLICT (memory_id, number) DO UPDATE SET title = $3, body = $4, claims = $5, same_start = $6, same_end = $7, same_claims = $8`,
			v.MemoryID, v.Number, v.Title, r.Body, r.Claims, same[0], same[1], same[2], v.ReplacedAt, v.ReplacedBy)
		next = v
	}
}

// MarkUndone notes that a memory has returned to one of its versions.
func (w *Writes) MarkUndone(memory schemas.ID, number int) {
	w.batch.Queue(`UPDATE versions SET undone = true WHERE memory_id = $1 AND number >= $2`, memory, number)
}
