package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"gyrus/schemas"
)

// File is the place of a reference memory.
type File struct {
	ID            schemas.ID
	Category, Key string
	Live          bool
	// Version is the one from which the key, the names and the links were read.
	Version int
	// Appends and Expects say how a proposal is to be applied.
	Appends bool
	Expects *int
}

// NamedFile is a live file under one of the names that it answers to.
type NamedFile struct {
	Name string
	File
}

// Link is a live note's link.
type Link struct {
	SourceID  schemas.ID
	SourceKey string
	Target    string
	Relative  bool
	// Name is what a file must answer to for the link to lead to it, and TargetID the one that it leads to.
	Name     string
	TargetID schemas.ID
}

const (
	fileColumns = `f.memory_id AS id, f.category, f.key, f.live, f.version, f.appends, f.expects`
	linkColumns = `l.source_id, (SELECT key FROM files WHERE memory_id = l.source_id) AS source_key, l.target, l.relative, l.name, l.target_id`
)

var scanFile = pgx.RowToStructByName[File]

// Files returns the places of those memories that have one.
func (q Queries) Files(ctx context.Context, ids []schemas.ID) (map[schemas.ID]File, error) {
	found, err := collect(ctx, q, scanFile, `SELECT `+fileColumns+` FROM files f WHERE memory_id = ANY($1)`, ids)
	files := make(map[schemas.ID]File, len(found))
	for _, file := range found {
		files[file.ID] = file
	}
	return files, err
}

// LiveFiles returns the ids of a category's live files, by those of the keys that have one.
func (q Queries) LiveFiles(ctx context.Context, workspace schemas.ID, category string, keys []string) (map[string]schemas.ID, error) {
	found, err := collect(ctx, q, scanFile, `SELECT `+fileColumns+` FROM unnest($3::text[]) wanted, LATERAL (
		SELECT * FROM files WHERE workspace_id = $1 AND category = $2 AND key = wanted COLLATE "C" AND live LIMIT 1) f`, workspace, category, keys)
	ids := make(map[string]schemas.ID, len(found))
	for _, file := range found {
		ids[file.Key] = file.ID
	}
	return ids, err
}

// lastCharacter sorts after any that a key holds.
const lastCharacter = "\U0010FFFF"

// ListFiles returns a category's live files whose keys start with a prefix and sort after another, in that order.
func (q Queries) ListFiles(ctx context.Context, workspace schemas.ID, category, prefix, after string, limit int) ([]schemas.FileEntry, error) {
	return collect(ctx, q, pgx.RowToStructByName[schemas.FileEntry], `
		SELECT m.id, f.key AS path, m.version, octet_length(m.body) AS size, m.updated_at FROM (
			SELECT memory_id, key FROM files WHERE workspace_id = $1 AND category = $2 AND live
			AND key >= $3 AND key < $4 AND key > $5 ORDER BY key LIMIT $6) f,
		LATERAL (SELECT * FROM memories WHERE id = f.memory_id LIMIT 1) m ORDER BY f.key`,
		workspace, category, prefix, prefix+lastCharacter, after, limit)
}

// ListFolder returns the keys directly under a folder, which is empty or ends in a slash, that sort after
// another. A folder within it is given once, with a final slash, and what it holds is not read.
func (q Queries) ListFolder(ctx context.Context, workspace schemas.ID, category, folder, after string, limit int) ([]string, error) {
	return collect(ctx, q, pgx.RowTo[string], `
		WITH RECURSIVE walk (entry, step) AS (
			SELECT $4::text COLLATE "C", 0 UNION ALL
			SELECT (
				SELECT $3 || substring(substr(key, length($3) + 1) FROM '^[^/]*/?') FROM files
				WHERE workspace_id = $1 AND category = $2 AND live AND key < $3 || $6
				AND key > greatest($3, entry || CASE WHEN entry LIKE '%/' THEN $6 ELSE '' END) ORDER BY key LIMIT 1
			), step + 1 FROM walk WHERE entry IS NOT NULL AND step < $5)
		SELECT entry FROM walk WHERE step > 0 AND entry IS NOT NULL ORDER BY step`, workspace, category, folder, after, limit, lastCharacter)
}

// FilesNamed returns the live files that answer to any of some names.
func (q Queries) FilesNamed(ctx context.Context, workspace schemas.ID, names []string) ([]NamedFile, error) {
	return collect(ctx, q, pgx.RowToStructByName[NamedFile], `
		SELECT n.name, `+fileColumns+` FROM file_names n, LATERAL (SELECT * FROM files WHERE memory_id = n.memory_id LIMIT 1) f
		WHERE n.name = ANY($2) AND n.workspace_id = $1`, workspace, names)
}

// Parts returns the files that are part of one: the changes proposed to it, and an object's relationships.
func (q Queries) Parts(ctx context.Context, id schemas.ID) ([]File, error) {
	return collect(ctx, q, scanFile, `SELECT `+fileColumns+` FROM relations r, LATERAL (SELECT * FROM files WHERE memory_id = r.from_id LIMIT 1) f
		WHERE r.to_id = $1 AND r.relation = 'part_of' ORDER BY f.key, f.memory_id`, id)
}

// Wholes returns the files that one is part of.
func (q Queries) Wholes(ctx context.Context, id schemas.ID) ([]File, error) {
	return collect(ctx, q, scanFile, `SELECT `+fileColumns+` FROM relations r, LATERAL (SELECT * FROM files WHERE memory_id = r.to_id LIMIT 1) f
		WHERE r.from_id = $1 AND r.relation = 'part_of'`, id)
}

