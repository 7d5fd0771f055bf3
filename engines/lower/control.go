package lower

import (
	"slices"

	"github.com/bfbench/bfbench/engines/ir"
)

func (l *lowerer) newLabel() int64 {
	l.labels++
	return l.labels - 1
}

func (l *lowerer) define(label int64) {
	l.flush()
	l.add(l.leaf(Label, label))
}

func (l *lowerer) jump(op Op, move, cond *Node, label int64) {
	n := l.node(op, move, cond)
	n.Value = label
	l.add(n)
	l.endTemps()
}

// loop tests once on the way in and then at the bottom. The pointer lags by the
// same amount on every trip, so a balanced loop never moves it.
func (l *lowerer) loop(s *ir.Stmt) {
	top, done, lag := l.newLabel(), l.newLabel(), l.head
	if !s.Entered {
		l.jump(Enter, l.leaf(Stay, 0), l.variable(0), done)
	}
	l.endTemps()
	skipped := l.cache
	carried := l.carried(s.Body)
	l.keepOnly(&carried)
	atTop := l.cache
	l.add(l.leaf(Label, top))
	carried.Add(0)
	exits := make([]int64, l.copies(s.Body)-1)
	for i := range exits {
		l.block(s.Body, carried)
		exits[i] = l.newLabel()
		l.jump(IfZero, l.leaf(Stay, 0), l.variable(0), exits[i])
		skipped.clear()
	}
	l.block(s.Body, carried)
	l.pos = s.Pos
	l.endTemps()
	l.refill(atTop, l.head-lag)
	op := IfNonZero
	if s.Body.Summary().Flat {
		op = Repeat
	}
	move := l.movePointer(lag)
	l.jump(op, move, l.variable(0), top)
	if len(exits) > 0 {
		l.jump(Jump, l.leaf(Stay, 0), nil, done)
	} else if s.Entered {
		l.flush()
		return
	}
	for _, exit := range slices.Backward(exits) { // each makes the move of one trip
		l.define(exit)
		l.add(l.leaf(Move, int64(s.Body.Summary().Net)))
	}
	l.cache.intersect(&skipped)
	l.define(done)
}

// maxUnrolled is the most assignments in a body that is worth copying. A larger
// one hides the cost of the jump back, and its copies can even run slower.
const maxUnrolled = 2

func (l *lowerer) copies(body *ir.Block) int {
	if len(body.Stmts) != 1 || l.target.Unroll < 2 {
		return 1
	}
	s := &body.Stmts[0]
	if s.Kind != ir.Effect || s.Move == 0 || len(s.Assigns) > maxUnrolled || abs(int64(l.head))+int64(l.target.Unroll)*abs(int64(s.Move)) > maxLag {
		return 1
	}
	return l.target.Unroll
}

func (l *lowerer) branch(s *ir.Stmt, soon *ir.Cells) {
	done, lag := l.newLabel(), l.head
	op, cond := IfZero, l.value(*s.Value, soon)
	switch cond.Op {
	case IsZero:
		op, cond = IfNonZero, cond.Left
	case NonZero:
		cond = cond.Left
	}
	l.jump(op, l.leaf(Stay, 0), cond, done)
	skipped := l.cache
	l.block(s.Body, *soon)
	if s.Else != nil {
		other := done
		done = l.newLabel()
		l.jump(Jump, l.movePointer(lag), nil, done)
		l.cache, skipped = skipped, l.cache
		l.define(other)
		l.block(s.Else, *soon)
	}
	if l.head != lag {
		l.add(l.movePointer(lag))
	}
	l.endTemps()
	l.cache.intersect(&skipped)
	l.define(done)
}

func (l *lowerer) scan(s *ir.Stmt) {
	first := l.variable(0)
	if s.Entered {
		first = l.leaf(Stay, 0)
	}
	n := l.node(Scan, first, l.literal(s.Value.Const))
	n.Value, n.Stride = int64(l.head), s.Move
	l.Reach = max(l.Reach, abs(n.Value)+abs(int64(s.Move)))
	l.add(n)
	l.endTemps()
	l.cache.clear()
}

func (l *lowerer) excursion(s *ir.Stmt) {
	l.endTemps()
	slot, head := int64(l.saved), l.head
	l.saved++
	l.Slots = max(l.Slots, l.saved)
	l.add(l.leaf(Save, slot))
	l.block(s.Body, ir.Cells{})
	l.endTemps()
	l.add(l.leaf(Restore, slot))
	l.saved--
	l.head = head
	l.cache.clear()
}
