-- +goose Up

-- A password reset clears the tries at a name from every address.
ALTER TABLE sign_in_attempts ADD name_hash bytea;

-- What a decision took out of use: it retired a stored claim, or dropped incoming words as already known.
ALTER TABLE decisions ADD loss text GENERATED ALWAYS AS (CASE
    WHEN effects::text ~ '"op": ?"retire"|"now": ?"superseded"' THEN 'retired'
    WHEN action = 'discard' OR action = 'merge' THEN 'dropped'
    WHEN action = 'create' AND findings::text ~ '"finding": ?"known"' AND effects::text ~ '"relation": ?"related_to"' THEN 'dropped'
    END) STORED;
CREATE INDEX decisions_by_loss ON decisions (workspace_id, loss, id) WHERE loss IS NOT NULL;

-- The latest version of a person's note that each agent has read or written whole.
CREATE TABLE note_reads (
    memory_id uuid NOT NULL REFERENCES memories ON DELETE CASCADE,
    reader_id uuid NOT NULL,
    version   integer NOT NULL,
    PRIMARY KEY (memory_id, reader_id)
);

ALTER TABLE exchanges
    -- Where in each source its passage stands, if that is a File.
    ADD places json,
    -- The memories behind earlier answers that this one repeats.
    ADD echoes uuid[];
CREATE INDEX exchanges_by_echo ON exchanges USING gin (echoes);

-- Nobody noted what the stored answers repeat, so each may repeat all before it.
UPDATE exchanges e SET echoes = ARRAY(
    SELECT DISTINCT unnest(sources) FROM exchanges earlier WHERE earlier.conversation_id = e.conversation_id AND earlier.id < e.id)
WHERE generated;

-- Links now reach a note by its title and other keys of its front matter, and stand in footnotes too.
-- The server reads a note again if its place is at version 0.
UPDATE files SET version = 0 WHERE shelf = 'note' AND live
AND (SELECT strpos(left(body, 6), '---') > 0 OR strpos(body, '[^') > 0 FROM memories WHERE id = memory_id);
