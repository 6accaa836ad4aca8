-- +goose Up

-- An import now knows which file each note and line came from. The new columns are NULL in
-- the rows of earlier imports. A row outlives its memory, so that what was forgotten stays out.
ALTER TABLE imports
    -- The folder that was imported, by which a move of it is noticed.
    ADD COLUMN folder text,
    -- A hash of the file's absolute path.
    ADD COLUMN origin bigint,
    -- A hash of the text that was stored, by which an edit made in Gyrus is noticed.
    ADD COLUMN stored bigint,
    DROP CONSTRAINT imports_memory_id_fkey,
    ADD FOREIGN KEY (memory_id) REFERENCES memories ON DELETE SET NULL;
CREATE INDEX imports_by_origin ON imports (origin);
CREATE INDEX imports_by_text ON imports (stored);
