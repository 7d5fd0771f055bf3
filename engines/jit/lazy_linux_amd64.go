package jit

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/amd64"
	"github.com/bfbench/bfbench/engines/amd64/x86"
	"github.com/bfbench/bfbench/engines/ir"
	"github.com/bfbench/bfbench/engines/passes"
)

// Most of a very large program never runs, so its middle-sized loops are each
// compiled when a run first enters them. The optimiser cannot see into or out of
// such a loop, which is why smaller programs are compiled whole. Only tests
// change these sizes, which are bytes of source.
var lazyFrom, shortestLazy, longestLazy = 256 << 10, ir.Pos(100), ir.Pos(32 << 10)

// lazyLoops returns the loops of p to leave for later. A pass from elsewhere
// might not know what to make of the gaps.
func lazyLoops(p *engines.Program) []ir.Span {
	if len(p.Source) < lazyFrom || passes.Spec(p.Passes) != "all" {
		return nil
	}
	return ir.Loops(p.Source, shortestLazy, longestLazy)
}

// mappings is the code that one run may execute.
type mappings struct {
	lock    sync.Mutex
	pages   [][]byte // the program's, and then those of its lazy loops
	stopped bool
}

// stop makes the code non-executable, which ends the run wherever it is.
func (m *mappings) stop() (err error) {
	m.lock.Lock()
	defer m.lock.Unlock()
	m.stopped = true
	for _, pages := range m.pages {
		err = errors.Join(err, unix.Mprotect(pages, unix.PROT_READ))
	}
	return err
}

// add maps more code. It returns nil if the run has been stopped.
func (m *mappings) add(code []byte) ([]byte, error) {
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.stopped {
		return nil, nil
	}
	pages, err := mapCode(code)
	if err == nil {
		m.pages = append(m.pages, pages)
	}
	return pages, err
}

// A mapping costs more than compiling a short loop does. So for each
// missesPerExtra loops that a run has asked for, it gets one more that follows.
var missesPerExtra = 512

// link compiles the lazy loop that the code is waiting for, and reports whether
// the run goes on.
func (r *run) link() bool {
	var a x86.Asm
	var entries []int
	first, extra := int(r.frame.Detail), len(r.code.pages)/missesPerExtra
	for n := first; n <= first+extra && n < len(r.loops) && r.loops[n] == 0; n++ {
		i, _ := slices.BinarySearchFunc(r.lazy, r.Deferred[n], func(loop ir.Span, pos ir.Pos) int { return cmp.Compare(loop.Start, pos) })
		entries = append(entries, a.Len())
		var code amd64.Code
		if code, r.err = amd64.GenerateLoop(&a, r.program.Part(r.lazy[i], nil), r.level); r.err != nil {
			return false
		}
		r.growFrame(code.Bytes())
	}
	var pages []byte
	if pages, r.err = r.code.add(a.Finish()); pages == nil {
		return false
	}
	for i, entry := range entries {
		r.loops[first+i] = address(pages) + uint64(entry)
	}
	return true
}
