package auth

import (
	"slices"

	"gyrus/schemas"
)

var levels = []schemas.Level{schemas.Read, schemas.Write, schemas.Manage}

// Allows reports whether a level includes another.
func Allows(level, needed schemas.Level) bool {
	return slices.Index(levels, level) >= slices.Index(levels, needed)
}

// LevelIn is what a caller may do in a workspace: its own level, or no more than read if its user is a viewer there.
func LevelIn(caller schemas.Caller, w schemas.Workspace) schemas.Level {
	if w.Role == schemas.Viewer && Allows(caller.Level, schemas.Read) {
		return schemas.Read
	}
	return caller.Level
}
