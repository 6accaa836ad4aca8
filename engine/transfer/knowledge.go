package transfer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"gyrus/internal/doctext"
	"gyrus/internal/paths"
	"gyrus/internal/text"
	"gyrus/schemas"
)

// knowledge is the graph of the reference MCP memory server, as its read_graph tool gives it.
type knowledge struct {
	Entities  []entity   `json:"entities"`
	Relations []relation `json:"relations"`
	// damaged is set if a part of the file could not be read, so that what is missing may not have left it.
	damaged bool
}

type entity struct {
	Name         string   `json:"name"`
	EntityType   string   `json:"entityType"`
	Observations []string `json:"observations"`
}

type relation struct {
	From         string `json:"from"`
	To           string `json:"to"`
	RelationType string `json:"relationType"`
}

func (r relation) digest() int64 { return hash("relation", r.From, r.RelationType, r.To) }

// unknownType is that of an object for which the file gives none.
const unknownType = "thing"

// knowledgeLines imports that server's own file, which has an entity or a relation on each line.
func (im *importer) knowledgeLines(ctx context.Context) error {
	var graph knowledge
	err := im.eachLine(ctx, func(number int, text []byte) error {
		var item struct {
			Type string `json:"type"`
			entity
			relation
		}
		place := fmt.Sprintf("%s:%d", filepath.Base(im.Path), number)
		switch err := json.Unmarshal(text, &item); {
		case err != nil:
			graph.damaged = true
			im.skip(place, "it is not the JSON of an entity or a relation: "+err.Error())
		case item.Type == "entity":
			graph.Entities = append(graph.Entities, item.entity)
		case item.Type == "relation":
			graph.Relations = append(graph.Relations, item.relation)
		default:
			im.skip(place, "its type is neither entity nor relation")
		}
		return nil
	})
	if err != nil {
		return err
	}
	return im.knowledge(ctx, graph)
}

// readGraph reads the file as the JSON of read_graph. It returns nil for other JSON.
func (im *importer) readGraph() (*knowledge, error) {
	data, err := readFile(im.Path)
	if err != nil {
		return nil, err
	}
	text, err := doctext.Plain(data)
	if err != nil {
		return nil, err
	}
	var graph knowledge
	err = json.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &graph)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d is not valid JSON: %w", 1+strings.Count(strings.TrimRight(text[:min(int(syntax.Offset), len(text))], "\r\n"), "\n"), err)
	}
	if graph.Entities == nil && graph.Relations == nil {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("its entities and relations are not as read_graph gives them: %w", err)
	}
	return &graph, nil
}

// knowledge imports entities as objects, their observations as Facts, and relations as relationships.
func (im *importer) knowledge(ctx context.Context, graph knowledge) error {
	var lines []line
	for _, e := range graph.Entities {
		lines = append(lines, e.lines()...)
	}
	digests := digestsOf(lines)
	for _, r := range graph.Relations {
		digests = append(digests, r.digest())
	}
	l, err := im.openLines(ctx, filepath.Base(im.Path), digests)
	if err == nil && !graph.damaged {
		err = l.retireGone(ctx)
	}
	im.total += len(graph.Entities) + len(graph.Relations)
	for i := 0; err == nil && i < len(graph.Entities); i++ {
		e := graph.Entities[i]
		err = l.skipIfRefused("entity "+e.Name, l.entity(ctx, e))
	}
	if err == nil {
		err = l.add(ctx, lines)
	}
	for i := 0; err == nil && i < len(graph.Relations); i++ {
		r := graph.Relations[i]
		err = l.skipIfRefused(r.From+" "+r.RelationType+" "+r.To, l.relation(ctx, r))
	}
	return err
}

// skipIfRefused ends the import of an entity or a relation. It reports a refusal, and returns any other error.
func (l *lineImport) skipIfRefused(what string, err error) error {
	l.advance(1)
	if refusal, ok := errors.AsType[*schemas.Error](err); ok {
		l.skip(l.placeOf(what), refusal)
		return nil
	}
	return err
}

func (e entity) lines() (lines []line) {
	name := strings.TrimSpace(e.Name)
	for _, observation := range e.Observations {
		if observation = strings.TrimSpace(observation); observation == "" {
			continue
		}
		// An observation leaves its subject out, and a Fact must stand alone.
		if !strings.HasPrefix(paths.Fold(observation), paths.Fold(name)+" ") {
			observation = name + ": " + observation
		}
		lines = append(lines, line{
			Learning: schemas.Learning{Kind: string(schemas.Fact), Title: text.Shorten(observation, quoteMax), Body: observation, Entities: []string{name}},
			digest:   hash(name, observation),
		})
	}
	return lines
}

func (im *importer) here() schemas.OptionalWorkspace {
	return schemas.OptionalWorkspace{WorkspaceID: im.workspace.ID.String()}
}

// object creates an object, and reports whether one had the name already.
func (im *importer) object(ctx context.Context, name, kind string) (id schemas.ID, existed bool, err error) {
	result, err := im.objects.Create(ctx, im.caller, schemas.CreateObjectArgs{OptionalWorkspace: im.here(), Name: name, Type: cmp.Or(strings.TrimSpace(kind), unknownType)})
	if schemas.CodeOf(err) == schemas.Conflict {
		return id, true, nil
	}
	return result.ID, false, err
}

// entity creates an entity's object, unless an earlier import did. The object outlasts the entity, since other memories may be about it.
func (l *lineImport) entity(ctx context.Context, e entity) error {
	origin := hash("object", paths.Fold(e.Name))
	records, err := l.recordsOf(ctx, origin)
	if err != nil {
		return err
	}
	if record, known := records[origin]; known {
		l.passOver(l.placeOf("entity "+e.Name), record)
		return nil
	}
	id, existed, err := l.object(ctx, e.Name, e.EntityType)
	if err != nil {
		return err
	}
	if l.count("object", existed); existed {
		return nil
	}
	record := l.recordOf(0, 0, &id)
	record.Source, record.Origin = origin, origin
	return l.engine.DB.SaveImports(ctx, l.workspace.ID, record)
}

// relation also creates an end that the file has no entity for, which that server allows.
func (l *lineImport) relation(ctx context.Context, r relation) error {
	if record, known := l.earlier[l.origin^r.digest()]; known {
		l.passOver(l.placeOf(r.From+" "+r.RelationType+" "+r.To), record)
		return nil
	}
	for _, name := range []string{r.From, r.To} {
		_, existed, err := l.object(ctx, name, unknownType)
		if err != nil {
			return err
		}
		if !existed {
			l.count("object", false)
		}
	}
	result, err := l.objects.Relate(ctx, l.caller, schemas.RelateArgs{OptionalWorkspace: l.here(), From: r.From, Name: r.RelationType, To: r.To})
	if err != nil {
		return err
	}
	l.count("relationship", result.Unchanged)
	return l.engine.DB.SaveImports(ctx, l.workspace.ID, l.recordOf(r.digest(), 0, &result.ID))
}
