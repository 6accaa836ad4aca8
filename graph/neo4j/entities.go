package neo4j

import (
	"context"
	"slices"
	"time"

	"gyrus/graph"
	"gyrus/schemas"
)

// entityParams returns a reading as apply takes it. Each statement leads
// from the entity that it is about to each other sure one that it names.
func entityParams(reading graph.Reading) (mentions, claims, aliases []params) {
	mentions, claims, aliases = []params{}, []params{}, []params{}
	subjects := map[schemas.Statement]string{}
	for _, m := range reading.Mentions {
		edge := dated(m.Statement)
		edge["end"], edge["about"], edge["name"], edge["sure"] = m.End, m.About, m.Name, m.Sure
		mentions = append(mentions, params{"memory": m.MemoryID.String(), "key": m.Key, "edge": edge})
		if m.About {
			m.About = false
			subjects[m.Statement] = m.Key
		} else if m.Sure {
			edge = dated(m.Statement)
			edge["memory"] = m.MemoryID.String()
			claims = append(claims, params{"from": subjects[m.Statement], "to": m.Key, "edge": edge})
		}
	}
	for _, a := range reading.Aliases {
		aliases = append(aliases, params{"memory": a.MemoryID.String(), "key": a.Key, "target": a.Target, "basis": int(a.Basis)})
	}
	return mentions, claims, aliases
}

// dated returns the properties that a statement gives its edges. It leaves out those that it does not have.
func dated(s schemas.Statement) params {
	edge := params{"place": s.Place, "valid_from": s.From.UTC()}
	if !s.Until.IsZero() {
		edge["valid_until"] = s.Until.UTC()
	}
	if s.Relation != "" {
		edge["relation"] = s.Relation
	}
	return edge
}

// held is true of a mention r that When selects.
const held = `($at IS NULL OR r.valid_from <= $at) AND ($past OR r.valid_until IS NULL OR r.valid_until > $at)`

// mentionsOfKeys matches the mentions r that When selects, by memories m, of the entities with some keys.
const mentionsOfKeys = `MATCH (m:GyrusMemory)-[r:MENTIONS]->(e:GyrusEntity {workspace: $workspace}) WHERE e.key IN $keys AND ` + held

func whenParams(workspace schemas.ID, keys []string, when schemas.When, limit int) params {
	args := params{"workspace": workspace.String(), "keys": append([]string{}, keys...), "at": nil, "past": when.Past, "limit": limit}
	if !when.At.IsZero() {
		args["at"] = when.At.UTC()
	}
	return args
}

// Statements answers Graph's question of that name, as far as the copy has come.
func (s *Store) Statements(ctx context.Context, workspace schemas.ID, keys []string, when schemas.When, limit int) ([]schemas.Statement, error) {
	return query(ctx, s, func(row []any) schemas.Statement {
		return schemas.Statement{
			MemoryID: id(row[0]), Place: int(as[int64](row[1])), End: int(as[int64](row[2])),
			From: as[time.Time](row[3]).UTC(), Until: as[time.Time](row[4]).UTC(), Relation: as[string](row[5]), About: as[bool](row[6]),
		}
	}, mentionsOfKeys+` AND r.place >= 0
		RETURN m.id AS memory, r.place AS place, r.end AS last, r.valid_from AS from, r.valid_until AS until, r.relation AS relation, max(r.about) AS about
		ORDER BY about AND NOT $past DESC, CASE WHEN $past AND until > from THEN until ELSE from END DESC, memory DESC, place, from LIMIT $limit`,
		whenParams(workspace, keys, when, limit))
}

const isSure = `EXISTS { (n)<-[:MENTIONS {sure: true}]-() }`

func scanTally(row []any) schemas.NameTally {
	tally := schemas.NameTally{Key: as[string](row[0]), Name: as[string](row[1]), Statements: int(as[int64](row[2]))}
	for _, relation := range as[[]any](row[3]) {
		tally.Relations = append(tally.Relations, as[string](relation))
	}
	slices.Sort(tally.Relations)
	return tally
}

// Neighbours answers Graph's question of that name, as far as the copy has come.
func (s *Store) Neighbours(ctx context.Context, workspace schemas.ID, keys []string, when schemas.When, limit int) ([]schemas.NameTally, error) {
	return query(ctx, s, scanTally, mentionsOfKeys+`
		WITH DISTINCT m, r.place AS place, r.valid_from AS from
		MATCH (m)-[o:MENTIONS {place: place, valid_from: from}]->(n) WHERE NOT n.key IN $keys
		WITH n, min(o.name) AS name, count(*) AS statements, collect(DISTINCT o.relation) AS relations WHERE `+isSure+`
		RETURN n.key AS key, name, statements, relations ORDER BY statements DESC, key LIMIT $limit`, whenParams(workspace, keys, when, limit))
}

// Names answers Graph's question of that name, as far as the copy has come.
func (s *Store) Names(ctx context.Context, workspace schemas.ID, filter schemas.NameFilter, when schemas.When, limit int) ([]schemas.NameTally, error) {
	args, selected := whenParams(workspace, filter.Keys, when, limit), `n.key IN $keys`
	if filter.Keys == nil {
		args["contains"], selected = filter.Contains, `n.key CONTAINS $contains AND `+isSure
	}
	return query(ctx, s, scanTally, `
		MATCH (n:GyrusEntity {workspace: $workspace}) WHERE `+selected+`
		MATCH (n)<-[r:MENTIONS]-() WHERE `+held+`
		RETURN n.key AS key, min(r.name), count(CASE WHEN r.place >= 0 THEN 1 END) AS statements, [] AS relations
		ORDER BY statements DESC, key LIMIT $limit`, args)
}

// About answers Graph's question of that name, as far as the copy has come.
func (s *Store) About(ctx context.Context, workspace schemas.ID, key string, when schemas.When, limit int) ([]schemas.ID, error) {
	return query(ctx, s, func(row []any) schemas.ID { return id(row[0]) }, mentionsOfKeys+` AND r.about AND r.place >= 0
		RETURN m.id AS memory ORDER BY r.valid_from DESC, memory DESC LIMIT $limit`, whenParams(workspace, []string{key}, when, limit))
}

// Aliases answers Graph's question of that name, as far as the copy has come.
func (s *Store) Aliases(ctx context.Context, workspace schemas.ID, keys []string, least schemas.AliasBasis) ([]schemas.Alias, error) {
	return query(ctx, s, func(row []any) schemas.Alias {
		return schemas.Alias{Key: as[string](row[0]), Target: as[string](row[1]), Basis: schemas.AliasBasis(as[int64](row[2])), MemoryID: id(row[3])}
	}, `
		MATCH (e:GyrusEntity {workspace: $workspace})-[r:ALIAS]-() WHERE e.key IN $keys AND r.basis >= $least
		RETURN DISTINCT startNode(r).key AS key, endNode(r).key AS target, r.basis AS basis, CASE WHEN r.basis = $named THEN r.memory END AS memory
		ORDER BY key, target, basis, memory`,
		params{"workspace": workspace.String(), "keys": append([]string{}, keys...), "least": int(least), "named": int(schemas.ObjectName)})
}
