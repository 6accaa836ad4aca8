package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gyrus/graph"
	"gyrus/internal/parse"
	"gyrus/internal/text"
	"gyrus/internal/text/names"
	"gyrus/internal/validate"
	"gyrus/schemas"
)

// These keep a default result under about 8 KB.
const (
	entityClaimsShown = 20
	entitiesListed    = 50
	// claimBytesShown is shared between the claims' texts, of which each gets at least claimLengthMin.
	claimBytesShown, claimLengthMin = 2400, 120
	// At depth 2, so many related entities are followed, each to so many of its own.
	followedMax, beyondMax = 5, 4
)

// Node is an entity with the keys of all its names.
type Node struct {
	schemas.Entity
	Key  string
	Keys []string
	// Object is nil unless somebody has described the entity.
	Object *schemas.Memory
}

// FindEntity returns the entity that has a name, an alias or an id, in a workspace that is already authorized.
func (e *Engine) FindEntity(ctx context.Context, workspace schemas.Workspace, given string) (Node, error) {
	scope, key := GraphScope(workspace), names.Key(given)
	if id := parse.ID(given); id != (schemas.ID{}) {
		found, err := e.DB.Memories(ctx, workspace.ID, []schemas.ID{id})
		if err != nil {
			return Node{}, err
		}
		for _, m := range found {
			key = names.Key(m.Title)
		}
	}
	resolver, err := graph.Resolve(ctx, e.Graph, scope, []string{key}, schemas.ShortForm)
	if err != nil {
		return Node{}, fmt.Errorf("reading the aliases: %w", err)
	}
	node := Node{Key: resolver.Node(key)}
	node.Keys = resolver.Nodes()[node.Key]
	spellings, err := e.Graph.Names(ctx, scope, schemas.NameFilter{Keys: node.Keys}, schemas.When{Past: true}, len(node.Keys))
	if err != nil {
		return node, fmt.Errorf("reading the names: %w", err)
	}
	if len(spellings) == 0 {
		return node, e.noEntity(ctx, scope, given)
	}
	node.Entity = schemas.Entity{ID: node.Key, Name: node.Key, Aliases: []string{}}
	objects, err := e.DB.Memories(ctx, workspace.ID, []schemas.ID{resolver.Object(node.Key)})
	for _, spelling := range spellings {
		if spelling.Key == node.Key {
			node.Name = spelling.Name
		} else {
			node.Aliases = append(node.Aliases, spelling.Name)
		}
	}
	for _, object := range objects {
		node.describe(object)
	}
	return node, err
}

// describe takes the id, the name and the aliases that an entity's object has.
func (n *Node) describe(object *schemas.Memory) {
	n.Object, n.ID, n.Name = object, object.ID.String(), object.Title
	for _, tag := range object.Tags {
		if sort, isType := strings.CutPrefix(tag, "type:"); isType {
			n.Type = sort
		}
	}
	for _, alias := range object.Entities {
		key := names.Key(alias)
		if key != n.Key && !slices.ContainsFunc(n.Aliases, func(other string) bool { return names.Key(other) == key }) {
			n.Aliases = append(n.Aliases, alias)
		}
	}
}

// noEntity is the error for a name that nothing mentions. It suggests some that hold it.
func (e *Engine) noEntity(ctx context.Context, scope graph.Scope, given string) error {
	const suggestionsMax = 5
	like, err := e.Graph.Names(ctx, scope, schemas.NameFilter{Contains: names.Key(given)}, schemas.When{}, suggestionsMax)
	if err != nil {
		return fmt.Errorf("reading the names: %w", err)
	}
	advice := "search for it to see how it is written"
	for i, name := range like {
		if i == 0 {
			advice = fmt.Sprintf("try %q", name.Name)
		} else {
			advice += fmt.Sprintf(" or %q", name.Name)
		}
	}
	return schemas.Errorf(schemas.NotFound, "no memory names an entity %q; %s", given, advice)
}

