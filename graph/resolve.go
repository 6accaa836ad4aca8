package graph

import (
	"context"
	"maps"
	"slices"

	"gyrus/schemas"
)

// aliasSteps is how far aliases of aliases are followed.
const aliasSteps = 4

// Resolver tells which names mean one thing.
type Resolver struct {
	// byKey has every alias of each key that has been asked about.
	byKey map[string][]schemas.Alias
}

// Resolve loads the aliases of some keys, and of the names that those lead to or from. It leaves out those with a basis below least.
func Resolve(ctx context.Context, g Graph, scope Scope, keys []string, least schemas.AliasBasis) (Resolver, error) {
	r := Resolver{byKey: map[string][]schemas.Alias{}}
	for step := 0; step < 2*aliasSteps && len(keys) > 0; step++ {
		aliases, err := g.Aliases(ctx, scope, keys, least)
		if err != nil {
			return r, err
		}
		asked := map[string]bool{}
		for _, key := range keys {
			asked[key], r.byKey[key] = true, nil
		}
		for _, alias := range aliases {
			if asked[alias.Key] {
				r.byKey[alias.Key] = append(r.byKey[alias.Key], alias)
			}
		}
		next := map[string]bool{}
		for _, alias := range aliases {
			for _, key := range []string{alias.Key, alias.Target} {
				if _, known := r.byKey[key]; !known {
					next[key] = true
				}
			}
		}
		keys = slices.Sorted(maps.Keys(next))
	}
	return r, nil
}

// Node returns the key of the name under which a name's entity is shown.
func (r Resolver) Node(key string) string { return r.follow(key, nil) }

// follow takes a name for another if its best aliases all lead there.
func (r Resolver) follow(key string, path []string) string {
	if at := slices.Index(path, key); at >= 0 {
		return slices.Min(path[at:]) // Each is said to be the other.
	}
	if len(path) == aliasSteps {
		return key
	}
	node := ""
	for _, target := range r.targets(key) {
		next := r.follow(target, append(slices.Clip(path), key))
		if node != "" && next != node {
			return key
		}
		node = next
	}
	if node == "" {
		return key
	}
	return node
}

// targets returns the names that a name may stand for.
func (r Resolver) targets(key string) (found []string) {
	best := schemas.ShortForm
	for _, alias := range r.byKey[key] {
		if alias.Basis > best {
			best, found = alias.Basis, nil
		}
		if alias.Basis == best && !slices.Contains(found, alias.Target) {
			found = append(found, alias.Target)
		}
	}
	return found
}

// Nodes returns the keys of all the names of each node, in order.
func (r Resolver) Nodes() map[string][]string {
	nodes := map[string][]string{}
	for _, key := range slices.Sorted(maps.Keys(r.byKey)) {
		node := r.Node(key)
		nodes[node] = append(nodes[node], key)
	}
	return nodes
}

// Object returns the id of the object that describes a node, or the zero id.
func (r Resolver) Object(node string) schemas.ID {
	for _, alias := range r.byKey[node] {
		if alias.Basis == schemas.ObjectName {
			return alias.MemoryID
		}
	}
	return schemas.ID{}
}
