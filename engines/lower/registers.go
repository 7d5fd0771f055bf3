package lower

import (
	"math"
	"slices"

	"github.com/bfbench/bfbench/engines/internal/grow"
	"github.com/bfbench/bfbench/engines/ir"
)

// Registers are a write-through cache of cells and temporaries: every store
// goes to memory too. Stores are off the critical path, and in return nothing
// is ever spilled, paths join by forgetting, and the tape is right at a fault.

// MaxRegisters is the most registers that lowering can use.
const MaxRegisters = 8

// maxCarryBody is the largest loop body, in statements, that carries registers
// from trip to trip. In a larger one memory has time to keep up.
const maxCarryBody = 32

// The first few temporaries in a stretch of code keep their registers to its
// end, and so need no store. Such a register counts as used in the future.
const (
	maxPinned = 3
	pinned    = math.MaxInt32
)

const empty ir.Var = math.MinInt32

type cache struct {
	holds [MaxRegisters]ir.Var // cells count from the pointer
	used  [MaxRegisters]int32  // the clock at the last use
}

func (c *cache) find(key ir.Var) (int, bool) {
	reg := slices.Index(c.holds[:], key)
	return reg, reg >= 0
}

func (c *cache) drop(key ir.Var) {
	if reg, ok := c.find(key); ok {
		c.holds[reg] = empty
	}
}

func (c *cache) clear() {
	for reg := range c.holds {
		c.holds[reg] = empty
	}
}

func (c *cache) shift(n int32) {
	for reg, key := range c.holds {
		if key != empty {
			c.holds[reg] = key.Shift(n)
		}
	}
}

func (c *cache) intersect(other *cache) {
	for reg, key := range other.holds {
		if c.holds[reg] != key {
			c.holds[reg] = empty
		}
	}
}

// key returns v counted from the pointer.
func (l *lowerer) key(v ir.Var) ir.Var { return v.Shift(l.head) }

// variable returns v's register, or else its memory.
func (l *lowerer) variable(v ir.Var) *Node {
	if reg, ok := l.cache.find(l.key(v)); ok {
		l.cache.used[reg] = max(l.cache.used[reg], l.clock)
		return l.leaf(Reg, int64(reg))
	}
	return l.home(v)
}

// freeRegister returns an empty register or the least recently used one, but
// none that has been used since the clock last ticked.
func (l *lowerer) freeRegister() (int, bool) {
	best, oldest := -1, l.clock
	for reg, used := range l.cache.used[:l.target.Registers] {
		if used < l.clock && l.cache.holds[reg] == empty {
			return reg, true
		}
		if used < oldest {
			best, oldest = reg, used
		}
	}
	return best, best >= 0
}

// bind computes value, which v holds or is about to, into reg.
func (l *lowerer) bind(reg int, v ir.Var, value *Node) {
	l.add(l.node(Store, l.leaf(Reg, int64(reg)), value))
	l.cache.holds[reg], l.cache.used[reg] = l.key(v), l.clock
}

func (l *lowerer) load(v ir.Var) {
	if reg, cached := l.cache.find(l.key(v)); cached {
		l.cache.used[reg] = max(l.cache.used[reg], l.clock)
	} else if reg, ok := l.freeRegister(); ok {
		l.bind(reg, v, l.home(v))
	}
}

// preload loads the variables of e that will be read again, soon or by others.
func (l *lowerer) preload(e ir.Expr, soon *ir.Cells, others []ir.Assign) {
	if l.target.Registers == 0 {
		return
	}
	l.clock++
	e.EachVar(func(v ir.Var) {
		if soon.Has(v) || othersRead(others, -1, v) {
			l.load(v)
		}
	})
}

// carried returns the cells that one trip of a small loop writes and the next reads.
func (l *lowerer) carried(body *ir.Block) ir.Cells {
	var cells ir.Cells
	b := body.Summary()
	if !b.Fixed || b.Size > maxCarryBody || !b.Reads.Bounded() || !b.Writes.Bounded() {
		return cells
	}
	room := l.target.Registers - 1
	for v := range b.Reads.Near {
		if room > 0 && b.Writes.Has(v.Shift(b.Net)) {
			cells.Add(v)
			room--
		}
	}
	return cells
}

// keepOnly leaves just cells in registers.
func (l *lowerer) keepOnly(cells *ir.Cells) {
	for reg, key := range l.cache.holds {
		if key != empty && !cells.Has(key.Shift(-l.head)) {
			l.cache.holds[reg] = empty
		}
	}
	l.clock++
	for v := range cells.Near {
		l.load(v)
	}
}

// refill gives the registers what they hold in want, once the pointer has moved by move.
func (l *lowerer) refill(want cache, move int32) {
	want.shift(move)
	for reg, key := range want.holds {
		if key != empty && l.cache.holds[reg] != key {
			v := key.Shift(-l.head)
			value := l.variable(v)
			l.cache.drop(key)
			l.bind(reg, v, value)
		}
	}
}

// lookAhead appends to l.soon, for each of stmts, the cells that will be read
// after it before registers are given up. An effect's count from the head before
// its move. It returns where they start.
func (l *lowerer) lookAhead(stmts []ir.Stmt, soon ir.Cells) int {
	base := len(l.soon)
	if l.target.Registers == 0 {
		return base
	}
	l.soon = grow.Room(l.soon, len(stmts))[:base+len(stmts)]
	for i := len(stmts) - 1; i >= 0; i-- {
		s := &stmts[i]
		if s.Kind == ir.Effect {
			soon = soon.Shift(s.Move).Clip()
		}
		l.soon[base+i] = soon
		switch s.Kind {
		case ir.Effect:
			for _, a := range s.Assigns {
				soon.Remove(a.Dst)
			}
			for _, a := range s.Assigns {
				a.Src.EachVar(soon.Add)
			}
		case ir.Input:
			soon.Remove(0)
		case ir.Loop:
			soon = l.carried(s.Body)
			soon.Add(0)
		case ir.If:
			if !s.Balanced() {
				soon = ir.Cells{}
			}
			for block := range s.Blocks {
				if body := block.Summary(); body.Fixed && body.Size <= maxCarryBody {
					soon.Merge(body.Reads)
				}
			}
		case ir.Scan, ir.Excursion, ir.Deferred:
			soon = ir.Cells{}
		}
		if s.Value != nil {
			s.Value.EachVar(soon.Add)
		}
		soon = soon.Clip()
	}
	return base
}
