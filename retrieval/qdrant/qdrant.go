// Package qdrant keeps a copy of the search index in Qdrant, and answers an
// Index's questions from that copy and the changes that it has yet to apply.
//
// One collection holds every workspace: a point for each passage and claim, and
// one for the workspace's mark. Qdrant's own IDF would count all workspaces
// together, so the terms are weighed here, by each workspace's own counts.
package qdrant

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math"
	"net"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	pb "github.com/qdrant/go-client/qdrant"
	"golang.org/x/sync/singleflight"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"gyrus/schemas"
)

// Config says how to reach Qdrant, and how to make the collection.
type Config struct {
	// URL names the gRPC port. The scheme https uses TLS.
	URL string
	Key string
	// TLS replaces the default, which trusts the system's authorities.
	TLS *tls.Config
	// Shards and Replicas apply when the collection is made. Zero leaves them to Qdrant.
	Shards, Replicas uint32
}

// address checks the URL, and never quotes it: it may hold a secret.
func (c Config) address() (string, credentials.TransportCredentials, error) {
	const restPort, grpcPort = "6333", "6334"
	address, err := url.Parse(c.URL)
	if err != nil || address.Hostname() == "" || address.User != nil || address.Scheme != "http" && address.Scheme != "https" {
		return "", nil, errors.New("the URL should look like http://HOST:6334, or with TLS https://HOST:6334")
	}
	if port := address.Port(); port == "" || port == restPort {
		address.Host = net.JoinHostPort(address.Hostname(), grpcPort)
	}
	if address.Scheme == "https" {
		return address.Host, credentials.NewTLS(c.TLS), nil
	}
	if c.TLS != nil {
		return "", nil, errors.New("a certificate authority is given, so the URL must start with https://")
	}
	return address.Host, insecure.NewCredentials(), nil
}

// Store is one installation's collection. It is safe for concurrent use.
type Store struct {
	config     Config
	client     *pb.GrpcClient
	points     pb.PointsClient
	collection string

	// preparing allows one caller of prepare. dimensions is the size of the dense vectors, as last seen.
	preparing  singleflight.Group
	dimensions atomic.Int64
}

// Collection names an installation's collection.
func Collection(installation schemas.ID) string {
	return "gyrus_" + strings.ReplaceAll(installation.String(), "-", "")
}

// Open returns a store without connecting, so it works while Qdrant is down.
func Open(config Config, installation schemas.ID) (*Store, error) {
	address, transport, err := config.address()
	if err != nil {
		return nil, err
	}
	// By default gRPC would wait up to two minutes to try a lost server again.
	retry := backoff.DefaultConfig
	retry.MaxDelay = 2 * time.Second
	conn, err := grpc.NewClient(address,
		grpc.WithTransportCredentials(transport),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: retry, MinConnectTimeout: 10 * time.Second}),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)),
		grpc.WithUnaryInterceptor(func(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
			if config.Key != "" {
				ctx = metadata.AppendToOutgoingContext(ctx, "api-key", config.Key)
			}
			return invoke(ctx, method, request, reply, conn, options...)
		}))
	if err != nil {
		return nil, err
	}
	client := pb.NewGrpcClientFromConn(conn)
	return &Store{config: config, client: client, points: client.Points(), collection: Collection(installation)}, nil
}

// Close closes the connection.
func (s *Store) Close() error { return s.client.Close() }

// The names of a point's vectors and fields.
const (
	denseVector  = "meaning"
	sparseVector = "terms"

	fieldWorkspace = "workspace"
	// fieldIs holds labels that many points share, and fieldKeys hashes that few do.
	fieldIs, fieldKeys                   = "is", "keys"
	fieldFrom, fieldUntil, fieldOccurred = "from", "until", "occurred"
	fieldInstant                         = "instant"
	fieldItem, fieldStamp                = "item", "stamp"
	fieldGeneration                      = "generation"
)

// dimensionsDefault is the default embedder's. It stands in until the first vector comes.
const dimensionsDefault = 384

// Drop deletes the collection. The next Reset makes it again.
func (s *Store) Drop(ctx context.Context) error {
	_, err := s.client.Collections().Delete(ctx, &pb.DeleteCollection{CollectionName: s.collection})
	return err
}

