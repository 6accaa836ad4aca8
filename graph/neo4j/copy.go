package neo4j

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gyrus/graph"
	"gyrus/schemas"
)

// Format changes with the shape of the graph, so that older copies are rebuilt.
const Format = "2." + graph.Format

// constraints give each kind of node its key, and the index on it.
var constraints = map[string]string{
	"gyrus_memory": `(m:GyrusMemory) REQUIRE (m.workspace, m.id)`,
	"gyrus_name":   `(e:GyrusEntity) REQUIRE (e.workspace, e.key)`,
	"gyrus_mark":   `(k:GyrusMark) REQUIRE (k.installation, k.workspace)`,
}

// prepare adds the constraints that are missing. Neo4j deadlocks if two callers add one
// at once, so those in one process share a call; between replicas, the one that fails tries again later.
func (s *Store) prepare(ctx context.Context) error {
	_, err, _ := s.preparing.Do("", func() (any, error) { return nil, s.addConstraints(ctx) })
	return err
}

func (s *Store) addConstraints(ctx context.Context) error {
	present, err := query(ctx, s, first[string], `SHOW CONSTRAINTS YIELD name`, nil)
	for name, key := range constraints {
		if err == nil && !slices.Contains(present, name) {
			err = s.run(ctx, `CREATE CONSTRAINT `+name+` IF NOT EXISTS FOR `+key+` IS UNIQUE`, nil)
		}
	}
	if err == nil && slices.Contains(present, "gyrus_entity") {
		// It made names unique before entities had keys.
		err = s.run(ctx, `MATCH (e:GyrusEntity) WHERE e.key IS NULL CALL (e) { DETACH DELETE e } IN TRANSACTIONS`, nil)
		err = cmp.Or(err, s.run(ctx, `DROP CONSTRAINT gyrus_entity IF EXISTS`, nil))
	}
	for _, kind := range []string{"CLAIM", "ALIAS"} {
		if err == nil {
			err = s.run(ctx, `CREATE INDEX gyrus_`+kind+` IF NOT EXISTS FOR ()-[r:`+kind+`]-() ON (r.memory)`, nil)
		}
	}
	return err
}

const theMark = `(k:GyrusMark {installation: $installation, workspace: $workspace})`

func (s *Store) markParams(mark schemas.Mark) params {
	return params{"installation": s.installation, "workspace": mark.Workspace.String(), "generation": mark.Generation.String(), "stamp": mark.Stamp}
}

const markColumns = `k.workspace, k.generation, k.stamp`

func scanMark(row []any) schemas.Mark {
	return schemas.Mark{Workspace: id(row[0]), Generation: id(row[1]), Stamp: as[int64](row[2])}
}

// Marks returns at most limit marks, in order, from a workspace's id on.
func (s *Store) Marks(ctx context.Context, from schemas.ID, limit int) ([]schemas.Mark, error) {
	return query(ctx, s, scanMark, `
		MATCH (k:GyrusMark {installation: $installation}) WHERE k.workspace >= $from
		RETURN `+markColumns+` ORDER BY k.installation, k.workspace LIMIT $limit`,
		params{"installation": s.installation, "from": from.String(), "limit": limit})
}

// Mark returns a workspace's mark, which has no generation if there is none.
func (s *Store) Mark(ctx context.Context, workspace schemas.ID) (schemas.Mark, error) {
	none := schemas.Mark{Workspace: workspace}
	marks, err := query(ctx, s, scanMark, `MATCH `+theMark+` RETURN `+markColumns, s.markParams(none))
	return append(marks, none)[0], err
}

// Reset empties a workspace's copy, and leaves a mark unless it has no generation.
func (s *Store) Reset(ctx context.Context, mark schemas.Mark) error {
	last := `MATCH ` + theMark + ` SET k.generation = $generation, k.stamp = 0`
	if mark.Generation == (schemas.ID{}) {
		last = `MATCH ` + theMark + ` DELETE k`
	}
	err := s.prepare(ctx)
	for _, statement := range []string{
		`MERGE ` + theMark + ` SET k.generation = null`,
		`MATCH (m:GyrusMemory {workspace: $workspace}) WHERE m.id IS NOT NULL CALL (m) { DETACH DELETE m } IN TRANSACTIONS`,
		`MATCH (e:GyrusEntity {workspace: $workspace}) WHERE e.key IS NOT NULL CALL (e) { DETACH DELETE e } IN TRANSACTIONS`,
		last,
	} {
		if err == nil {
			err = s.run(ctx, statement, s.markParams(mark))
		}
	}
	return err
}

