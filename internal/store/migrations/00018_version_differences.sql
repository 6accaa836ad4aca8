-- +goose Up

-- A version is stored as what sets it apart from the next: its body goes between the first
-- same_start and the last same_end bytes of the next one's, and its claims after the first
-- same_claims of the next one's. All three are NULL in a version that is stored whole.
ALTER TABLE versions ADD same_start integer, ADD same_end integer, ADD same_claims integer;
