package jit

import (
	"encoding/binary"
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/amd64"
)

// tape is a run's address space. The signal handler maps it as it is touched.
type tape struct {
	frame  *amd64.Frame
	memory []byte
	size   int  // of a cell
	capped bool // it is smaller than was asked for
}

func newTape(f *amd64.Frame, code *amd64.Code, d engines.Dialect, start *engines.Tape) (tape, error) {
	if start == nil {
		start = &engines.Tape{}
	}
	size, page := d.Bits()/8, unix.Getpagesize()
	low, high := start.Head, start.Head+1
	if len(start.Cells) > 0 {
		low, high = min(low, start.First), max(high, start.First+len(start.Cells))
	}
	limit, side := code.TapeSize(d)
	first, end := low*size&-page-page, high*size&-page+page // offsets from the origin
	reserve := func() ([]byte, error) {
		return unix.Mmap(-1, 0, 2*int(side)+end-first, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
	}
	memory, err := reserve()
	capped := err != nil
	for err != nil && limit >= amd64.MinTapeLimit {
		less := limit / 4 * 3 & -int64(page)
		limit, side = limit-less, side-less
		memory, err = reserve()
	}
	if err != nil {
		return tape{}, fmt.Errorf("cannot reserve address space for the tape: %w", err)
	}
	t, mapped := tape{f, memory, size, capped}, memory[side:][:end-first]
	if err := unix.Mprotect(mapped, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		_ = t.release()
		return tape{}, fmt.Errorf("mapping the tape: %w", err)
	}
	f.ReserveLow, f.Reserve, f.Limit = address(memory), uint64(len(memory)), uint64(limit)
	f.Low, f.High = address(mapped), address(mapped)+uint64(len(mapped))
	f.Origin = f.Low - uint64(first)
	f.Pointer = f.Origin + uint64(start.Head*size)
	var cell [8]byte
	for i, value := range start.Cells {
		binary.LittleEndian.PutUint64(cell[:], value)
		copy(mapped[(start.First+i)*size-first:], cell[:size])
	}
	return t, nil
}

// snapshot copies the tape, whose head is lag cells from the pointer.
func (t tape) snapshot(lag int64) *engines.Tape {
	f := t.frame
	mapped := t.memory[f.Low-f.ReserveLow : f.High-f.ReserveLow]
	first, head := int(f.Low-f.Origin)/t.size, int(f.Pointer-f.Origin)/t.size+int(lag)
	switch t.size {
	case 1:
		return engines.NewTape(mapped, first, head)
	case 2:
		return engines.NewTape(cells[uint16](mapped), first, head)
	case 4:
		return engines.NewTape(cells[uint32](mapped), first, head)
	}
	return engines.NewTape(cells[uint64](mapped), first, head)
}

func cells[C engines.Cell](memory []byte) []C {
	return unsafe.Slice((*C)(unsafe.Pointer(&memory[0])), len(memory)/int(unsafe.Sizeof(C(0))))
}

func (t tape) release() error { return unix.Munmap(t.memory) }
