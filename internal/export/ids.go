package export

import (
	"bytes"
	"crypto/sha256"
	"encoding/json/jsontext"
	"errors"
	"io"
	"slices"
	"strings"

	"gyrus/internal/parse"
	"gyrus/internal/store"
	"gyrus/schemas"
)

// renaming gives the ids of an export those that they have in a workspace. Ids are unique in
// a database, so a copy beside the original needs others. They keep their order, and are the same on every run.
type renaming struct {
	workspace schemas.ID
	// mask flips some of an id's random bits. It is zero if the ids are kept.
	mask schemas.ID
}

// copying returns the renaming for a copy of one workspace in another. A copy back has the first ids again.
func copying(from, to schemas.ID) renaming {
	const firstRandom = 9
	r, one, other := renaming{workspace: to}, sha256.Sum256(from[:]), sha256.Sum256(to[:])
	for i := firstRandom; i < len(r.mask); i++ {
		r.mask[i] = one[i] ^ other[i]
	}
	return r
}

func (r renaming) of(id schemas.ID) schemas.ID {
	for i := 0; i < len(id) && id != (schemas.ID{}); i++ {
		id[i] ^= r.mask[i]
	}
	return id
}

// namesOurs reports whether a key's values, in a kind of record, are ids of things in the workspace.
func namesOurs(kind, key string) bool {
	if slices.Contains([]string{"session_id", "author_id", "actor_id"}, key) || kind == store.SessionRecord && key == "id" {
		return false
	}
	return slices.Contains([]string{"id", "from", "to", "thread", "source_refs", "drawn_until"}, key) || strings.HasSuffix(key, "_id") || strings.HasSuffix(key, "_ids")
}

// apply renames the ids of a record in place. An id within a text stays as it is.
func (r renaming) apply(kind string, value []byte) error {
	const quotedID = len(`"00000000-0000-0000-0000-000000000000"`)
	decoder, key := jsontext.NewDecoder(bytes.NewReader(value)), ""
	for {
		start := decoder.InputOffset()
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if token.Kind() != '"' {
			continue
		}
		if within, read := decoder.StackIndex(decoder.StackDepth()); within == '{' && read%2 == 1 {
			key = token.String()
			continue
		}
		quoted := bytes.TrimLeft(value[start:decoder.InputOffset()], ":, \t")
		if len(quoted) != quotedID || !namesOurs(kind, key) {
			continue
		}
		if id := parse.ID(token.String()); key == "workspace_id" {
			copy(quoted[1:], r.workspace.String())
		} else if id != (schemas.ID{}) {
			copy(quoted[1:], r.of(id).String())
		}
	}
}
