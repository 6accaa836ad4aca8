-- +goose Up

-- These tables are read from the memories after they are written, and can be emptied together.

-- How far they have followed each workspace.
CREATE TABLE mention_cursors (
    workspace_id uuid PRIMARY KEY REFERENCES workspaces ON DELETE CASCADE,
    format       text NOT NULL,
    stamp        bigint NOT NULL
) WITH (fillfactor = 50);

-- Each name in each statement, once for each period in which the statement held.
CREATE TABLE mentions (
    workspace_id uuid NOT NULL,
    memory_id    uuid NOT NULL REFERENCES memories ON DELETE CASCADE,
    place        integer NOT NULL,
    place_end    integer NOT NULL,
    valid_from   timestamptz NOT NULL,
    valid_until  timestamptz NOT NULL,
    relation     text COLLATE "C" NOT NULL,
    about        boolean NOT NULL,
    key          text COLLATE "C" NOT NULL,
    name         text COLLATE "C" NOT NULL,
    sure         boolean NOT NULL
);
CREATE INDEX mentions_by_key ON mentions (workspace_id, key, sure);
CREATE INDEX mentions_by_place ON mentions (memory_id, place);

CREATE TABLE aliases (
    workspace_id uuid NOT NULL,
    memory_id    uuid NOT NULL REFERENCES memories ON DELETE CASCADE,
    key          text COLLATE "C" NOT NULL,
    target       text COLLATE "C" NOT NULL,
    basis        integer NOT NULL
);
CREATE INDEX aliases_by_key ON aliases (workspace_id, key);
CREATE INDEX aliases_by_target ON aliases (workspace_id, target);
CREATE INDEX aliases_by_memory ON aliases (memory_id);