// prepare makes the collection and its indexes, if they are missing. Unless
// dimensions is 0, it replaces a collection of another size. That loses every
// mark, so every workspace is then rebuilt. Callers at the same time share one call.
func (s *Store) prepare(ctx context.Context, dimensions int) error {
	for {
		_, err, _ := s.preparing.Do("", func() (any, error) { return nil, s.setUp(ctx, dimensions) })
		if err != nil || dimensions == 0 || dimensions == int(s.dimensions.Load()) {
			return err
		}
	}
}

func (s *Store) setUp(ctx context.Context, dimensions int) error {
	found, err := s.client.Collections().Get(ctx, &pb.GetCollectionInfoRequest{CollectionName: s.collection})
	if err != nil && status.Code(err) != codes.NotFound {
		return err
	}
	info := found.GetResult()
	size := int(info.GetConfig().GetParams().GetVectorsConfig().GetParamsMap().GetMap()[denseVector].GetSize())
	if info != nil && dimensions != 0 && dimensions != size {
		if err := s.Drop(ctx); err != nil {
			return err
		}
		info = nil
	}
	if info == nil {
		size = cmp.Or(dimensions, int(s.dimensions.Load()), dimensionsDefault)
		if err := s.create(ctx, size); err != nil && status.Code(err) != codes.AlreadyExists {
			return fmt.Errorf("create the collection: %w", err)
		}
	}
	for _, index := range fieldIndexes() {
		if info.GetPayloadSchema()[index.FieldName] == nil {
			index.CollectionName, index.Wait = s.collection, new(true)
			if _, err := s.points.CreateFieldIndex(ctx, index); err != nil {
				return fmt.Errorf("index the field %s: %w", index.FieldName, err)
			}
		}
	}
	s.dimensions.Store(int64(size))
	return nil
}

// create makes a collection that keeps only the quantized vectors and their graphs in memory.
func (s *Store) create(ctx context.Context, dimensions int) error {
	request := &pb.CreateCollection{
		CollectionName: s.collection, OnDiskPayload: new(true),
		VectorsConfig: pb.NewVectorsConfigMap(map[string]*pb.VectorParams{denseVector: {
			Size: uint64(dimensions), Distance: pb.Distance_Dot, Datatype: new(pb.Datatype_Float16), OnDisk: new(true),
		}}),
		SparseVectorsConfig: pb.NewSparseVectorsConfig(map[string]*pb.SparseVectorParams{sparseVector: {Index: &pb.SparseIndexConfig{OnDisk: new(true)}}}),
		QuantizationConfig:  pb.NewQuantizationScalar(&pb.ScalarQuantization{Type: pb.QuantizationType_Int8, AlwaysRam: new(true)}),
		// No search crosses workspaces, so each has its own graph and there is none for the whole.
		HnswConfig: &pb.HnswConfigDiff{M: new(uint64(0)), PayloadM: new(uint64(16))},
	}
	if s.config.Shards > 0 {
		request.ShardNumber = &s.config.Shards
	}
	if s.config.Replicas > 0 {
		request.ReplicationFactor = &s.config.Replicas
	}
	_, err := s.client.Collections().Create(ctx, request)
	return err
}

// fieldIndexes covers every field that a filter names. In strict mode, the default on Qdrant Cloud, any other is refused.
func fieldIndexes() []*pb.CreateFieldIndexCollection {
	keyword := func(field string, tenant bool) *pb.CreateFieldIndexCollection {
		return &pb.CreateFieldIndexCollection{FieldName: field, FieldType: new(pb.FieldType_FieldTypeKeyword),
			FieldIndexParams: pb.NewPayloadIndexParamsKeyword(&pb.KeywordIndexParams{IsTenant: &tenant, EnableHnsw: &tenant})}
	}
	integer := func(field string, ranged bool) *pb.CreateFieldIndexCollection {
		return &pb.CreateFieldIndexCollection{FieldName: field, FieldType: new(pb.FieldType_FieldTypeInteger),
			FieldIndexParams: pb.NewPayloadIndexParamsInt(&pb.IntegerIndexParams{Lookup: new(!ranged), Range: &ranged, OnDisk: new(true), EnableHnsw: new(false)})}
	}
	return []*pb.CreateFieldIndexCollection{
		keyword(fieldWorkspace, true), keyword(fieldIs, false),
		integer(fieldKeys, false), integer(fieldFrom, true), integer(fieldUntil, true), integer(fieldOccurred, true),
		integer(fieldInstant, true),
		keyword(fieldGeneration, false), integer(fieldStamp, true),
	}
}
