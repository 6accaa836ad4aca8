package paths

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gyrus/internal/markdown"
	"gyrus/internal/store"
	"gyrus/schemas"
)

// NewLink returns a note's link, not yet resolved.
func NewLink(source schemas.ID, sourceKey string, link markdown.Link) store.Link {
	return store.Link{SourceID: source, SourceKey: sourceKey, Target: link.Target, Relative: link.Relative, Name: LinkName(link.Target)}
}

// candidate is a File that links may lead to. Its stem is its path in the form of Fold, without a note's extension.
type candidate struct {
	id        schemas.ID
	key, stem string
}

// Directory holds the Files that links may lead to, by their names and by their aliases.
type Directory struct{ named, aliased map[string][]candidate }

// NewDirectory returns the directory of some Files.
func NewDirectory(found []store.NamedFile) Directory {
	d := Directory{map[string][]candidate{}, map[string][]candidate{}}
	for _, file := range found {
		list := d.aliased
		if LinkName(file.Key) == file.Name {
			list = d.named
		}
		list[file.Name] = append(list[file.Name], candidate{file.ID, file.Key, Fold(Stem(file.Key))})
	}
	return d
}

// Resolve returns the File that a link leads to, or the zero id.
func (d Directory) Resolve(link store.Link) schemas.ID {
	return choose(link, d.named[link.Name], d.aliased[AliasOf(link)])
}

// AliasOf returns the alias that a link would name. Unlike a file's name, one may hold slashes.
func AliasOf(link store.Link) string { return Fold(strings.Trim(Stem(link.Target), "/")) }

// choose returns the File that a link leads to, as Obsidian chooses: the one at that path from the vault's
// root or from the note's folder, then the nearest whose path ends so. Failing those, it is one with that alias.
func choose(link store.Link, named, aliased []candidate) schemas.ID {
	target, folder := Fold(Stem(link.Target)), path.Dir(Fold(link.SourceKey))
	exact := []string{path.Join("/", target)[1:], path.Join(folder, target)}
	switch {
	case strings.HasPrefix(target, "/"):
		exact = exact[:1]
	case strings.HasPrefix(target, "./") || strings.HasPrefix(target, "../"):
		exact = exact[1:]
	case link.Relative:
		slices.Reverse(exact)
	}
	ending, inside := "/"+target, folder+"/"
	var best candidate
	bestRank := -1
	consider := func(c candidate, rank int) {
		if bestRank < 0 || cmp.Or(rank-bestRank, len(c.key)-len(best.key), strings.Compare(c.key, best.key)) < 0 {
			best, bestRank = c, rank
		}
	}
	for _, c := range named {
		if rank := slices.Index(exact, c.stem); rank >= 0 {
			consider(c, rank)
		} else if strings.HasSuffix(c.stem, ending) && strings.HasPrefix(c.stem, inside) {
			consider(c, 2)
		} else if strings.HasSuffix(c.stem, ending) {
			consider(c, 3)
		}
	}
	for _, c := range aliased {
		consider(c, 4)
	}
	return best.id
}

// TargetFor returns the target, in a link's own style, that leads to the File with a key.
func (d Directory) TargetFor(link store.Link, key string) string {
	if !IsMarkdown(link.Target) {
		key = Stem(key)
	}
	if link.Relative || strings.HasPrefix(link.Target, "./") || strings.HasPrefix(link.Target, "../") {
		relative, _ := filepath.Rel(path.Dir(link.SourceKey), key) // Both are clean paths within the vault.
		if !link.Relative && !strings.HasPrefix(relative, "../") {
			return "./" + relative
		}
		return relative
	}
	if short := path.Base(key); !strings.Contains(link.Target, "/") && len(d.named[LinkName(short)]) == 1 {
		return short
	}
	return key
}
