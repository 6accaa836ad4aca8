-- +goose Up

ALTER TABLE files RENAME COLUMN shelf TO category;

-- Within a JSON string each quote is escaped, so these patterns match no text that a user wrote.
UPDATE memories SET claims = regexp_replace(claims::text, '"vouched"\s*:', '"backed_by_person":', 'g')::json WHERE claims::text LIKE '%"vouched"%';
UPDATE versions SET claims = regexp_replace(claims::text, '"vouched"\s*:', '"backed_by_person":', 'g')::json WHERE claims::text LIKE '%"vouched"%';
UPDATE decisions SET effects = regexp_replace(effects::text, '"op"\s*:\s*"vouch"', '"op":"authority"', 'g')::json WHERE effects::text LIKE '%"vouch"%';
