package schemas

// Vector is a unit-length embedding in int8: component i is Scale * Values[i].
// The zero value means that there is none.
type Vector struct {
	Scale  float32
	Values []int8
}

// Vectors holds a memory's embeddings by the vec.Key of the text that each was
// made from, so that unchanged text keeps its vector through an edit.
type Vectors map[uint64]Vector
