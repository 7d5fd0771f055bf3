package interp

import (
	"context"
	"sync/atomic"
	"unsafe"

	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/ir"
)

// machine is one run. Its pointer is a count of bytes from base, the first
// usable cell. The tape has a margin as wide as any instruction reaches, so
// only moves need a check.
type machine[C engines.Cell] struct {
	base unsafe.Pointer
	// span is the bytes of usable tape. Cancelling sets it to 0, so that the one
	// comparison after each move notices that too.
	span atomic.Uint64

	*executable[C]
	ctx    context.Context
	port   *engines.Port
	tape   *engines.Span[C]
	low    int // the number of the cell at base
	slots  []uint64
	result engines.Result
}

func (m *machine[C]) cellAt(pointer int) int { return m.low + pointer/bytesOf[C](1) }
func (m *machine[C]) pointerTo(cell int) int { return bytesOf[C](int64(cell - m.low)) }

// locate brings base and span up to date with the tape.
func (m *machine[C]) locate() {
	low, high := m.tape.Bounds()
	m.low, m.base = low, unsafe.Pointer(&m.tape.Cells[low-m.tape.First])
	m.span.Store(uint64(m.pointerTo(high)))
	if m.ctx.Err() != nil {
		m.span.Store(0)
	}
}

// reach makes the cell at pointer usable, and returns the pointer to it now.
// It reports whether the run goes on.
func (m *machine[C]) reach(pointer int) (int, bool) {
	cell := m.cellAt(pointer)
	if m.ctx.Err() != nil {
		return pointer, m.stop(engines.TimedOut, 0)
	}
	if !m.tape.Reach(cell) {
		return pointer, m.stop(engines.OutOfMemory, 0)
	}
	m.locate()
	return m.pointerTo(cell), true
}

func (m *machine[C]) stop(outcome engines.Outcome, pos int) bool {
	m.result.Outcome, m.result.Pos = outcome, ir.Pos(pos)
	return false
}

func (m *machine[C]) slot(n int32) *uint64 {
	return (*uint64)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(m.slots)), 8*int(n)))
}