// Entity returns what is said of an entity, and the entities that share a claim with it. It needs Read.
func (e *Engine) Entity(ctx context.Context, caller schemas.Caller, args schemas.EntityArgs) (detail schemas.EntityDetail, err error) {
	if err := validate.Struct(args); err != nil {
		return detail, err
	}
	workspace, err := e.Authorize(ctx, caller, args.WorkspaceID, schemas.Read)
	if err != nil {
		return detail, err
	}
	node, err := e.FindEntity(ctx, workspace, args.Entity)
	if err != nil {
		return detail, err
	}
	scope, limit := GraphScope(workspace), *cmp.Or(args.Limit, new(entityClaimsShown))
	when := schemas.When{At: parse.AsOf(args.AsOf), Past: args.IncludePast}
	detail.Entity = node.Entity
	if detail.Claims, detail.MoreClaims, err = e.claimsOfEntity(ctx, scope, node.Keys, when, limit); err != nil {
		return detail, fmt.Errorf("reading an entity's claims: %w", err)
	}
	if detail.Related, err = e.related(ctx, scope, node, when, limit, *cmp.Or(args.Depth, new(1))); err != nil {
		return detail, fmt.Errorf("reading the related entities: %w", err)
	}
	return detail, nil
}

// claimsOfEntity returns the first statements that have one of some names, and counts the rest.
func (e *Engine) claimsOfEntity(ctx context.Context, scope graph.Scope, keys []string, when schemas.When, limit int) (claims []schemas.EntityClaim, more int, err error) {
	statements, err := e.Graph.Statements(ctx, scope, keys, when, limit)
	if err != nil {
		return nil, 0, err
	}
	if len(statements) == limit {
		tallies, err := e.Graph.Names(ctx, scope, schemas.NameFilter{Keys: keys}, when, len(keys))
		if err != nil {
			return nil, 0, err
		}
		for _, tally := range tallies {
			more += tally.Statements
		}
	}
	ids := make([]schemas.ID, len(statements))
	for i, s := range statements {
		ids[i] = s.MemoryID
	}
	memories, err := e.DB.Memories(ctx, scope.Workspace, ids)
	length := max(claimBytesShown*limit/entityClaimsShown/max(len(statements), 1), claimLengthMin)
	claims = []schemas.EntityClaim{}
	for _, s := range statements {
		at := slices.IndexFunc(memories, func(m *schemas.Memory) bool { return m.ID == s.MemoryID })
		if at < 0 {
			continue
		}
		claim := schemas.EntityClaim{Text: text.Shorten(graph.Text(memories[at], s), length), MemoryID: s.MemoryID, Relation: s.Relation, From: s.From}
		if len(memories[at].Claims) > 0 {
			claim.ClaimID = schemas.ClaimRef{MemoryID: s.MemoryID, ClaimID: s.Place}.String()
		}
		if !s.Until.IsZero() {
			claim.Until = &s.Until
		}
		claims = append(claims, claim)
	}
	return claims, max(more-limit, 0), err
}

// related returns the entities within one or two steps of a node.
func (e *Engine) related(ctx context.Context, scope graph.Scope, start Node, when schemas.When, limit, depth int) ([]schemas.RelatedEntity, error) {
	near, err := e.neighbours(ctx, scope, start.Keys, when, limit)
	all := entitiesOf(near)
	for i := 0; err == nil && depth > 1 && i < min(len(near), followedMax); i++ {
		var beyond []talliedNode
		beyond, err = e.neighbours(ctx, scope, near[i].keys, when, limit)
		far := slices.DeleteFunc(entitiesOf(beyond), func(far schemas.RelatedEntity) bool {
			return far.ID == start.ID || slices.ContainsFunc(all, func(r schemas.RelatedEntity) bool { return r.ID == far.ID })
		})
		for _, entity := range far[:min(len(far), beyondMax)] {
			entity.Via = near[i].Name
			all = append(all, entity)
		}
	}
	return all, err
}

func (e *Engine) neighbours(ctx context.Context, scope graph.Scope, keys []string, when schemas.When, limit int) ([]talliedNode, error) {
	tallies, err := e.Graph.Neighbours(ctx, scope, keys, when, 2*limit)
	if err != nil {
		return nil, err
	}
	nodes, err := e.joinTallies(ctx, scope, tallies)
	return nodes[:min(len(nodes), limit)], err
}

// talliedNode is the sum of the tallies of one entity's names.
type talliedNode struct {
	schemas.RelatedEntity
	key  string
	keys []string
}

func entitiesOf(nodes []talliedNode) []schemas.RelatedEntity {
	entities := make([]schemas.RelatedEntity, len(nodes))
	for i, node := range nodes {
		entities[i] = node.RelatedEntity
	}
	return entities
}

