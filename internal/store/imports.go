package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"gyrus/schemas"
)

// Imported records that an import read a file, or one line of it. It holds hashes in place of text.
type Imported struct {
	// Origin is a hash of the file's path, and Digest of what was read.
	Origin, Digest int64
	// Source tells the record from the workspace's others. It is Origin for a
	// whole file, and Origin XOR Digest for a line, so that MoveImports can work it out.
	Source int64
	// Stored is a hash of the text that the import gave Memory, or 0 if it gave it none.
	Stored int64
	// Folder is the one that was imported. It is empty in the records of Gyrus 0.1.0.
	Folder string
	// Memory holds what was read. It is nil once that is forgotten, and for a whole export.
	Memory *schemas.ID
}

func (q Queries) importsWhere(ctx context.Context, workspace schemas.ID, condition string, values any) ([]Imported, error) {
	// The form of the workspace's test keeps the planner on the condition's index, even before it has statistics.
	return collect(ctx, q, pgx.RowToStructByName[Imported], `
		SELECT coalesce(origin, source) AS origin, digest, source, coalesce(stored, 0) AS stored, coalesce(folder, '') AS folder, memory_id AS memory
		FROM imports WHERE (workspace_id = $1) IS TRUE AND (`+condition+`) ORDER BY memory_id`, workspace, values)
}

// ImportsFrom returns the records of some files.
func (q Queries) ImportsFrom(ctx context.Context, workspace schemas.ID, origins []int64) ([]Imported, error) {
	return q.importsWhere(ctx, workspace, `origin = ANY($2) OR origin IS NULL AND workspace_id = $1 AND source = ANY($2)`, origins)
}

// ImportsUnder returns the records of the imports of a folder, and of the folders within it.
func (q Queries) ImportsUnder(ctx context.Context, workspace schemas.ID, folder string) ([]Imported, error) {
	return q.importsWhere(ctx, workspace, `workspace_id = $1 AND starts_with(folder || '/', rtrim($2, '/') || '/') AND folder <> ''`, folder)
}

// ImportsInto returns the records that lead to some memories.
func (q Queries) ImportsInto(ctx context.Context, workspace schemas.ID, memories []schemas.ID) ([]Imported, error) {
	return q.importsWhere(ctx, workspace, `memory_id = ANY($2)`, memories)
}

// ImportsStoring returns the records that stored one of some texts, given their hashes.
func (q Queries) ImportsStoring(ctx context.Context, workspace schemas.ID, texts []int64) ([]Imported, error) {
	return q.importsWhere(ctx, workspace, `stored = ANY($2)`, texts)
}

// ImportedFolders returns the Folder of a workspace's records, each once.
func (q Queries) ImportedFolders(ctx context.Context, workspace schemas.ID) ([]string, error) {
	return collect(ctx, q, pgx.RowTo[string], `SELECT DISTINCT coalesce(folder, '') FROM imports WHERE workspace_id = $1 ORDER BY 1`, workspace)
}

// ClaimUnplacedLine takes the record that Gyrus 0.1.0 made of a line, which names no file,
// out of the table. It returns the memory that has the line as its body, or the zero id.
func (q Queries) ClaimUnplacedLine(ctx context.Context, workspace schemas.ID, body string) (schemas.ID, error) {
	ids, err := collect(ctx, q, pgx.RowTo[schemas.ID], `DELETE FROM imports WHERE workspace_id = $1 AND source = (
		SELECT source FROM imports i WHERE workspace_id = $1 AND origin IS NULL
		AND (SELECT kind <> 'reference' AND body = $2 FROM memories WHERE id = i.memory_id) LIMIT 1) RETURNING memory_id`, workspace, body)
	if len(ids) == 0 {
		return schemas.ID{}, err
	}
	return ids[0], err
}

// SaveImports adds records, or replaces those with the same Source.
func (q Queries) SaveImports(ctx context.Context, workspace schemas.ID, records ...Imported) error {
	var batch pgx.Batch
	for _, r := range records {
		batch.Queue(`INSERT INTO imports (workspace_id, source, origin, digest, stored, folder, memory_id) VALUES ($1, $2, $3, $4, $5, $6, $7)
			ON CONFLICT (workspace_id, source) DO UPDATE SET origin = $3, digest = $4, stored = $5, folder = $6, memory_id = $7`,
			workspace, r.Source, r.Origin, r.Digest, r.Stored, r.Folder, r.Memory)
	}
	return q.SendBatch(ctx, &batch).Close()
}

// DeleteImports removes the records with some sources.
func (q Queries) DeleteImports(ctx context.Context, workspace schemas.ID, sources []int64) error {
	_, err := q.Exec(ctx, `DELETE FROM imports WHERE workspace_id = $1 AND source = ANY($2)`, workspace, sources)
	return err
}

// MoveImports gives the records of each file in from to the one at the same place in to, which is
// in a folder. A file that has such a record already keeps its own.
func (q Queries) MoveImports(ctx context.Context, workspace schemas.ID, from, to []int64, folder string) error {
	_, err := q.Exec(ctx, `UPDATE imports i SET source = source # was # becomes, origin = becomes, folder = $4
		FROM unnest($2::bigint[], $3::bigint[]) move (was, becomes)
		WHERE workspace_id = $1 AND coalesce(origin, source) = was
		AND NOT EXISTS (SELECT FROM imports WHERE workspace_id = $1 AND source = i.source # was # becomes)`, workspace, from, to, folder)
	return err
}
