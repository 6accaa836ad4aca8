package files

import (
	"context"
	"reflect"

	"gyrus/engine/change"
	"gyrus/internal/store"
	"gyrus/schemas"
)

// propose stores a draft for approval, unless the same one is waiting, and names it in the result.
func propose(ctx context.Context, c *change.Change, category *Category, live *schemas.Memory, d Draft, result *schemas.FileResult) error {
	place := store.File{Category: category.Name, Key: result.Path, Appends: d.Appends, Expects: d.Expects}
	same, err := waitingCopy(ctx, c, d, place)
	if err != nil || same != (schemas.ID{}) {
		result.ID = same
		return err
	}
	if live != nil {
		d.PartOf = append(d.PartOf, live.ID)
	}
	place.ID = add(c, category, d).ID
	result.ID, result.DecisionID = place.ID, c.Decide(string(schemas.Create), place.ID, result.Reason).ID
	_, err = c.DB.SaveFiles(ctx, c.Workspace.ID, []store.File{place}, nil)
	return err
}

// waitingCopy returns the proposal that makes a draft needless, or the zero id.
func waitingCopy(ctx context.Context, c *change.Change, d Draft, place store.File) (schemas.ID, error) {
	if d.Appends && !d.Once {
		return schemas.ID{}, nil
	}
	copies, err := c.DB.ByFingerprint(ctx, c.Workspace.ID, []int64{c.NewFile(d.Title, d.Body, c.Now).Fingerprint}, nil, c.Now)
	if err != nil {
		return schemas.ID{}, err
	}
	for _, same := range copies {
		places, err := c.DB.Files(ctx, []schemas.ID{same.ID})
		place.ID, place.Version = same.ID, same.Version
		if err != nil || same.Body == d.Body && reflect.DeepEqual(places[same.ID], place) {
			return same.ID, err
		}
	}
	return schemas.ID{}, nil
}

// Approve applies a waiting File, and returns the memory that holds its text. A proposal becomes the next version
// of the File that it is for, or that File itself if there is none.
func Approve(ctx context.Context, c *change.Change, id schemas.ID) (schemas.ID, error) {
	proposal, err := c.Get(ctx, id)
	if err != nil {
		return id, err
	}
	category := CategoryOf(proposal)
	if category == nil || proposal.Status != schemas.Pending {
		return id, schemas.Errorf(schemas.Conflict, "memory %s is not a File that waits for approval", id)
	}
	places, err := c.DB.Files(ctx, []schemas.ID{id})
	if err != nil {
		return id, err
	}
	draft := Draft{Title: proposal.Title, Body: proposal.Body, Appends: places[id].Appends, Expects: places[id].Expects}
	live, err := subjectOf(ctx, c, category, id, draft)
	if err != nil {
		return id, err
	}
	body, err := draft.outcome(category, live)
	if err != nil {
		return id, err
	}
	if live == nil {
		c.Decide("approve", id, "Approved as a new "+category.Name+".")
		c.SetStatus(id, schemas.Active)
		if c.Actor.Manages {
			c.GiveAuthority(id)
		}
		return id, nil
	}
	if live.Pinned && live.BackedByPerson() && !c.Actor.Manages {
		return id, schemas.Errorf(schemas.Forbidden, "changing what a person has pinned needs a person, or a credential with manage access")
	}
	if draft.Expects == nil {
		draft.Title = live.Title // It may have been renamed since.
	}
	c.Relate(schemas.Edge{From: id, To: live.ID, Relation: schemas.PartOf})
	c.Decide("approve", live.ID, "Approved as the next version of the "+category.Name+".")
	c.SetStatus(id, schemas.Archived)
	c.Rewrite(live.ID, draft.Title, body)
	if c.Actor.Manages {
		c.GiveAuthority(live.ID)
	}
	return live.ID, nil
}

// subjectOf loads the live File that a proposal is for, or returns nil. A proposal may give it another title.
func subjectOf(ctx context.Context, c *change.Change, category *Category, proposal schemas.ID, draft Draft) (*schemas.Memory, error) {
	wholes, err := c.DB.Wholes(ctx, proposal)
	if err != nil {
		return nil, err
	}
	for _, whole := range wholes {
		if whole.Live && whole.Category == category.Name {
			return c.Get(ctx, whole.ID)
		}
	}
	live, err := LoadLive(ctx, c, category, draft)
	if err != nil {
		return nil, err
	}
	return live[0], nil
}
