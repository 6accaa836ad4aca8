-- +goose Up

-- The worker that is backfilling, and when its lease lapses unless it renews it.
ALTER TABLE installation
    ADD COLUMN backfill_lease uuid,
    ADD COLUMN backfill_leased_until timestamptz NOT NULL DEFAULT 'epoch';
