package schemas

// Kind is the sort of thing that a memory holds.
type Kind string

// The kinds, named for their labels.
const (
	Fact    Kind = "semantic"
	Routine Kind = "procedural"
	Moment  Kind = "episodic"
	File    Kind = "reference"
)

// Kinds lists every kind.
var Kinds = []Kind{Fact, Routine, Moment, File}

var labels = map[Kind]string{Fact: "Fact", Routine: "Routine", Moment: "Moment", File: "File"}

// Label is the name that people see.
func (k Kind) Label() string { return labels[k] }

// HasClaims reports whether the gate judges this kind claim by claim.
func (k Kind) HasClaims() bool { return k == Fact || k == Routine }
