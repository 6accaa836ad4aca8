package foreign

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"gyrus/internal/doctext"
	"gyrus/internal/paths"
	"gyrus/internal/text"
	"gyrus/schemas"
)

// Graph is the graph of the reference MCP memory server, as its read_graph tool gives it.
type Graph struct {
	Entities  []Entity   `json:"entities"`
	Relations []Relation `json:"relations"`
	// Damaged is set if a part of the file could not be read, so that what is missing may not have left it.
	Damaged bool `json:"-"`
	// Skipped are the lines that were not read. Each Path is a line's number.
	Skipped []schemas.Remark `json:"-"`
}

// Entity is a node of a Graph.
type Entity struct {
	Name         string   `json:"name"`
	EntityType   string   `json:"entityType"`
	Observations []string `json:"observations"`
}

// Relation is an edge of a Graph.
type Relation struct {
	From         string `json:"from"`
	To           string `json:"to"`
	RelationType string `json:"relationType"`
}

// Digest is a hash of the relation.
func (r Relation) Digest() int64 { return Hash("relation", r.From, r.RelationType, r.To) }

// Lines returns the observations as Facts.
func (e Entity) Lines() (lines []Line) {
	name := strings.TrimSpace(e.Name)
	for _, observation := range e.Observations {
		if observation = strings.TrimSpace(observation); observation == "" {
			continue
		}
		// An observation leaves its subject out, and a Fact must stand alone.
		if !strings.HasPrefix(paths.Fold(observation), paths.Fold(name)+" ") {
			observation = name + ": " + observation
		}
		lines = append(lines, Line{
			Learning: schemas.Learning{Kind: string(schemas.Fact), Title: text.Shorten(observation, QuoteMax), Body: observation, Entities: []string{name}},
			Digest:   Hash(name, observation),
		})
	}
	return lines
}

// GraphOfLines reads that server's own file, which has an entity or a relation on each line.
func GraphOfLines(ctx context.Context, name string) (graph Graph, err error) {
	err = doctext.EachLine(ctx, name, func(number int, line []byte) error {
		var item struct {
			Type string `json:"type"`
			Entity
			Relation
		}
		skip := func(reason string) {
			graph.Skipped = append(graph.Skipped, schemas.Remark{Path: fmt.Sprint(number), Reason: reason})
		}
		switch err := json.Unmarshal(line, &item); {
		case err != nil:
			graph.Damaged = true
			skip("it is not the JSON of an entity or a relation: " + err.Error())
		case item.Type == "entity":
			graph.Entities = append(graph.Entities, item.Entity)
		case item.Type == "relation":
			graph.Relations = append(graph.Relations, item.Relation)
		default:
			skip("its type is neither entity nor relation")
		}
		return nil
	})
	return graph, err
}

// GraphOf reads the JSON of read_graph. It returns nil for other JSON.
func GraphOf(data []byte) (*Graph, error) {
	content, err := doctext.Plain(data)
	if err != nil {
		return nil, err
	}
	var graph Graph
	err = json.Unmarshal([]byte(strings.TrimPrefix(content, "\ufeff")), &graph)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d is not valid JSON: %w", 1+strings.Count(strings.TrimRight(content[:min(int(syntax.Offset), len(content))], "\r\n"), "\n"), err)
	}
	if graph.Entities == nil && graph.Relations == nil {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("its entities and relations are not as read_graph gives them: %w", err)
	}
	return &graph, nil
}
