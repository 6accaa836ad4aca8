package qdrant

import (
	"context"
	"slices"

	pb "github.com/qdrant/go-client/qdrant"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"gyrus/internal/parse"
	"gyrus/internal/termcount"
	"gyrus/internal/text"
	"gyrus/schemas"
)

// pointsPerRequest keeps a request within a few megabytes.
const pointsPerRequest = 256

func (t tenant) owns() *pb.Condition { return pb.NewMatch(fieldWorkspace, schemas.ID(t).String()) }

// markID is the id of the point that holds the mark. That point belongs to no workspace's partition.
func (t tenant) markID() *pb.PointId { return pb.NewID(schemas.ID(t).String()) }

func all(conditions ...*pb.Condition) *pb.Filter { return &pb.Filter{Must: conditions} }

// Marks returns at most limit marks, in order, from a workspace's id on.
func (s *Store) Marks(ctx context.Context, from schemas.ID, limit int) ([]schemas.Mark, error) {
	found, err := s.points.Scroll(ctx, &pb.ScrollPoints{
		CollectionName: s.collection, Filter: all(pb.NewMatch(fieldIs, isMark)), Offset: tenant(from).markID(), Limit: new(uint32(limit)),
		WithPayload: pb.NewWithPayload(true),
	})
	return marksOf(found.GetResult(), err)
}

// Mark returns a workspace's mark, which has no generation if there is none.
func (s *Store) Mark(ctx context.Context, workspace schemas.ID) (schemas.Mark, error) {
	found, err := s.points.Get(ctx, &pb.GetPoints{CollectionName: s.collection, Ids: []*pb.PointId{tenant(workspace).markID()}, WithPayload: pb.NewWithPayload(true)})
	marks, err := marksOf(found.GetResult(), err)
	if len(marks) == 0 {
		return schemas.Mark{Workspace: workspace}, err
	}
	return marks[0], nil
}

// marksOf reads marks. A collection that is not there has none.
func marksOf(points []*pb.RetrievedPoint, err error) ([]schemas.Mark, error) {
	if status.Code(err) == codes.NotFound {
		return nil, nil
	}
	marks := make([]schemas.Mark, len(points))
	for i, point := range points {
		marks[i] = schemas.Mark{
			Workspace:  parse.ID(point.GetId().GetUuid()),
			Generation: parse.ID(point.GetPayload()[fieldGeneration].GetStringValue()),
			Stamp:      point.GetPayload()[fieldStamp].GetIntegerValue(),
		}
	}
	return marks, err
}

// update runs operations in order, and returns once searches see them.
func (s *Store) update(ctx context.Context, operations ...*pb.PointsUpdateOperation) error {
	_, err := s.points.UpdateBatch(ctx, &pb.UpdateBatchPoints{CollectionName: s.collection, Wait: new(true), Operations: operations})
	return err
}

func upsert(points ...*pb.PointStruct) *pb.PointsUpdateOperation {
	return pb.NewPointsUpdateUpsert(&pb.PointsUpdateOperation_PointStructList{Points: points})
}

func remove(filter *pb.Filter) *pb.PointsUpdateOperation {
	return pb.NewPointsUpdateDeletePoints(&pb.PointsUpdateOperation_DeletePoints{Points: pb.NewPointsSelectorFilter(filter)})
}

// Reset empties a workspace's copy, and leaves a mark unless it has no generation.
func (s *Store) Reset(ctx context.Context, mark schemas.Mark) error {
	if err := s.prepare(ctx, 0); err != nil {
		return err
	}
	t := tenant(mark.Workspace)
	put := func(generation schemas.ID) *pb.PointsUpdateOperation {
		return upsert(&pb.PointStruct{Id: t.markID(), Vectors: pb.NewVectorsMap(nil), Payload: pb.NewValueMap(map[string]any{
			fieldIs: isMark, fieldGeneration: generation.String(), fieldStamp: 0,
		})})
	}
	last := put(mark.Generation)
	if mark.Generation == (schemas.ID{}) {
		last = remove(all(pb.NewHasID(t.markID())))
	}
	return s.update(ctx, put(schemas.ID{}), remove(all(t.owns())), last)
}

