package jit

import (
	"encoding/binary"
	"errors"
	"fmt"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/amd64"
)

// tape is a run's address space. The signal handler maps it as it is touched.
type tape struct {
	space
	size int // of a cell
}

// space is a reservation, of which first is mapped from the start.
type space struct {
	memory, first []byte
	short         int64 // how much less there is on each side than was asked for
}

// idleSpace is a blank space that a short run has left for the next. Reserving
// and mapping one costs more than all the rest of such a run.
var idleSpace atomic.Pointer[space]

// reserve returns a space with about side bytes on each side of a first part of
// the given length. If the system refuses, it gives up some of limit.
func reserve(length int, side, limit int64) (space, error) {
	const round = 1 << 20 // so that programs can share
	side = (side + round - 1) &^ (round - 1)
	if idle := idleSpace.Swap(nil); idle != nil {
		if len(idle.first) == length && len(idle.memory) == 2*int(side)+length {
			return *idle, nil
		}
		if err := unix.Munmap(idle.memory); err != nil {
			return space{}, err
		}
	}
	var s space
	for {
		var err error
		s.memory, err = unix.Mmap(-1, 0, 2*int(side-s.short)+length, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
		if err == nil {
			break
		} else if limit-s.short < amd64.MinTapeLimit {
			return s, fmt.Errorf("cannot reserve address space for the tape: %w", err)
		}
		s.short += (limit - s.short) / 4 * 3 & -int64(unix.Getpagesize())
	}
	s.first = s.memory[side-s.short:][:length]
	if err := unix.Mprotect(s.first, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		return s, errors.Join(fmt.Errorf("mapping the tape: %w", err), unix.Munmap(s.memory))
	}
	return s, nil
}

func newTape(f *amd64.Frame, code *amd64.Code, d engines.Dialect, start *engines.Tape) (tape, error) {
	if start == nil {
		start = &engines.Tape{}
	}
	size, page := d.Bits()/8, unix.Getpagesize()
	low, high := start.Extent()
	limit, side := code.TapeSize(d)
	first, end := low*size&-page-page, high*size&-page+page // offsets from the origin
	s, err := reserve(end-first, side, limit)
	if err != nil {
		return tape{}, err
	}
	f.ReserveLow, f.Reserve, f.Limit = address(s.memory), uint64(len(s.memory)), uint64(limit-s.short)
	f.Low, f.High = address(s.first), address(s.first)+uint64(len(s.first))
	f.Origin = f.Low - uint64(first)
	f.Pointer = f.Origin + uint64(start.Head*size)
	var cell [8]byte
	for i, value := range start.Cells {
		binary.LittleEndian.PutUint64(cell[:], value)
		copy(s.first[(start.First+i)*size-first:], cell[:size])
	}
	return tape{s, size}, nil
}

// snapshot copies the tape, whose head is lag cells from the pointer.
func (t tape) snapshot(f *amd64.Frame, lag int64) *engines.Tape {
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

func (t tape) release(f *amd64.Frame) error {
	if f.High-f.Low > uint64(2*unix.Getpagesize()) || t.short > 0 {
		return unix.Munmap(t.memory)
	}
	clear(t.first)
	if other := idleSpace.Swap(&t.space); other != nil {
		return unix.Munmap(other.memory)
	}
	return nil
}
