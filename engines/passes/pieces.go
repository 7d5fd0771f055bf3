package passes

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/bfbench/bfbench/engines/ir"
)

// A large program does not fit the processor's cache, so each pass over it would
// fetch it all again. Local passes therefore take it a piece at a time, each
// piece through all of them, on every core. The result does not depend on how
// many cores there are.

// pieceSize is about how many statements a piece has. Only tests change it.
var pieceSize = 1500

// minPieces is the fewest pieces that are worth the cutting.
const minPieces = 2

// cutBlock is a block whose statements have been moved to pieces.
type cutBlock struct {
	block  *ir.Block
	pieces []*ir.Program
}

type cutter struct {
	program *ir.Program
	cuts    []cutBlock
	pieces  []*ir.Program
}

// standIn is what a cut block holds meanwhile: nothing that a pass could see
// through, or learn anything from.
var standIn = [...]ir.Stmt{{Kind: ir.Input}, {Kind: ir.Scan, Move: 1, Value: &ir.Expr{Const: 1}}, {Kind: ir.Input}}

// cut moves the statements of every large block in b, and of b if it is large
// or whole is set, to pieces. It returns how many statements that leaves in b.
func (c *cutter) cut(b *ir.Block, whole bool) int {
	var ends []int
	size, cuts := 0, len(c.cuts)
	for i := range b.Stmts {
		s := &b.Stmts[i]
		size++
		for body := range s.Blocks {
			size += c.cut(body, false)
		}
		// No temporary outlives a loop or if, and a long one will not be merged with what follows.
		if size >= pieceSize && s.Body != nil && len(s.Body.Stmts) > 2 {
			ends, size = append(ends, i+1), 0
		}
	}
	if ends == nil && size < pieceSize && !whole {
		if len(c.cuts) > cuts {
			b.Replace(b.Stmts) // its summary is of the real blocks in it
		}
		return size
	}
	start, first := 0, len(c.pieces)
	for _, end := range append(ends, len(b.Stmts)) {
		c.pieces = append(c.pieces, c.program.Part(b.Stmts[start:end:end], whole && start == 0))
		start = end
	}
	c.cuts = append(c.cuts, cutBlock{b, c.pieces[first:]})
	b.Replace(slices.Clone(standIn[:]))
	return len(standIn)
}

// runInPieces calls run on each piece of p, concurrently, and joins them again.
func runInPieces(p *ir.Program, run func(*ir.Program)) {
	c := cutter{program: p}
	c.cut(p.Body, true)
	var next atomic.Int64
	work := func() {
		for i := next.Add(1); i <= int64(len(c.pieces)); i = next.Add(1) {
			run(c.pieces[i-1])
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(c.pieces)) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
	for _, cut := range c.cuts {
		p.Join(cut.block, cut.pieces)
	}
	p.Body.Refresh()
}
