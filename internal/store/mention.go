package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"gyrus/schemas"
)

// MentionStamp returns the stamp up to which a workspace's mentions have been read in a format.
func (q Queries) MentionStamp(ctx context.Context, workspace schemas.ID, format string) (int64, error) {
	return one(ctx, q, "stamp", pgx.RowTo[int64],
		`SELECT coalesce((SELECT stamp FROM mention_cursors WHERE workspace_id = $1 AND format = $2), 0)`, workspace, format)
}

// SaveMentions replaces the mentions and aliases of a batch's memories, and moves the cursor.
// It passes over a memory that has changed since the batch was read, which a later batch has.
func (db *DB) SaveMentions(ctx context.Context, batch schemas.Batch, format string, mentions []schemas.Mention, aliases []schemas.Alias) error {
	stamps := make([]int64, len(batch.Memories))
	for i, m := range batch.Memories {
		stamps[i] = m.Stamp
	}
	return db.InTx(ctx, func(q Queries) error {
		// The workspace's lock keeps its memories from being changed or forgotten meanwhile.
		if _, err := one(ctx, q, "workspace", pgx.RowTo[int], `SELECT 1 FROM workspaces WHERE id = $1 FOR NO KEY UPDATE`, batch.Workspace); err != nil {
			return err
		}
		ids, err := collect(ctx, q, pgx.RowTo[schemas.ID], `
			SELECT id FROM unnest($1::uuid[], $2::bigint[]) read (id, stamp)
			WHERE stamp = (SELECT stamp FROM memories m WHERE m.id = read.id)`, schemas.IDsOf(batch.Memories), stamps)
		if err != nil {
			return err
		}
		if _, err := q.Exec(ctx, `
			WITH old_mentions AS (DELETE FROM mentions WHERE memory_id = ANY($1)), old_aliases AS (DELETE FROM aliases WHERE memory_id = ANY($1))
			INSERT INTO mention_cursors AS c VALUES ($2, $3, $4) ON CONFLICT (workspace_id) DO UPDATE
			SET format = $3, stamp = CASE WHEN c.format = $3 THEN greatest(c.stamp, $4) ELSE $4 END`,
			ids, batch.Workspace, format, batch.Stamp); err != nil {
			return err
		}
		return q.copyMentions(ctx, batch.Workspace, ids, mentions, aliases)
	})
}

// copyMentions stores the mentions and aliases that are of some memories.
func (q Queries) copyMentions(ctx context.Context, workspace schemas.ID, ids []schemas.ID, mentions []schemas.Mention, aliases []schemas.Alias) error {
	wanted := make(map[schemas.ID]bool, len(ids))
	for _, id := range ids {
		wanted[id] = true
	}
	var mentionRows, aliasRows [][]any
	for _, m := range mentions {
		if wanted[m.MemoryID] {
			mentionRows = append(mentionRows, []any{
				[16]byte(workspace), [16]byte(m.MemoryID), m.Place, m.End, m.From, m.Until, m.Relation, m.About, m.Key, m.Name, m.Sure,
			})
		}
	}
	for _, a := range aliases {
		if wanted[a.MemoryID] {
			aliasRows = append(aliasRows, []any{[16]byte(workspace), [16]byte(a.MemoryID), a.Key, a.Target, int(a.Basis)})
		}
	}
	columns := []string{"workspace_id", "memory_id", "place", "place_end", "valid_from", "valid_until", "relation", "about", "key", "name", "sure"}
	if _, err := q.Tx().CopyFrom(ctx, pgx.Identifier{"mentions"}, columns, pgx.CopyFromRows(mentionRows)); err != nil {
		return err
	}
	_, err := q.Tx().CopyFrom(ctx, pgx.Identifier{"aliases"}, []string{"workspace_id", "memory_id", "key", "target", "basis"}, pgx.CopyFromRows(aliasRows))
	return err
}

// held is true of a mention m that When selects, given as $2 and $3 by whenValues.
const held = `m.valid_from <= $2 AND ($3 OR m.valid_until = '0001-01-01Z' OR m.valid_until > $2)`