// SaveFiles stores places, with the names that each answers to. It returns the names that were added or removed.
func (q Queries) SaveFiles(ctx context.Context, workspace schemas.ID, files []File, names map[schemas.ID][]string) (changed []string, err error) {
	var batch pgx.Batch
	// Those that give up a key go first, so that another may take it.
	for _, live := range []bool{false, true} {
		for _, f := range files {
			if f.Live == live {
				batch.Queue(`INSERT INTO files (memory_id, workspace_id, category, key, live, version, appends, expects)
					VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (memory_id) DO UPDATE SET key = $4, live = $5, version = $6`,
					f.ID, workspace, f.Category, f.Key, f.Live, f.Version, f.Appends, f.Expects)
			}
		}
	}
	for _, f := range files {
		batch.Queue(`
			WITH removed AS (DELETE FROM file_names WHERE memory_id = $1 AND name <> ALL($3) RETURNING name),
			added AS (INSERT INTO file_names SELECT $1, $2, unnest($3::text[]) ON CONFLICT DO NOTHING RETURNING name)
			SELECT name FROM removed UNION ALL SELECT name FROM added`, f.ID, workspace, append([]string{}, names[f.ID]...),
		).Query(func(rows pgx.Rows) (err error) {
			changed, err = pgx.AppendRows(changed, rows, pgx.RowTo[string])
			return err
		})
	}
	if err = q.SendBatch(ctx, &batch).Close(); isDuplicate(err) {
		err = schemas.Errorf(schemas.Conflict, "another File now has the same path or name; archive that one first")
	}
	return changed, err
}

// LinksFrom returns the links of some notes.
func (q Queries) LinksFrom(ctx context.Context, sources []schemas.ID) ([]Link, error) {
	return collect(ctx, q, pgx.RowToStructByName[Link], `SELECT `+linkColumns+` FROM links l WHERE source_id = ANY($1) ORDER BY target`, sources)
}

// NotesLinking returns the notes that have a link to any of some names.
func (q Queries) NotesLinking(ctx context.Context, workspace schemas.ID, names []string) ([]schemas.ID, error) {
	return collect(ctx, q, pgx.RowTo[schemas.ID], `SELECT DISTINCT source_id FROM links WHERE name = ANY($2) AND workspace_id = $1`, workspace, names)
}

// LinkedNames returns those of some names that a note links to.
func (q Queries) LinkedNames(ctx context.Context, workspace schemas.ID, names []string) ([]string, error) {
	return collect(ctx, q, pgx.RowTo[string], `SELECT DISTINCT name FROM links WHERE name = ANY($2) AND workspace_id = $1`, workspace, names)
}

// SaveLinks removes some links, and then adds others.
func (q Queries) SaveLinks(ctx context.Context, workspace schemas.ID, removed, added []Link) error {
	var batch pgx.Batch
	for _, l := range removed {
		batch.Queue(`DELETE FROM links WHERE source_id = $1 AND target = $2 AND relative = $3`, l.SourceID, l.Target, l.Relative)
	}
	for _, l := range added {
		batch.Queue(`INSERT INTO links (source_id, workspace_id, target, relative, name, target_id) VALUES ($1, $2, $3, $4, $5, $6)`,
			l.SourceID, workspace, l.Target, l.Relative, l.Name, l.TargetID)
	}
	return q.SendBatch(ctx, &batch).Close()
}

// Backlinks returns, for each file, the keys of at most limit other notes that link to it.
func (q Queries) Backlinks(ctx context.Context, ids []schemas.ID, limit int) ([][]string, error) {
	return collect(ctx, q, pgx.RowTo[[]string], `
		SELECT ARRAY(SELECT (SELECT key FROM files WHERE memory_id = source_id) FROM (
			SELECT DISTINCT source_id FROM links WHERE target_id = id AND source_id <> id ORDER BY source_id LIMIT $2) l ORDER BY 1)
		FROM unnest($1::uuid[]) WITH ORDINALITY wanted (id, place) ORDER BY place`, ids, limit)
}

// FileVersions describes a memory's versions, newest first, from number before-1 down.
// Each was written when and by whom the one before it was replaced.
func (q Queries) FileVersions(ctx context.Context, memory schemas.ID, before, limit int) ([]schemas.NoteVersion, error) {
	return collect(ctx, q, pgx.RowToStructByName[schemas.NoteVersion], `
		SELECT * FROM (
			(SELECT number + 1 AS version, replaced_at AS written_at, replaced_by AS written_by FROM versions WHERE memory_id = $1 AND number + 1 < $2 ORDER BY number DESC LIMIT $3)
			UNION ALL SELECT 1, created_at, source FROM memories WHERE id = $1 AND 1 < $2
		) v ORDER BY version DESC LIMIT $3`, memory, before, limit)
}

// BindVault returns the workspace that is a credential's vault: the one given at its first use.
// It is the zero id once that has been deleted. A caller that is no credential gets the one given.
func (q Queries) BindVault(ctx context.Context, credential, workspace schemas.ID) (schemas.ID, error) {
	return one(ctx, q, "vault", pgx.RowTo[schemas.ID], `
		WITH bound AS (SELECT coalesce(workspace_id, $3) AS id FROM vault_keys WHERE credential_id = $1),
		binding AS (INSERT INTO vault_keys SELECT id, $2 FROM credentials WHERE id = $1 AND NOT EXISTS (TABLE bound) ON CONFLICT DO NOTHING)
		SELECT coalesce((TABLE bound), $2)`, credential, workspace, schemas.ID{})
}
