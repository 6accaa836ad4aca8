package models

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// source is where a model comes from.
type source struct {
	name     string
	isFolder bool
	// key is the name of a Hugging Face model, or a digest of a folder.
	key func() string
	// pin is what its files must match. It is zero if any files will do.
	pin pin
	// adapter is merged into it, if not empty.
	adapter string
	// streamed is set for a model that seldom runs. It takes no memory: it is given
	// another's tokens, and reads its weights from the file cache.
	streamed bool
}

func newSource(name string) source {
	info, err := os.Stat(name)
	isHubName := regexp.MustCompile(`^(\w[\w.-]*/)?\w[\w.-]*$`).MatchString(name)
	if isHubName && (err != nil || !info.IsDir()) {
		return source{name: name, pin: pinOf(name), key: func() string { return name }}
	}
	return source{name: name, isFolder: true, key: sync.OnceValue(func() string { return folderKey(name) })}
}

// judgeSource is a judge, with its base model taken from the named place, if there is one.
func judgeSource(name, base, adapter string) source {
	src := newSource(cmp.Or(name, base))
	src.pin, src.adapter = pinOf(base), adapter
	return src
}

func secondJudgeSource(name string) source {
	src := judgeSource(name, SecondJudgeBase, secondJudgeAdapter)
	src.streamed = true
	return src
}

// keyFixesContent is false for a model that its publisher may change under the same name.
func (s source) keyFixesContent() bool { return s.isFolder || s.pin.model != "" }

// packName is the name of the source's pack in the cache.
func (s source) packName() string {
	name := url.QueryEscape(s.key())
	if s.adapter != "" {
		name += "." + adapterDigest(s.adapter)
	}
	return fmt.Sprintf("%s.v%d.pack", name, packFormat)
}

func adapterDigest(adapter string) string {
	digest := sha256.New()
	_, _ = io.Copy(digest, strings.NewReader(adapter)) // neither side can fail
	return fmt.Sprintf("%x", digest.Sum(nil)[:8])
}

func folderKey(dir string) string { return "folder:" + contentDigest(dir, folderName(dir)) }

// contentDigest digests what decides the vectors of the model in dir. Each file
// counts by its length and CRC, which is quick enough to do at every start. A
// file that cannot be read counts as absent, and loading reports it.
//
// Vectors are stored under this digest: a change to it embeds them all again.
func contentDigest(dir, model string) string {
	digest := sha256.New()
	query, _ := familyPrefixes(model)
	digest.Write([]byte(query))
	for _, name := range []string{fileConfig, fileTokenizer, fileWeights, fileWindow, filePooling, filePrompts} {
		if file, err := os.Open(filepath.Join(dir, name)); err == nil {
			sum := crc32.NewIEEE()
			size, _ := io.Copy(sum, file)
			_ = file.Close()
			digest.Write(fmt.Appendln(nil, name, size, sum.Sum32()))
		}
	}
	if misreadBefore(dir) {
		digest.Write([]byte("read correctly"))
	}
	return fmt.Sprintf("%x", digest.Sum(nil)[:8])
}

// misreadBefore reports whether Gyrus 0.1.0 made wrong vectors with the model in
// dir. It knew only two kinds of pooling, and dropped the rarer words if the
// tokenizer stated no type.
func misreadBefore(dir string) bool {
	var kind tokenizerKind
	_, poolingChanged, _ := readPooling(dir)
	return poolingChanged || (readJSON(dir, fileTokenizer, &kind) == nil && kind.Model.Type == "")
}

// folderName is the model's name as far as its folder tells it.
func folderName(dir string) string {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	// Hugging Face's cache keeps a model in models--OWNER--NAME/snapshots/COMMIT.
	if parent := filepath.Dir(dir); filepath.Base(parent) == "snapshots" {
		dir = filepath.Dir(parent)
	}
	return filepath.Base(dir)
}
