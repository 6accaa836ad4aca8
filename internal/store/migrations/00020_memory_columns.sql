-- +goose Up

ALTER TABLE memories RENAME COLUMN vigour TO base_strength;

-- A pending memory with awaits_judge needs no approval: it becomes active once the gate has judged it.
ALTER TABLE memories ADD COLUMN awaits_judge boolean NOT NULL DEFAULT false;
DROP INDEX memories_unjudged;
CREATE INDEX memories_unjudged ON memories (seq) WHERE NOT judged AND status = 'active' OR awaits_judge;

-- When the earliest of a memory's claims began to hold, if that is before the memory occurred.
ALTER TABLE memories ADD COLUMN backdated_to timestamptz;
UPDATE memories SET backdated_to = began FROM (
    SELECT id, min((period->>'from')::timestamptz) AS began
    FROM memories, json_array_elements(CASE WHEN json_typeof(claims) = 'array' THEN claims END) claim,
        LATERAL (SELECT claim UNION ALL SELECT json_array_elements(claim->'earlier')) periods (period)
    GROUP BY id) earliest
WHERE memories.id = earliest.id AND began < occurred_at;
CREATE INDEX memories_backdated ON memories (workspace_id, occurred_at, id) WHERE backdated_to IS NOT NULL;
