package ir

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/bfbench/bfbench/engines/internal/grow"
)

// Options says what program Parse makes of a source.
type Options struct {
	Width   Width
	Checked bool // put a Check before the first command to use each cell that the head moves to
	Used    bool // the tape may not be blank at the start
	Grouped bool // make one effect of a stretch of adds and moves, which saves time and memory
}

// Parse turns each command of source into a statement.
func Parse(source []byte, o Options) (*Program, error) {
	if err := CheckSyntax(source); err != nil {
		return nil, err
	}
	return ParseSpan(source, Span{0, Pos(len(source))}, nil, o), nil
}

// MaxAssigns bounds the effects that the parser and the passes make by grouping.
const MaxAssigns = 48

type parser struct {
	Options
	source   []byte
	deferred []Span
	stmts    []Stmt // the statements so far of all the open blocks
	open     []int  // where in stmts each open loop stands
	moved    bool   // no command has used the head's cell since it moved
	cell     *Expr  // the head's

	// The effect that is being collected.
	adds  []Assign
	head  int32
	start Pos

	assigns slab[Assign]
	bodies  slab[Stmt]
	blocks  slab[Block]
}

func (p *parser) parse(start int) *Block {
	for i := start; i < len(p.source); i++ {
		pos := Pos(i)
		switch c := p.source[i]; c {
		case '+', '-', '>', '<':
			if p.Grouped {
				i = lastOfRun(p.source, i)
			}
			n := int32(i+1) - int32(pos)
			if c == '-' || c == '<' {
				n = -n
			}
			if c == '+' || c == '-' {
				p.add(pos, n)
			} else {
				p.move(pos, n)
			}
			if !p.Grouped {
				p.endEffect()
			}
		case ',':
			p.use(Stmt{Kind: Input, Pos: pos})
		case '.':
			p.use(Stmt{Kind: Output, Pos: pos, Value: p.cell})
		case '[':
			if len(p.deferred) > 0 && p.deferred[0].Start == pos {
				p.use(Stmt{Kind: If, Pos: pos, Value: p.cell, Body: &Block{Stmts: []Stmt{{Kind: Deferred, Pos: pos}}}})
				i, p.deferred = int(p.deferred[0].End)-1, p.deferred[1:]
				continue
			}
			p.use(Stmt{Kind: Loop, Pos: pos})
			p.open = append(p.open, len(p.stmts)-1)
		case ']':
			p.check(pos)
			p.endEffect()
			loop := p.open[len(p.open)-1]
			p.stmts[loop].Body = &p.blocks.copy(Block{Stmts: p.bodies.copy(p.stmts[loop+1:]...)})[0]
			p.stmts, p.open = p.stmts[:loop+1], p.open[:len(p.open)-1]
		}
	}
	p.endEffect()
	return &Block{Stmts: p.stmts}
}

// lastOfRun returns how far the byte at i repeats.
func lastOfRun(source []byte, i int) int {
	for run := uint64(source[i]) * eachByte; i+9 <= len(source); i += 8 {
		if others := binary.LittleEndian.Uint64(source[i+1:]) ^ run; others != 0 {
			return i + bits.TrailingZeros64(others)/8
		}
	}
	return i
}

func (p *parser) move(pos Pos, n int32) {
	if len(p.adds) == 0 && p.head == 0 {
		p.start = pos
	}
	p.head += n
	p.moved = true
}

func (p *parser) add(pos Pos, n int32) {
	p.check(pos)
	if !Var(p.head).InReach() || len(p.adds) == MaxAssigns {
		p.endEffect()
	}
	if len(p.adds) == 0 {
		p.start = pos
	}
	cell, i := Var(p.head), len(p.adds)
	for i > 0 && p.adds[i-1].Dst >= cell {
		i--
	}
	if i == len(p.adds) || p.adds[i].Dst != cell {
		p.adds = slices.Insert(p.adds, i, Assign{cell, Ref(cell)})
	}
	sum := &p.adds[i].Src.Const
	if *sum = (*sum + uint64(n)) & p.Width.Max(); *sum == 0 {
		p.adds = slices.Delete(p.adds, i, i+1)
	}
}

func (p *parser) endEffect() {
	if len(p.adds) > 0 || p.head != 0 {
		p.push(Stmt{Pos: p.start, Move: p.head, Assigns: p.assigns.copy(p.adds...)})
		p.adds, p.head = p.adds[:0], 0
	}
}

func (p *parser) push(s Stmt) { p.stmts = grow.Append(p.stmts, s) }

// use adds a statement that reads or writes the head's cell.
func (p *parser) use(s Stmt) {
	p.check(s.Pos)
	p.endEffect()
	p.push(s)
}

func (p *parser) check(pos Pos) {
	if p.Checked && p.moved {
		p.endEffect()
		p.push(Stmt{Kind: Check, Pos: pos})
	}
	p.moved = false
}

// slab makes short slices by the hundred.
type slab[T Assign | Stmt | Block] struct {
	free []T
	size int
}

func (s *slab[T]) copy(items ...T) []T {
	n := len(items)
	if n == 0 {
		return nil
	}
	if n > len(s.free) {
		if s.size = min(2*s.size+8, 256); n > s.size/4 {
			return slices.Clone(items)
		}
		s.free = make([]T, s.size)
	}
	own := s.free[:n:n]
	s.free = s.free[copy(own, items):]
	return own
}
