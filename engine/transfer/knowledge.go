package transfer

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"gyrus/internal/foreign"
	"gyrus/internal/paths"
	"gyrus/schemas"
)

// unknownType is that of an object for which the file gives none.
const unknownType = "thing"

// knowledge imports entities as objects, their observations as Facts, and relations as relationships.
func (im *importer) knowledge(ctx context.Context, graph foreign.Graph) error {
	for _, line := range graph.Skipped {
		im.skip(filepath.Base(im.Path)+":"+line.Path, line.Reason)
	}
	var lines []foreign.Line
	for _, e := range graph.Entities {
		lines = append(lines, e.Lines()...)
	}
	digests := digestsOf(lines)
	for _, r := range graph.Relations {
		digests = append(digests, r.Digest())
	}
	l, err := im.openLines(ctx, filepath.Base(im.Path), digests)
	if err == nil && !graph.Damaged {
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
func (l *lineImport) entity(ctx context.Context, e foreign.Entity) error {
	origin := foreign.Hash("object", paths.Fold(e.Name))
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
func (l *lineImport) relation(ctx context.Context, r foreign.Relation) error {
	if record, known := l.earlier[l.origin^r.Digest()]; known {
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
	return l.engine.DB.SaveImports(ctx, l.workspace.ID, l.recordOf(r.Digest(), 0, &result.ID))
}
