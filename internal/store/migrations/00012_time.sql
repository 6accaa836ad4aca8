-- +goose Up

ALTER TABLE memories
    ADD last_claim_id integer NOT NULL DEFAULT 0,
    ADD former_words  json,
    ADD utc_offset    integer NOT NULL DEFAULT 0, -- Of occurred_at, in seconds.
    ADD gaps          json,
    ADD expires_at    timestamptz NOT NULL DEFAULT '0001-01-01Z';
CREATE INDEX memories_expiring ON memories (workspace_id, expires_at) WHERE status = 'active' AND expires_at > '0001-01-01Z';

-- True if the change that replaced this text was reverted, or was itself a revert.
ALTER TABLE versions ADD undone boolean;

-- Schema 11 stored the halved confidence of a memory in conflict, and no time at which one was archived.
-- This mends both in a workspace. It also runs after an export is imported, and changes nothing twice.
-- +goose StatementBegin
CREATE FUNCTION upgrade_from_schema_11(workspace uuid) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    change bigint;
BEGIN
    UPDATE workspaces SET stamp = stamp + 1 WHERE id = workspace RETURNING stamp INTO change;

    UPDATE memories SET ended_at = updated_at, stamp = change
    WHERE workspace_id = workspace AND status = 'archived' AND archived_from = 'active' AND ended_at = '0001-01-01Z';

    -- A halving, or its return, is a change of confidence beside an open relation to that memory.
    WITH halvings AS (
        SELECT d.id, d.reverted_at = '0001-01-01Z' AS stands, place, (effect->>'memory_id')::uuid AS memory_id, (effect->>'delta')::float8 AS delta
        FROM decisions d, json_array_elements(d.effects) WITH ORDINALITY e (effect, place)
        WHERE d.workspace_id = workspace AND strpos(d.effects::text, '"confidence"') > 0 AND effect->>'op' = 'confidence'
        AND EXISTS (SELECT FROM json_array_elements(d.effects) other
            WHERE other->'edge'->>'open' = 'true' AND other->'edge'->>'to' = effect->>'memory_id')
    ), dropped AS (
        UPDATE decisions d SET effects = (
            SELECT json_agg(effect ORDER BY place) FROM json_array_elements(d.effects) WITH ORDINALITY e (effect, place)
            WHERE (d.id, place) NOT IN (SELECT id, place FROM halvings))
        WHERE id IN (SELECT id FROM halvings)
    )
    UPDATE memories m SET confidence = round(least(greatest(confidence - delta, 0), 1)::numeric, 4), stamp = change
    FROM (SELECT memory_id, sum(delta) AS delta FROM halvings WHERE stands GROUP BY memory_id) h WHERE m.id = h.memory_id;
END
$$;
-- +goose StatementEnd

SELECT upgrade_from_schema_11(id) FROM workspaces;
