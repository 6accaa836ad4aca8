package localpg

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestServeInLongPrivateFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "private", strings.Repeat("long name ", 12))
	release, err := Claim(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	if _, err := Claim(dir); err == nil {
		t.Error("a served folder was claimed again")
	}
	s, err := Open(t.Context(), Config{Dir: dir, Throwaway: true})
	if err != nil {
		t.Fatal(err)
	}
	if !s.cluster.answers(t.Context()) {
		t.Error("Postgres does not answer")
	}
	if err := s.Close(); err != nil || s.cluster.answers(t.Context()) {
		t.Errorf("Close did not stop Postgres cleanly: %v", err)
	}
}

func TestAnOldPostgresIsPassedOver(t *testing.T) {
	old, dir := t.TempDir(), t.TempDir()
	data := filepath.Join(dir, "postgres", "data")
	program := []byte("#!/bin/sh\necho 'postgres (PostgreSQL) 12.22 (Ubuntu 12.22-0ubuntu0.20.04.4)'\n")
	if err := errors.Join(
		os.WriteFile(filepath.Join(old, "postgres"), program, 0o700), os.WriteFile(filepath.Join(old, "initdb"), program, 0o700),
		os.MkdirAll(data, 0o700), os.WriteFile(filepath.Join(data, "PG_VERSION"), []byte("12\n"), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", old+":"+os.Getenv("PATH"))
	s, err := Open(t.Context(), Config{Dir: dir, Throwaway: true})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if kept, _ := filepath.Glob(data + "-12-*/PG_VERSION"); len(kept) != 1 || !s.cluster.answers(t.Context()) {
		t.Errorf("the old folder is at %v, and the programs are in %s", kept, s.cluster.bin)
	}
}
