package models

import (
	"bufio"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// packFormat is part of a pack's file name. Raise it when the layout or the
// conversion changes, so that older packs are left alone and not misread.
const packFormat = 4

// A pack file is its sections, then the index, then a trailer: the index's
// offset and a checksum of all that comes before the checksum.
const trailerBytes = 8 + 4

// Each section starts at a multiple of sectionAlign, a line of the processor's cache.
const sectionAlign = 64

// A pack is written and checked chunkBytes at a time. Newer Linux kernels then
// cache it in huge pages, which are ten times quicker to map.
const chunkBytes = 4 << 20

var errCorrupt = errors.New("the cached model is damaged")

type index struct {
	Spec     spec
	Sections map[string]section
}

type section struct{ Offset, Bytes int64 }

// pack is an open, verified pack file. Sections are read on demand,
// so that the word tables cost the process no memory at all.
type pack struct {
	index
	file *os.File
	size int64
	// mapping is nil except for a streamed model.
	mapping *mapping
}

type element interface {
	byte | int8 | ~uint16 | int32 | uint32 | float32
}

// bytesOf views values as memory. Every supported processor is little-endian,
// like safetensors files.
func bytesOf[T element](values []T) []byte {
	var zero T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(zero)))
}

func openPack(path string) (*pack, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	p := &pack{file: file}
	if err := p.verify(); err != nil {
		return nil, errors.Join(fmt.Errorf("%w: %w", errCorrupt, err), file.Close())
	}
	return p, nil
}

// verify checks the whole file and loads the index.
func (p *pack) verify() error {
	info, err := p.file.Stat()
	if err != nil {
		return err
	}
	p.size = info.Size()
	var trailer [trailerBytes]byte
	if _, err := p.file.ReadAt(trailer[:], info.Size()-trailerBytes); err != nil {
		return err
	}
	sum := crc32.NewIEEE()
	if _, err := io.CopyBuffer(sum, io.NewSectionReader(p.file, 0, info.Size()-4), make([]byte, chunkBytes)); err != nil {
		return err
	}
	if sum.Sum32() != binary.LittleEndian.Uint32(trailer[8:]) {
		return errors.New("wrong checksum")
	}
	offset := int64(binary.LittleEndian.Uint64(trailer[:]))
	return gob.NewDecoder(io.NewSectionReader(p.file, offset, info.Size()-offset)).Decode(&p.index)
}

// read fills into from a section, starting at the given byte of it.
func (p *pack) read(name string, from int, into []byte) error {
	s, ok := p.Sections[name]
	if !ok || int64(from+len(into)) > s.Bytes {
		return fmt.Errorf("the model's %s is missing or too small", name)
	}
	_, err := p.file.ReadAt(into, s.Offset+int64(from))
	return err
}

// mapFile gives the pack its mapping.
func (p *pack) mapFile() error {
	bytes, err := unix.Mmap(int(p.file.Fd()), 0, int(p.size), unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return fmt.Errorf("mapping the cached model: %w", err)
	}
	p.mapping = &mapping{file: p.file, bytes: bytes}
	return nil
}

func (p *pack) close() (err error) {
	if p.mapping != nil {
		err = p.mapping.close()
	}
	return errors.Join(err, p.file.Close())
}

// packWriter writes a pack. A write error is kept, and reported by finish.
type packWriter struct {
	index
	out    *bufio.Writer
	offset int64
	sum    uint32
}

func newPackWriter(out io.Writer, spec spec) *packWriter {
	return &packWriter{index: index{spec, map[string]section{}}, out: bufio.NewWriterSize(out, chunkBytes)}
}

func (w *packWriter) Write(data []byte) (int, error) {
	w.offset += int64(len(data))
	w.sum = crc32.Update(w.sum, crc32.IEEETable, data)
	return w.out.Write(data)
}

// add starts a section, or extends the one that was added last.
func (w *packWriter) add(name string, data []byte) {
	s, ok := w.Sections[name]
	if !ok {
		_, _ = w.Write(make([]byte, -w.offset&(sectionAlign-1))) // bufio keeps the error for Flush
		s.Offset = w.offset
	}
	s.Bytes += int64(len(data))
	w.Sections[name] = s
	_, _ = w.Write(data) // bufio keeps the error for Flush
}

func (w *packWriter) finish() error {
	offset := w.offset
	if err := gob.NewEncoder(w).Encode(w.index); err != nil {
		return err
	}
	return errors.Join(binary.Write(w, binary.LittleEndian, offset), binary.Write(w.out, binary.LittleEndian, w.sum), w.out.Flush())
}
