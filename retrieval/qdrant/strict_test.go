package qdrant

import (
	"context"
	"testing"
	"time"

	pb "github.com/qdrant/go-client/qdrant"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"

	"gyrus/retrieval"
	"gyrus/schemas"
)

// strictServer stands in for Qdrant in strict mode, for where the real one is not installed. It
// stores no points, and refuses a condition on a field that has no index of the kind that it needs.
type strictServer struct {
	indexes map[string]*pb.PayloadIndexParams
	// filtered are the fields that conditions have named.
	filtered map[string]bool
}

func (s *strictServer) answer(_ context.Context, _ string, request, reply any, _ *grpc.ClientConn, _ grpc.UnaryInvoker, _ ...grpc.CallOption) error {
	switch request := request.(type) {
	case *pb.CreateFieldIndexCollection:
		s.indexes[request.FieldName] = request.FieldIndexParams
	case *pb.GetCollectionInfoRequest:
		info := &pb.CollectionInfo{PayloadSchema: map[string]*pb.PayloadSchemaInfo{}}
		for field, params := range s.indexes {
			info.PayloadSchema[field] = &pb.PayloadSchemaInfo{Params: params}
		}
		reply.(*pb.GetCollectionInfoResponse).Result = info
	}
	return protorange.Range(request.(proto.Message).ProtoReflect(), func(path protopath.Values) error {
		if part, ok := path.Index(-1).Value.Interface().(interface{ Interface() proto.Message }); ok {
			if condition, ok := part.Interface().(*pb.FieldCondition); ok {
				return s.check(condition)
			}
		}
		return nil
	})
}

func (s *strictServer) check(condition *pb.FieldCondition) error {
	s.filtered[condition.Key] = true
	index := s.indexes[condition.Key]
	indexed := index.GetIntegerIndexParams().GetRange()
	switch condition.GetMatch().GetMatchValue().(type) {
	case *pb.Match_Keyword, *pb.Match_Keywords:
		indexed = index.GetKeywordIndexParams() != nil
	case *pb.Match_Integer, *pb.Match_Integers:
		indexed = index.GetIntegerIndexParams().GetLookup()
	}
	if !indexed {
		return status.Errorf(codes.InvalidArgument, "Index required but not found for %q", condition.Key)
	}
	return nil
}

func TestEveryFilterHasItsIndex(t *testing.T) {
	ctx, server := t.Context(), &strictServer{indexes: map[string]*pb.PayloadIndexParams{}, filtered: map[string]bool{}}
	must := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	// The interceptor answers every call, so nothing is dialled.
	conn, err := grpc.NewClient("passthrough:///none", grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithUnaryInterceptor(server.answer))
	must(conn, err)
	client := pb.NewGrpcClientFromConn(conn)
	s, mark := &Store{client: client, points: client.Points()}, schemas.Mark{Workspace: schemas.NewID(), Generation: schemas.NewID()}
	defer s.Close()

	// The batch comes first and has no vectors, as after an upgrade of a collection that lacks the indexes.
	must(s.Apply(ctx, schemas.Batch{Mark: mark, Memories: []*schemas.Memory{{ID: schemas.NewID(), Forgotten: true}}}, "", schemas.TermCounts{}))
	must(nil, s.Reset(ctx, mark))
	must(s.Marks(ctx, schemas.ID{}, 1))
	must(s.Count(ctx, mark.Workspace))

	view := &View{Store: s, Workspace: mark.Workspace, Tail: &Tail{}}
	view.Count = func(context.Context, schemas.ID, []int32, []schemas.ID) (schemas.TermCounts, []schemas.ID, error) {
		return schemas.TermCounts{Entries: 1, Length: 1, Having: map[int32]int{}}, nil, nil
	}
	now := time.Now()
	period := schemas.Period{From: now, Until: now.Add(time.Hour)}
	must(view.Candidates(ctx, retrieval.Query{
		Terms: []retrieval.Term{{Text: "port"}}, Depth: 10, Focus: []retrieval.Focus{{Kind: schemas.Fact, During: []schemas.Period{period}}},
		Filter: retrieval.Filter{Kinds: []schemas.Kind{schemas.Fact}, Tags: []string{"ops"}, AsOf: now, Range: schemas.Range{Instants: period, Days: period}},
	}))
	must(view.NearestClaims(ctx, schemas.Fact, []retrieval.ClaimQuery{{Text: "The port is 80."}}, 1))

	for field := range server.indexes {
		if !server.filtered[field] {
			t.Errorf("no filter named the indexed field %s", field)
		}
	}
}
