-- +goose Up

-- A restore by 0.1.0 that was killed left its copy of the backup in this schema, where forget does not reach.
-- +goose StatementBegin
DO $$
BEGIN
    IF EXISTS (SELECT FROM pg_namespace WHERE nspname = 'gyrus_restore' AND pg_has_role(nspowner, 'USAGE')) THEN
        DROP SCHEMA gyrus_restore CASCADE;
    END IF;
END $$;
-- +goose StatementEnd