// apply is one statement, and so one transaction. Writing to the mark locks it
// before it is read: a batch that comes late or twice then matches nothing.
const apply = `
	MATCH ` + theMark + ` SET k.workspace = $workspace
	WITH k WHERE k.generation = $generation AND $after <= k.stamp <= $stamp
	SET k.stamp = $stamp
	WITH k CALL () {
		UNWIND $ids AS id
		MATCH (:GyrusMemory {workspace: $workspace, id: id})-[r:RELATES|MENTIONS]-(other)
		DELETE r
		RETURN collect(DISTINCT CASE WHEN other:GyrusEntity THEN other END) AS mentioned
	}
	CALL () {
		UNWIND $ids AS id
		MATCH (e:GyrusEntity)-[r:ALIAS {memory: id}]->(target) USING INDEX r:ALIAS(memory) WHERE e.workspace = $workspace
		DELETE r
		RETURN collect(DISTINCT e) + collect(DISTINCT target) AS aliased
	}
	CALL () {
		UNWIND $ids AS id
		MATCH (e:GyrusEntity)-[r:CLAIM {memory: id}]->() USING INDEX r:CLAIM(memory) WHERE e.workspace = $workspace
		DELETE r
	}
	CALL () {
		UNWIND $forgotten AS id
		MATCH (m:GyrusMemory {workspace: $workspace, id: id}) DETACH DELETE m
	}
	CALL () {
		UNWIND $memories AS memory
		MERGE (m:GyrusMemory {workspace: $workspace, id: memory.id})
		SET m.kind = memory.kind, m.status = memory.status, m.stamp = memory.stamp
	}
	CALL () {
		UNWIND $mentions AS mention
		MATCH (m:GyrusMemory {workspace: $workspace, id: mention.memory})
		MERGE (e:GyrusEntity {workspace: $workspace, key: mention.key}) SET e.name = coalesce(e.name, mention.edge.name)
		CREATE (m)-[r:MENTIONS]->(e) SET r = mention.edge
	}
	CALL () {
		UNWIND $claims AS claim
		MATCH (from:GyrusEntity {workspace: $workspace, key: claim.from}), (to:GyrusEntity {workspace: $workspace, key: claim.to})
		CREATE (from)-[r:CLAIM]->(to) SET r = claim.edge
	}
	CALL () {
		UNWIND $aliases AS alias
		MERGE (e:GyrusEntity {workspace: $workspace, key: alias.key})
		MERGE (target:GyrusEntity {workspace: $workspace, key: alias.target})
		CREATE (e)-[:ALIAS {memory: alias.memory, basis: alias.basis}]->(target)
	}
	CALL () {
		UNWIND $edges AS edge
		MERGE (from:GyrusMemory {workspace: $workspace, id: edge.from})
		MERGE (to:GyrusMemory {workspace: $workspace, id: edge.to})
		CREATE (from)-[:RELATES {relation: edge.relation, open: edge.open}]->(to)
	}
	CALL (mentioned, aliased) {
		UNWIND mentioned + aliased AS e
		WITH DISTINCT e WHERE NOT (e)--() DELETE e
	}`

// Apply replaces what the copy holds of a batch's memories, and moves its mark.
func (s *Store) Apply(ctx context.Context, batch schemas.Batch) error {
	memories, edges, forgotten := []params{}, []params{}, []string{}
	for _, m := range batch.Memories {
		if m.Forgotten {
			forgotten = append(forgotten, m.ID.String())
			continue
		}
		memories = append(memories, params{"id": m.ID.String(), "kind": string(m.Kind), "status": string(m.Status), "stamp": m.Stamp})
	}
	for _, e := range batch.Edges {
		edges = append(edges, params{"from": e.From.String(), "to": e.To.String(), "relation": string(e.Relation), "open": e.Open})
	}
	args := s.markParams(batch.Mark)
	args["after"], args["ids"] = batch.After, texts(schemas.IDsOf(batch.Memories))
	args["memories"], args["edges"], args["forgotten"] = memories, edges, forgotten
	args["mentions"], args["claims"], args["aliases"] = entityParams(graph.Read(batch.Memories...))
	return s.run(ctx, apply, args)
}

// mentionKeys returns the key of each of a memory's mentions, in order.
func mentionKeys(m *schemas.Memory) (keys []string) {
	for _, mention := range graph.Read(m).Mentions {
		keys = append(keys, mention.Key)
	}
	slices.Sort(keys)
	return keys
}

// Compare returns how many nodes a batch's memories should have, and how many
// of its memories and relations the copy has wrong.
func (s *Store) Compare(ctx context.Context, batch schemas.Batch) (expected, wrong int, err error) {
	type node struct {
		id       schemas.ID
		stamp    int64
		entities []string
	}
	ids := schemas.IDsOf(batch.Memories)
	nodes, err := query(ctx, s, func(row []any) node {
		n := node{id: id(row[0]), stamp: as[int64](row[1])}
		for _, name := range as[[]any](row[2]) {
			n.entities = append(n.entities, as[string](name))
		}
		slices.Sort(n.entities)
		return n
	}, `
		UNWIND $ids AS id MATCH (m:GyrusMemory {workspace: $workspace, id: id})
		RETURN m.id, m.stamp, [(m)-[:MENTIONS]->(e) | e.key]`, params{"workspace": batch.Workspace.String(), "ids": texts(ids)})
	if err != nil {
		return 0, 0, err
	}
	for _, m := range batch.Memories {
		if m.Forgotten {
			continue
		}
		expected++
		if !slices.ContainsFunc(nodes, func(n node) bool {
			return n.id == m.ID && n.stamp == m.Stamp && slices.Equal(n.entities, mentionKeys(m))
		}) {
			wrong++
		}
	}
	held, err := s.Edges(ctx, batch.Workspace, ids, "", math.MaxInt32)
	sides := map[schemas.Edge]int{}
	for _, edge := range slices.Concat(held, batch.Edges) {
		sides[edge]++
	}
	for _, count := range sides {
		if count != 2 {
			wrong++
		}
	}
	return expected, wrong, err
}

// Count returns the number of a workspace's memories, and of its entities that none of them names.
func (s *Store) Count(ctx context.Context, workspace schemas.ID) (int, error) {
	counts, err := query(ctx, s, first[int64], `RETURN
		COUNT { MATCH (m:GyrusMemory {workspace: $workspace}) WHERE m.id IS NOT NULL } +
		COUNT { MATCH (e:GyrusEntity {workspace: $workspace}) WHERE e.key IS NOT NULL AND NOT (e)--() }`,
		params{"workspace": workspace.String()})
	if err != nil {
		return 0, err
	}
	return int(counts[0]), nil
}
