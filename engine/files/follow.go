package files

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gyrus/engine/change"
	"gyrus/internal/markdown"
	"gyrus/internal/paths"
	"gyrus/internal/store"
	"gyrus/schemas"
)

// following is what one change does to the places of Files.
type following struct {
	c    *change.Change
	seen map[schemas.ID]bool
	// places are to be stored, with the names and links of those that are live.
	places []store.File
	names  map[schemas.ID][]string
	links  map[schemas.ID][]store.Link
	// moved are the names of Files whose keys have changed.
	moved []string
}

// Follow brings the keys, names, tags and links of a change's Files up to date with their text. It runs before each change is saved.
func Follow(ctx context.Context, c *change.Change) error {
	f := following{c: c, seen: map[schemas.ID]bool{}, names: map[schemas.ID][]string{}, links: map[schemas.ID][]store.Link{}}
	for _, gone := range c.Forgotten() {
		if gone.Kind == schemas.File {
			f.places = append(f.places, store.File{ID: gone.ID})
		}
	}
	// An object's new name changes further Files: its relationships.
	for unseen := f.unseen(); len(unseen) > 0; unseen = f.unseen() {
		places, err := c.DB.Files(ctx, unseen)
		for i := 0; err == nil && i < len(unseen); i++ {
			err = f.reread(ctx, c.Edit(unseen[i]), places[unseen[i]])
		}
		if err != nil {
			return err
		}
	}
	if len(f.places) == 0 {
		return nil
	}
	renamed, err := c.DB.SaveFiles(ctx, c.Workspace.ID, f.places, f.names)
	if err != nil {
		return err
	}
	return f.relink(ctx, append(renamed, f.moved...))
}

func (f *following) unseen() []schemas.ID {
	var ids []schemas.ID
	for _, m := range f.c.Changed() {
		if m.Kind == schemas.File && !f.seen[m.ID] {
			f.seen[m.ID], ids = true, append(ids, m.ID)
		}
	}
	return ids
}

// reread notes what follows from a File's text, if that or its status has changed since it had a place.
func (f *following) reread(ctx context.Context, m *schemas.Memory, before store.File) error {
	category := cmp.Or(categoryNamed(before.Category), CategoryOf(m))
	live := m.Status == schemas.Active
	if category == nil || before.Version == m.Version && before.Live == live && category.Holds(m) {
		return nil
	}
	if category == Notes && live && before.Live {
		if grew, err := f.readGrowth(ctx, m, before); grew || err != nil {
			return err
		}
	}
	key, err := category.Key(m.Title)
	if err != nil {
		return err
	}
	reading, err := category.Read(key, m.Body)
	if err != nil {
		return err
	}
	if reading.Tags == nil {
		reading.Tags = OwnTags(m.Tags)
	}
	if m.Tags = append([]string{category.Tag()}, reading.Tags...); reading.Entities != nil {
		m.Entities = reading.Entities
	}
	f.places = append(f.places, store.File{ID: m.ID, Category: category.Name, Key: key, Live: live, Version: m.Version})
	if !live {
		return nil
	}
	if before.Category != "" && (!before.Live || before.Key != key) {
		if err := f.checkFree(ctx, category, key); err != nil {
			return err
		}
	}
	f.names[m.ID] = slices.Compact(slices.Sorted(slices.Values(reading.Names)))
	if before.Live && before.Key != key {
		f.moved = append(f.moved, reading.Names...)
	}
	for _, link := range reading.Links {
		f.links[m.ID] = append(f.links[m.ID], paths.NewLink(m.ID, key, link))
	}
	if category != Objects {
		return nil
	}
	return followName(ctx, f.c, m, before.Key)
}

// readGrowth adds the tags and links of the lines that a note has gained at its end. It reports false if the note must be read whole.
func (f *following) readGrowth(ctx context.Context, m *schemas.Memory, place store.File) (bool, error) {
	c, stored := f.c, f.c.Stored(m.ID)
	if stored.Version != place.Version || stored.Title != m.Title || !Notes.Holds(m) || !slices.Equal(stored.Tags, m.Tags) {
		return false, nil
	}
	added, ok := markdown.Growth(stored.Body, m.Body)
	if !ok {
		return false, nil
	}
	for _, tag := range added.Tags {
		own := OwnTags(m.Tags)
		if len(own) < markdown.NamesMax && !slices.ContainsFunc(own, func(other string) bool { return strings.EqualFold(other, tag) }) {
			m.Tags = append(slices.Clip(m.Tags), tag)
		}
	}
	if err := c.DB.KeepReading(ctx, m.ID, m.Version); err != nil || len(added.Links) == 0 {
		return true, err
	}
	before, err := c.DB.LinksFrom(ctx, []schemas.ID{m.ID})
	if err != nil {
		return true, err
	}
	var fresh []store.Link
	for _, link := range added.Links {
		isSame := func(other store.Link) bool { return other.Target == link.Target && other.Relative == link.Relative }
		if len(before)+len(fresh) < markdown.LinksMax && !slices.ContainsFunc(before, isSame) {
			fresh = append(fresh, paths.NewLink(m.ID, place.Key, link))
		}
	}
	if err := Resolve(ctx, c.DB, c.Workspace.ID, fresh); err != nil {
		return true, err
	}
	if err := c.DB.SaveLinks(ctx, c.Workspace.ID, nil, fresh); err != nil {
		return true, err
	}
	return true, f.relate(ctx, edgesOf(before), edgesOf(append(before, fresh...)))
}

// checkFree refuses a File that comes back or is renamed to a key which another has, and names the decision that gave that one the key.
func (f *following) checkFree(ctx context.Context, category *Category, key string) error {
	live, err := LoadLive(ctx, f.c, category, Draft{Title: key})
	if err != nil || live[0] == nil || live[0].Status != schemas.Active || category.KeyOf(live[0]) != key {
		return err
	}
	return f.c.RefuseBecauseOf(ctx, live[0].ID, "another "+category.Name+" now has the same path or name, and can be archived")
}
