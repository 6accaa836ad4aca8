package upkeep

import (
	"regexp"
	"strings"

	"gyrus/internal/text/names"
)

// namedEdge is an LLM's name for what a sentence says of two entities.
type namedEdge struct {
	From     string `json:"from"`
	Relation string `json:"relation"`
	To       string `json:"to"`
}

var relationPattern = regexp.MustCompile(`^[a-z]{1,20}(_[a-z]{1,20}){0,3}$`)

// nameEdges gives each edge's name to the first current claim that has both of its ends.
func (r *reading) nameEdges(edges []namedEdge) {
	const edgesMax = 60
	r.relations = map[int]string{}
	for _, edge := range edges[:min(len(edges), edgesMax)] {
		relation := strings.ToLower(strings.Join(strings.Fields(edge.Relation), "_"))
		for _, claim := range r.memory.Claims {
			from, hasFrom := names.Locate(claim.Text, names.Key(edge.From))
			to, hasTo := names.Locate(claim.Text, names.Key(edge.To))
			if hasFrom && hasTo && from != to && !claim.Retired() && r.relations[claim.ID] == "" && relationPattern.MatchString(relation) {
				r.relations[claim.ID] = relation
				break
			}
		}
	}
}
