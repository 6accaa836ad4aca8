package files

import (
	"context"
	"reflect"

	"gyrus/engine"
	"gyrus/internal/store"
	"gyrus/schemas"
)

// propose stores a draft for approval, unless the same one is waiting, and names it in the result.
func propose(ctx context.Context, c *engine.Change, shelf *Shelf, live *schemas.Memory, d Draft, result *schemas.FileResult) error {
	place := store.File{Shelf: shelf.Name, Key: result.Path, Appends: d.Appends, Expects: d.Expects}
	twin, err := waitingTwin(ctx, c, d, place)
	if err != nil || twin != (schemas.ID{}) {
		result.ID = twin
		return err
	}
	if live != nil {
		d.PartOf = append(d.PartOf, live.ID)
	}
	place.ID = add(c, shelf, d).ID
	result.ID, result.DecisionID = place.ID, c.Decide(string(schemas.Create), place.ID, result.Reason).ID
	_, err = c.DB.SaveFiles(ctx, c.Workspace.ID, []store.File{place}, nil)
	return err
}

// waitingTwin returns the proposal that makes a draft needless, or the zero id.
func waitingTwin(ctx context.Context, c *engine.Change, d Draft, place store.File) (schemas.ID, error) {
	if d.Appends && !d.Once {
		return schemas.ID{}, nil
	}
	twins, err := c.DB.ByFingerprint(ctx, c.Workspace.ID, []int64{c.NewFile(d.Title, d.Body, c.Now).Fingerprint}, nil, c.Now)
	if err != nil {
		return schemas.ID{}, err
	}
	for _, twin := range twins {
		places, err := c.DB.Files(ctx, []schemas.ID{twin.ID})
		place.ID, place.Version = twin.ID, twin.Version
		if err != nil || twin.Body == d.Body && reflect.DeepEqual(places[twin.ID], place) {
			return twin.ID, err
		}
	}
	return schemas.ID{}, nil
}

// Approve implements engine.FileKeeper. A proposal becomes the next version
// of the File that it is for, or that File itself if there is none.
func (k *Keeper) Approve(ctx context.Context, c *engine.Change, id schemas.ID) (schemas.ID, error) {
	proposal, err := c.Get(ctx, id)
	if err != nil {
		return id, err
	}
	shelf := k.ShelfOf(proposal)
	if shelf == nil || proposal.Status != schemas.Pending {
		return id, schemas.Errorf(schemas.Conflict, "memory %s is not a File that waits for approval", id)
	}
	places, err := c.DB.Files(ctx, []schemas.ID{id})
	if err != nil {
		return id, err
	}
	draft := Draft{Title: proposal.Title, Body: proposal.Body, Appends: places[id].Appends, Expects: places[id].Expects}
	live, err := subjectOf(ctx, c, shelf, id, draft)
	if err != nil {
		return id, err
	}
	body, err := draft.outcome(shelf, live)
	if err != nil {
		return id, err
	}
	if live == nil {
		c.Decide("approve", id, "Approved as a new "+shelf.Name+".")
		c.SetStatus(id, schemas.Active)
		if c.Actor.Manages {
			c.GiveAuthority(id)
		}
		return id, nil
	}
	if live.Pinned && live.Vouched() && !c.Actor.Manages {
		return id, schemas.Errorf(schemas.Forbidden, "changing what a person has pinned needs a person, or a credential with manage access")
	}
	if draft.Expects == nil {
		draft.Title = live.Title // It may have been renamed since.
	}
	c.Relate(schemas.Edge{From: id, To: live.ID, Relation: schemas.PartOf})
	c.Decide("approve", live.ID, "Approved as the next version of the "+shelf.Name+".")
	c.SetStatus(id, schemas.Archived)
	c.Rewrite(live.ID, draft.Title, body)
	if c.Actor.Manages {
		c.GiveAuthority(live.ID)
	}
	return live.ID, nil
}

// subjectOf loads the live File that a proposal is for, or returns nil. A proposal may give it another title.
func subjectOf(ctx context.Context, c *engine.Change, shelf *Shelf, proposal schemas.ID, draft Draft) (*schemas.Memory, error) {
	wholes, err := c.DB.Wholes(ctx, proposal)
	if err != nil {
		return nil, err
	}
	for _, whole := range wholes {
		if whole.Live && whole.Shelf == shelf.Name {
			return c.Get(ctx, whole.ID)
		}
	}
	live, err := LoadLive(ctx, c, shelf, draft)
	if err != nil {
		return nil, err
	}
	return live[0], nil
}
