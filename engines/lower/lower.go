package lower

import (
	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/ir"
)

// Layout is what a lowered program needs from the engine that runs it. The
// pointer is near the head, and distances are in cells.
type Layout struct {
	Slots  int   // scratch words
	Reach  int64 // the furthest from the pointer that a cell is named, or the longest scan stride
	Travel int64 // the furthest that the pointer can move without a cell being touched
	Head   int64 // the head's distance from the pointer at the end
}

// Allow widens l to cover any loops that were deferred from a source of this length.
func (l *Layout) Allow(length int) {
	l.Reach = max(l.Reach, maxLag+ir.MaxOffset)
	l.Travel += 4 * int64(length) // passes copy a move a few times at most
}

// Lower calls emit with each tree of p in order, labelled for target. A tree is
// valid only during its call. Labels are numbered from 0 up.
func Lower(p *engines.Program, target *Target, emit func(*Node)) (Layout, error) {
	code, err := p.IR()
	if err != nil {
		return Layout{}, err
	}
	l := lowerer{target: target, emit: emit, w: code.Width, eof: p.Dialect.EOF}
	l.cache.clear()
	l.block(code.Body, ir.Cells{})
	l.flush()
	l.Head = int64(l.head)
	return l.Layout, nil
}

const (
	maxList = 32   // statements in a tree; engines.OutputSlack must be at least this
	maxLag  = 1024 // how far the pointer may lag behind the head when a cell is touched
)

type lowerer struct {
	Layout
	target *Target
	emit   func(*Node)
	w      ir.Width
	eof    engines.EOF

	head   int32 // the head's distance from the pointer
	pos    ir.Pos
	labels int64
	list   []*Node
	nodes  []Node

	cache cache
	clock int32
	soon  []ir.Cells // for the statements of all the open blocks; see lookAhead

	saved int              // slots that hold the pointers of open excursions
	slots map[ir.Var]int64 // of the live temporaries
	pins  int              // temporaries that have been given registers to keep
	spare ir.Var           // the last temporary of lowering's own
}

// block lowers b. after is the cells that will be read soon after it.
func (l *lowerer) block(b *ir.Block, after ir.Cells) {
	base := l.lookAhead(b.Stmts, after)
	for i := range b.Stmts {
		s := &b.Stmts[i]
		l.pos = s.Pos
		if s.IsMove() {
			l.head += s.Move
			continue
		}
		if s.Kind == ir.Check {
			l.add(l.leaf(Check, int64(l.head)))
			continue
		}
		if l.head < -maxLag || l.head > maxLag {
			l.add(l.movePointer(0))
		}
		var soon ir.Cells
		if l.target.Registers > 0 {
			soon = l.soon[base+i]
		}
		l.stmt(s, &soon)
	}
	l.soon = l.soon[:base]
}

func (l *lowerer) stmt(s *ir.Stmt, soon *ir.Cells) {
	switch s.Kind {
	case ir.Effect:
		l.effect(s.Assigns, soon)
		l.head += s.Move
	case ir.Input:
		atEnd := [...]ir.Expr{engines.EOFKeep: ir.Ref(0), engines.EOFZero: {}, engines.EOFMinusOne: ir.Lit(l.w.Max())}
		l.clock++
		l.store(0, l.node(Input, l.expr(atEnd[l.eof]), nil), soon.Has(0))
	case ir.Output:
		l.add(l.node(Output, l.value(*s.Value, soon), nil))
	case ir.Hang:
		l.add(l.leaf(Hang, 0))
	case ir.Loop:
		l.loop(s)
	case ir.If:
		l.branch(s, soon)
	case ir.Scan:
		l.scan(s)
	case ir.Deferred:
		l.endTemps()
		l.add(l.node(Call, l.movePointer(0), nil))
		l.cache.clear()
	case ir.Excursion:
		l.excursion(s)
	}
}

func (l *lowerer) node(op Op, left, right *Node) *Node {
	if len(l.nodes) == cap(l.nodes) {
		l.nodes = make([]Node, 0, 2*cap(l.nodes)+32) // the old nodes stay where they are
	}
	var leftState, rightState int32
	if left != nil {
		leftState = left.State
	}
	if right != nil {
		rightState = right.State
	}
	state := l.target.State(int(op), int(leftState), int(rightState))
	l.nodes = append(l.nodes, Node{Op: op, State: int32(state), Pos: l.pos, Left: left, Right: right})
	return &l.nodes[len(l.nodes)-1]
}

func (l *lowerer) leaf(op Op, value int64) *Node {
	n := l.node(op, nil, nil)
	n.Value = value
	return n
}

// add appends a statement. No other node may be waiting for its parent.
func (l *lowerer) add(stmt *Node) {
	if l.list = append(l.list, stmt); len(l.list) == maxList {
		l.flush()
	}
}

func (l *lowerer) flush() {
	if len(l.list) == 0 {
		return
	}
	tree := l.node(End, nil, nil)
	for i := len(l.list) - 1; i >= 0; i-- {
		tree = l.node(Seq, l.list[i], tree)
		tree.Pos = l.list[i].Pos
	}
	l.emit(tree)
	l.list, l.nodes = l.list[:0], l.nodes[:0]
}

// movePointer returns the move that leaves the pointer lag cells behind the head.
func (l *lowerer) movePointer(lag int32) *Node {
	n := l.head - lag
	if n == 0 {
		return l.leaf(Stay, 0)
	}
	l.head = lag
	l.cache.shift(-n)
	l.Travel += abs(int64(n))
	return l.leaf(Move, int64(n))
}

func abs(n int64) int64 { return max(n, -n) }
