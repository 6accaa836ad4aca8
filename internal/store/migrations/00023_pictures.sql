-- +goose Up

-- The bytes of each version of a picture. The text of its File is their digest.
CREATE TABLE pictures (
    memory_id    uuid NOT NULL REFERENCES memories ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
    workspace_id uuid NOT NULL,
    digest       text NOT NULL,
    data         bytea NOT NULL,
    PRIMARY KEY (memory_id, digest)
);
CREATE INDEX pictures_by_digest ON pictures (workspace_id, digest);
