package schemas

// MirrorJob brings Qdrant and Neo4j up to date with one workspace.
type MirrorJob struct {
	Workspace ID `json:"workspace"`
}

// Kind names the job in the queue.
func (MirrorJob) Kind() string { return "mirror" }

// MirrorSweepJob finds the workspaces whose copies are behind, lost or left over.
type MirrorSweepJob struct{}

// Kind names the job in the queue.
func (MirrorSweepJob) Kind() string { return "mirror_sweep" }

// Mark says what a store outside Postgres holds of a workspace. It is kept in
// that store, so it is lost or restored together with what it describes.
type Mark struct {
	Workspace ID
	// Generation changes each time that the copy is started afresh. It is zero if there is no copy.
	Generation ID
	// Stamp is the latest change that the copy includes.
	Stamp int64
}

// Batch is a workspace's changes from one stamp to another.
type Batch struct {
	// Mark is where the batch leads, and After where it starts.
	Mark
	After int64
	// Memories are distinct, and may be tombstones.
	Memories []*Memory
	// Edges are all the relations that have one of Memories at either end.
	Edges []Edge
}

// TermTally is what one memory adds to its workspace's TermCounts.
type TermTally struct {
	Memory ID
	// Entries counts its passages, and Length their terms.
	Entries, Length int
	// Terms has each term's hash, once for each passage that has the term.
	Terms []int32
}

// TermCounts are the statistics of one workspace that BM25 needs.
type TermCounts struct {
	Entries, Length int
	// Having counts the entries that have a term, by the term's hash.
	Having map[int32]int
}

// IDsOf returns the ids of memories, in a slice that is never nil.
func IDsOf(memories []*Memory) []ID {
	ids := make([]ID, len(memories))
	for i, m := range memories {
		ids[i] = m.ID
	}
	return ids
}
