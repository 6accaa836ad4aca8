-- +goose Up

-- Each append stores a note's text again, and compressing it took ten times as long as storing it.
-- Vectors do not compress at all.
ALTER TABLE memories ALTER body SET STORAGE EXTERNAL, ALTER vectors SET STORAGE EXTERNAL;