// Apply replaces what the copy holds of a batch's memories, and then moves its
// mark. It takes the workspace's counts so far, and returns each memory's part in them.
func (s *Store) Apply(ctx context.Context, batch schemas.Batch, model string, counts schemas.TermCounts) ([]schemas.TermTally, error) {
	t := tenant(batch.Workspace)
	var analyzer text.Analyzer
	var items []*item
	tallies := make([]schemas.TermTally, len(batch.Memories))
	for i, m := range batch.Memories {
		own := t.items(&analyzer, m, model)
		items, tallies[i] = append(items, own...), tally(m.ID, own)
		termcount.Add(&counts, tallies[i], 1)
	}
	size := 0
	for _, it := range items {
		size = max(size, len(it.vector.Values))
	}
	// A process's first batch also adds the indexes that an older collection lacks.
	if known := int(s.dimensions.Load()); known == 0 || size != 0 && size != known {
		if err := s.prepare(ctx, size); err != nil {
			return nil, err
		}
	}

	// Old points go only after the new ones are in, so that no search finds a memory missing.
	var pending []*pb.PointsUpdateOperation
	var kept []*pb.PointId
	for chunk := range slices.Chunk(items, pointsPerRequest) {
		points := make([]*pb.PointStruct, len(chunk))
		for i, it := range chunk {
			var err error
			if points[i], err = t.point(it, float32(termcount.MeanLength(counts))); err != nil {
				return nil, err
			}
			kept = append(kept, points[i].Id)
		}
		if pending = append(pending, upsert(points...)); len(chunk) == pointsPerRequest {
			if err := s.update(ctx, pending...); err != nil {
				return nil, s.recheck(err)
			}
			pending = nil
		}
	}
	if len(batch.Memories) > 0 {
		pending = append(pending, remove(&pb.Filter{
			Must:    []*pb.Condition{pb.NewMatchInts(fieldKeys, t.memoryKeys(schemas.IDsOf(batch.Memories))...), t.owns()},
			MustNot: []*pb.Condition{pb.NewHasID(kept...)},
		}))
	}
	// A mark that was lost meanwhile stays lost. A batch that comes late moves it back, and so has what followed applied again.
	unbroken := all(pb.NewHasID(t.markID()), pb.NewMatch(fieldGeneration, batch.Generation.String()),
		pb.NewRange(fieldStamp, &pb.Range{Gte: new(float64(batch.After))}))
	return tallies, s.recheck(s.update(ctx, append(pending, pb.NewPointsUpdateSetPayload(&pb.PointsUpdateOperation_SetPayload{
		Payload: map[string]*pb.Value{fieldStamp: pb.NewValueInt(batch.Stamp)}, PointsSelector: pb.NewPointsSelectorFilter(unbroken),
	}))...))
}

// recheck has the next Apply look at the collection if this one was refused: another process may have made it anew.
func (s *Store) recheck(err error) error {
	if status.Code(err) == codes.InvalidArgument {
		s.dimensions.Store(0)
	}
	return err
}

// Compare returns how many points a batch's memories should have, and how many of those the copy lacks or has wrong.
func (s *Store) Compare(ctx context.Context, batch schemas.Batch, model string) (expected, wrong int, err error) {
	t := tenant(batch.Workspace)
	var analyzer text.Analyzer
	var ids []*pb.PointId
	want := map[string]string{}
	for _, m := range batch.Memories {
		for _, it := range t.items(&analyzer, m, model) {
			id := t.pointID(it.ref())
			if want[id.GetUuid()], err = it.pack(); err != nil {
				return 0, 0, err
			}
			ids = append(ids, id)
		}
	}
	wrong = len(ids)
	for chunk := range slices.Chunk(ids, pointsPerRequest) {
		found, err := s.points.Get(ctx, &pb.GetPoints{CollectionName: s.collection, Ids: chunk, WithPayload: pb.NewWithPayloadInclude(fieldItem)})
		if err != nil && status.Code(err) != codes.NotFound {
			return 0, 0, err
		}
		for _, point := range found.GetResult() {
			if point.GetPayload()[fieldItem].GetStringValue() == want[point.GetId().GetUuid()] {
				wrong--
			}
		}
	}
	return len(ids), wrong, nil
}

// Count returns the number of a workspace's points.
func (s *Store) Count(ctx context.Context, workspace schemas.ID) (int, error) {
	found, err := s.points.Count(ctx, &pb.CountPoints{CollectionName: s.collection, Filter: all(tenant(workspace).owns()), Exact: new(true)})
	if status.Code(err) == codes.NotFound {
		return 0, nil
	}
	return int(found.GetResult().GetCount()), err
}
