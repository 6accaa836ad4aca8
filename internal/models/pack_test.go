package models

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestAPackThatWasCutShortIsNotRead(t *testing.T) {
	var content bytes.Buffer
	w, path := newPackWriter(&content, spec{}), filepath.Join(t.TempDir(), "pack")
	w.add("first", []byte{1})
	w.add("second", []byte{2})
	if err := errors.Join(w.finish(), os.WriteFile(path, content.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	p := must(openPack(path))
	defer p.close()
	if err := errors.Join(p.mapFile(), p.mapping.enter()); err != nil || p.mapping.bytes[sectionAlign] != 2 {
		t.Fatalf("the second section is not on its own line: %v", err)
	}
	p.mapping.leave()
	if err := os.Truncate(path, 1); err != nil {
		t.Fatal(err)
	}
	if err := p.mapping.enter(); !errors.Is(err, errCorrupt) {
		t.Errorf("got %v", err)
	}
}
