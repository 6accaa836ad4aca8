-- +goose Up

-- A captured or imported conversation. Its text is in the memories that have its id as their session_id.
CREATE TABLE transcripts (
    workspace_id uuid NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    id           text NOT NULL,
    started_at   timestamptz NOT NULL,
    ended_at     timestamptz NOT NULL,
    -- When its agent was last asked to reflect.
    asked_at     timestamptz,
    -- When it last got Moments from which the LLM has yet to draw Facts, and the last Moment that the LLM has read.
    undrawn_at   timestamptz,
    drawn_until  uuid NOT NULL DEFAULT '00000000-0000-0000-0000-000000000000',
    -- A forgotten session keeps its row, so that nothing brings it back.
    forgotten    boolean NOT NULL DEFAULT false,
    PRIMARY KEY (workspace_id, id)
);
CREATE INDEX transcripts_by_end ON transcripts (workspace_id, ended_at, id);
CREATE INDEX transcripts_asked ON transcripts (workspace_id, asked_at) WHERE asked_at IS NOT NULL;
CREATE INDEX transcripts_undrawn ON transcripts (undrawn_at) WHERE undrawn_at IS NOT NULL;
CREATE INDEX memories_of_session ON memories (workspace_id, session_id, id) WHERE session_id <> '';

-- The hashed keys of the entries that were stored. They outlast a forgotten Moment.
CREATE TABLE transcript_entries (
    workspace_id uuid NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    key          bigint NOT NULL,
    PRIMARY KEY (workspace_id, key)
);

-- A workspace may be a project's, or a user's personal one.
ALTER TABLE workspaces
    ADD project_remote text NOT NULL DEFAULT '',
    ADD project_folder text NOT NULL DEFAULT '',
    ADD personal_of uuid UNIQUE REFERENCES users ON DELETE SET NULL;
CREATE INDEX workspaces_by_remote ON workspaces USING hash (project_remote);
CREATE INDEX workspaces_by_folder ON workspaces USING hash (project_folder);
