package models

import (
	"errors"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// mapping shows a file as memory, without copying it. Its pages count towards the process only while it has users.
type mapping struct {
	file  *os.File
	bytes []byte

	mu    sync.Mutex
	users int
}

// enter must come before the bytes are read, and leave after it if it succeeds.
func (m *mapping) enter() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.bytes == nil {
		return errClosed
	}
	// Reading past the end of a mapped file would end the process.
	if info, err := m.file.Stat(); err != nil || info.Size() != int64(len(m.bytes)) {
		return errors.Join(errCorrupt, err)
	}
	m.users++
	return nil
}

func (m *mapping) leave() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.users--; m.users == 0 && m.bytes != nil {
		_ = unix.Madvise(m.bytes, unix.MADV_DONTNEED) // If it fails, the pages only count for longer.
	}
}

// close ends the mapping. Nobody may be reading it.
func (m *mapping) close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	bytes := m.bytes
	m.bytes = nil
	return unix.Munmap(bytes)
}