func whenValues(workspace schemas.ID, when schemas.When, rest ...any) []any {
	if when.At.IsZero() {
		when.At = time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	// The plan is made for each call, since one name may have a few mentions and the next very many.
	return append([]any{pgx.QueryExecModeCacheDescribe, workspace, when.At, when.Past}, rest...)
}

// Statements implements the method of graph.Graph.
func (q Queries) Statements(ctx context.Context, workspace schemas.ID, keys []string, when schemas.When, limit int) ([]schemas.Statement, error) {
	return collect(ctx, q, pgx.RowToStructByName[schemas.Statement], `
		SELECT memory_id, place, place_end AS "end", valid_from AS "from", valid_until AS until, relation, bool_or(about) AS about FROM mentions m
		WHERE workspace_id = $1 AND key = ANY($4) AND place >= 0 AND `+held+`
		GROUP BY memory_id, place, place_end, valid_from, valid_until, relation
		ORDER BY bool_or(about) AND NOT $3 DESC, CASE WHEN $3 THEN greatest(valid_from, valid_until) ELSE valid_from END DESC, memory_id DESC, place, valid_from
		LIMIT $5`, whenValues(workspace, when, keys, limit)...)
}

// isSure is true of a group of mentions n if the workspace has a sure mention of their key.
const isSure = `(bool_or(n.sure) OR (SELECT true FROM mentions WHERE workspace_id = $1 AND key = n.key AND sure LIMIT 1))`

// Neighbours implements the method of graph.Graph.
func (q Queries) Neighbours(ctx context.Context, workspace schemas.ID, keys []string, when schemas.When, limit int) ([]schemas.NameTally, error) {
	return collect(ctx, q, pgx.RowToStructByName[schemas.NameTally], `
		SELECT n.key, min(n.name) AS name, count(*) AS statements, array_agg(DISTINCT n.relation) FILTER (WHERE n.relation <> '') AS relations
		FROM (SELECT DISTINCT memory_id, place, valid_from FROM mentions m WHERE workspace_id = $1 AND key = ANY($4) AND `+held+`) m,
		LATERAL (SELECT * FROM mentions WHERE (memory_id, place, valid_from) = (m.memory_id, m.place, m.valid_from) OFFSET 0) n
		WHERE n.key <> ALL($4) GROUP BY n.key HAVING `+isSure+` ORDER BY statements DESC, key LIMIT $5`, whenValues(workspace, when, keys, limit)...)
}

// Names implements the method of graph.Graph.
func (q Queries) Names(ctx context.Context, workspace schemas.ID, filter schemas.NameFilter, when schemas.When, limit int) ([]schemas.NameTally, error) {
	selected, value := `strpos(key, $4) > 0 GROUP BY n.key HAVING `+isSure, any(filter.Contains)
	if filter.Keys != nil {
		selected, value = `key = ANY($4) GROUP BY n.key`, filter.Keys
	}
	return collect(ctx, q, pgx.RowToStructByName[schemas.NameTally], `
		SELECT n.key, min(n.name) AS name, count(*) FILTER (WHERE place >= 0) AS statements, NULL::text[] AS relations
		FROM (SELECT * FROM mentions m WHERE workspace_id = $1 AND `+held+`) n
		WHERE `+selected+` ORDER BY statements DESC, key LIMIT $5`, whenValues(workspace, when, value, limit)...)
}

// About implements the method of graph.Graph.
func (q Queries) About(ctx context.Context, workspace schemas.ID, key string, when schemas.When, limit int) ([]schemas.ID, error) {
	return collect(ctx, q, pgx.RowTo[schemas.ID], `
		SELECT memory_id FROM mentions m WHERE workspace_id = $1 AND key = $4 AND about AND place >= 0 AND `+held+`
		ORDER BY valid_from DESC, memory_id DESC LIMIT $5`, whenValues(workspace, when, key, limit)...)
}

// Aliases implements the method of graph.Graph.
func (q Queries) Aliases(ctx context.Context, workspace schemas.ID, keys []string, least schemas.AliasBasis) ([]schemas.Alias, error) {
	// Each name is looked up by itself, so that one plan suits a rare name and a common one.
	return collect(ctx, q, pgx.RowToStructByName[schemas.Alias], `
		SELECT DISTINCT key, target, basis, CASE WHEN basis = $4 THEN memory_id ELSE $5 END AS memory_id
		FROM unnest($2::text[]) asked, LATERAL (
			SELECT * FROM aliases WHERE workspace_id = $1 AND key = asked AND basis >= $3 UNION ALL
			SELECT * FROM aliases WHERE workspace_id = $1 AND target = asked AND basis >= $3 OFFSET 0) found
		ORDER BY 1, 2, 3, 4`, workspace, keys, int(least), int(schemas.ObjectName), schemas.ID{})
}
