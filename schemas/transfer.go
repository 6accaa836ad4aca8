package schemas

// ImportReport says what an import did.
type ImportReport struct {
	// Imported counts what was added or changed, by a noun such as "note".
	Imported map[string]int `json:"imported"`
	// Unchanged counts what the workspace already had.
	Unchanged int `json:"unchanged"`
	// Skipped is what was left out, Warnings what was not stored as written or needs
	// a look, and Retired what an earlier import took from a line or a file that is gone.
	Skipped  []Remark `json:"skipped"`
	Warnings []Remark `json:"warnings"`
	Retired  []Remark `json:"retired"`
	// AwaitingVectors counts the installation's memories that are found by words only until the server has embedded them.
	AwaitingVectors int `json:"awaiting_vectors"`
}

// Remark is about one file, or one part of it.
type Remark struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}
