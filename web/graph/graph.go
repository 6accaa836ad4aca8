// Package graph has the dashboard's pages for entities: their list, a page for each, and the map.
package graph

import (
	"embed"
	"encoding/json"
	"html/template"
	"net/url"
	"slices"
	"time"

	"gyrus/engine"
	"gyrus/engine/objects"
	"gyrus/internal/auth"
	"gyrus/schemas"
	"gyrus/web"
)

//go:embed templates
var templates embed.FS

//go:embed map
var mapFiles embed.FS

const (
	listed = 100
	shown  = 25
	// The map opens with startsMax entities, and an entity adds at most neighboursMax.
	startsMax, neighboursMax = 5, 8
)

type pages struct {
	plain, mapPage *web.Pages
	engine         *engine.Engine
	objects        *objects.Graph
}

// Register adds the pages to a site.
func Register(site *web.Site, described *objects.Graph) {
	p := &pages{plain: site.Pages(templates, template.FuncMap{"entityPath": entityPath}), mapPage: site.Pages(mapFiles, nil), engine: site.Engine, objects: described}
	const path = web.WorkspacePath + "/graph"
	site.AddNav(web.Link{Label: "Graph", Path: path, Icon: "graph", Order: 25})
	site.Handle("GET "+path, p.list)
	site.Form(path+"/entity", p.show, p.changeNames)
	site.Handle("GET "+path+"/map", p.showMap)
	site.Handle("GET "+path+"/neighbours", p.neighbours)
}

func entityPath(base, entity string) string {
	return base + "/graph/entity?" + url.Values{"entity": {entity}}.Encode()
}

func (p *pages) list(r *web.Request) error {
	args := schemas.ListEntitiesArgs{Limit: new(listed)}
	if err := r.Decode(&args); err != nil {
		return err
	}
	list, err := p.engine.Entities(r.Context(), r.Caller, args)
	if err != nil {
		return err
	}
	return r.Render(p.plain, "entities.html", "Graph", list)
}

// event is a claim that began or ended.
type event struct {
	schemas.EntityClaim
	At    time.Time
	Ended bool
}

// timeline returns the latest events of some claims, newest first.
func timeline(claims []schemas.EntityClaim) (events []event) {
	for _, claim := range claims {
		events = append(events, event{claim, claim.From, false})
	}
	for _, claim := range claims {
		if claim.Until != nil {
			events = append(events, event{claim, *claim.Until, true})
		}
	}
	slices.SortStableFunc(events, func(a, b event) int { return b.At.Compare(a.At) })
	return events[:min(len(events), shown)]
}

func (p *pages) show(r *web.Request) error {
	args := schemas.EntityArgs{Limit: new(shown)}
	if err := r.Decode(&args); err != nil {
		return err
	}
	detail, err := p.engine.Entity(r.Context(), r.Caller, args)
	if err != nil {
		return err
	}
	args.IncludePast = true
	history, err := p.engine.Entity(r.Context(), r.Caller, args)
	if err != nil {
		return err
	}
	return r.Render(p.plain, "entity.html", detail.Entity.Name, map[string]any{
		"Detail": detail, "Timeline": timeline(history.Claims), "CanManage": auth.Allows(auth.LevelIn(r.Caller, r.Workspace), schemas.Manage),
	})
}

func (p *pages) changeNames(r *web.Request) error {
	command, message := p.objects.Join, "Joined."
	if r.PostFormValue("action") == "part" {
		command, message = p.objects.Part, "Parted."
	}
	result, err := web.Run(r, command)
	if err != nil {
		return err
	}
	// By its name, the page outlives an undo that takes the entity's object away.
	return r.Done(entityPath(r.Base(), result.Entity.Name), message, result.DecisionID)
}

// showMap opens the map on the entities that a search finds, or on those with the most claims.
func (p *pages) showMap(r *web.Request) error {
	args := schemas.ListEntitiesArgs{Limit: new(startsMax)}
	if err := r.Decode(&args); err != nil {
		return err
	}
	list, err := p.engine.Entities(r.Context(), r.Caller, args)
	if err != nil {
		return err
	}
	return r.Render(p.mapPage, "map.html", "Map", list.Entities)
}

// neighbours gives the map's script an entity with its claims and related entities.
func (p *pages) neighbours(r *web.Request) error {
	args := schemas.EntityArgs{Limit: new(neighboursMax)}
	if err := r.Decode(&args); err != nil {
		return err
	}
	detail, err := p.engine.Entity(r.Context(), r.Caller, args)
	if err != nil {
		return err
	}
	r.W.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(r.W).Encode(detail)
}