// joinTallies adds up the tallies of the names that mean one thing, and returns the highest first.
func (e *Engine) joinTallies(ctx context.Context, scope graph.Scope, tallies []schemas.NameTally) (nodes []talliedNode, err error) {
	keys := make([]string, len(tallies))
	for i, tally := range tallies {
		keys[i] = tally.Key
	}
	resolver, err := graph.Resolve(ctx, e.Graph, scope, keys, schemas.ShortForm)
	if err != nil {
		return nil, err
	}
	places, members := map[string]int{}, resolver.Nodes()
	for _, tally := range tallies {
		key := resolver.Node(tally.Key)
		if _, seen := places[key]; !seen {
			places[key], nodes = len(nodes), append(nodes, talliedNode{RelatedEntity: schemas.RelatedEntity{ID: key}, key: key, keys: members[key]})
		}
		node := &nodes[places[key]]
		node.Claims += tally.Statements
		node.Relations = slices.Compact(slices.Sorted(slices.Values(append(node.Relations, tally.Relations...))))
		if tally.Key == key {
			node.Name = tally.Name
		}
	}
	if err := e.nameNodes(ctx, scope, resolver, nodes); err != nil {
		return nil, err
	}
	slices.SortFunc(nodes, func(a, b talliedNode) int { return cmp.Or(b.Claims-a.Claims, strings.Compare(a.key, b.key)) })
	return nodes, nil
}

// nameNodes gives a described node its object's id and name, and a name to each that was counted only under its aliases.
func (e *Engine) nameNodes(ctx context.Context, scope graph.Scope, resolver graph.Resolver, nodes []talliedNode) error {
	var ids []schemas.ID
	var unnamed []string
	for _, node := range nodes {
		if id := resolver.Object(node.key); id != (schemas.ID{}) {
			ids = append(ids, id)
		} else if node.Name == "" {
			unnamed = append(unnamed, node.key)
		}
	}
	objects, err := e.DB.Memories(ctx, scope.Workspace, ids)
	var spellings []schemas.NameTally
	if err == nil && len(unnamed) > 0 {
		spellings, err = e.Graph.Names(ctx, scope, schemas.NameFilter{Keys: unnamed}, schemas.When{Past: true}, len(unnamed))
	}
	for i := range nodes {
		node := &nodes[i]
		if at := slices.IndexFunc(objects, func(m *schemas.Memory) bool { return m.ID == resolver.Object(node.key) }); at >= 0 {
			node.ID, node.Name = objects[at].ID.String(), objects[at].Title
		} else if at := slices.IndexFunc(spellings, func(s schemas.NameTally) bool { return s.Key == node.key }); at >= 0 {
			node.Name = spellings[at].Name
		}
	}
	return err
}

// Entities lists the entities with the most claims. It needs Read.
func (e *Engine) Entities(ctx context.Context, caller schemas.Caller, args schemas.ListEntitiesArgs) (list schemas.EntityList, err error) {
	if err := validate.Struct(args); err != nil {
		return list, err
	}
	workspace, err := e.Authorize(ctx, caller, args.WorkspaceID, schemas.Read)
	if err != nil {
		return list, err
	}
	scope, when, limit := GraphScope(workspace), schemas.When{At: parse.AsOf(args.AsOf)}, *cmp.Or(args.Limit, new(entitiesListed))
	nodes, err := e.countNames(ctx, scope, schemas.NameFilter{Contains: names.Key(args.Query)}, when, 2*limit+1)
	list.More, nodes = len(nodes) > limit, nodes[:min(len(nodes), limit)]
	// Each is counted again under all its names, of which the filter or the limit may have left some out.
	keys := []string{}
	for _, node := range nodes {
		keys = append(keys, node.keys...)
	}
	if err == nil {
		nodes, err = e.countNames(ctx, scope, schemas.NameFilter{Keys: keys}, when, len(keys))
	}
	if list.Entities = entitiesOf(nodes); err != nil {
		return list, fmt.Errorf("listing the entities: %w", err)
	}
	return list, nil
}

func (e *Engine) countNames(ctx context.Context, scope graph.Scope, filter schemas.NameFilter, when schemas.When, limit int) ([]talliedNode, error) {
	tallies, err := e.Graph.Names(ctx, scope, filter, when, limit)
	if err != nil {
		return nil, err
	}
	return e.joinTallies(ctx, scope, tallies)
}
