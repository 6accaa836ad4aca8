-- +goose Up

-- A search asks for the newest claims about a name, and for its aliases other than short forms.
-- Neither may read every mention of a name that thousands of memories have.
CREATE INDEX mentions_about ON mentions (workspace_id, key, valid_from, memory_id) WHERE about;

DROP INDEX aliases_by_key, aliases_by_target;
CREATE INDEX aliases_by_key ON aliases (workspace_id, key, basis);
CREATE INDEX aliases_by_target ON aliases (workspace_id, target, basis);
