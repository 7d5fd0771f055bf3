package lower

import (
	"slices"

	"github.com/bfbench/bfbench/engines/ir"
)

// effect makes parallel assignments one after another: each when no other still
// needs its destination's old value, with a copy of that to break a cycle.
func (l *lowerer) effect(assigns []ir.Assign, soon *ir.Cells) {
	left := append(make([]ir.Assign, 0, 8), assigns...)
	for len(left) > 0 {
		next := 0
		for next < len(left) && othersRead(left, next, left[next].Dst) {
			next++
		}
		if next == len(left) {
			next = 0
			cell, old := left[0].Dst, l.hold(ir.Ref(left[0].Dst))
			for i := 1; i < len(left); i++ {
				left[i].Src, _ = l.w.Subst(left[i].Src, func(v ir.Var) (ir.Expr, bool) { return old, v == cell })
			}
		}
		a := left[next]
		left = slices.Delete(left, next, next+1)
		src := l.shallow(a.Src)
		l.preload(src, soon, left)
		l.assign(a.Dst, src, a.Dst.IsTemp() || soon.Has(a.Dst))
	}
}

func othersRead(assigns []ir.Assign, except int, v ir.Var) bool {
	for i := range assigns {
		if i != except && assigns[i].Src.Reads(v) {
			return true
		}
	}
	return false
}

// assign stores src in dst, and with keep tries to leave it in a register too.
func (l *lowerer) assign(dst ir.Var, src ir.Expr, keep bool) {
	l.clock++
	own := slices.Index(src.Terms, ir.Term{Coef: 1, Var: dst})
	if own < 0 {
		l.store(dst, l.expr(src), keep)
		return
	}
	target := l.variable(dst)
	reg, inRegister := target.Value, target.Op == Reg
	l.add(l.node(Update, target, l.sum(src, own)))
	if inRegister {
		l.add(l.node(Store, l.home(dst), l.leaf(Reg, reg)))
	}
}

func (l *lowerer) store(dst ir.Var, value *Node, keep bool) {
	l.cache.drop(l.key(dst))
	if reg, ok := l.freeRegister(); keep && ok {
		l.bind(reg, dst, value)
		if dst.IsTemp() && l.pins < maxPinned {
			l.cache.used[reg] = pinned
			l.pins++
			return
		}
		value = l.leaf(Reg, int64(reg))
	}
	l.add(l.node(Store, l.home(dst), value))
}

// hold computes a shallow expression into a new temporary.
func (l *lowerer) hold(e ir.Expr) ir.Expr {
	l.spare++
	temp := ir.LastTemp - l.spare
	l.assign(temp, e, true)
	return ir.Ref(temp)
}

// home returns the memory of v.
func (l *lowerer) home(v ir.Var) *Node {
	if !v.IsTemp() {
		offset := int64(l.key(v))
		l.Reach = max(l.Reach, abs(offset))
		return l.leaf(Cell, offset)
	}
	slot, ok := l.slots[v]
	if !ok {
		if l.slots == nil {
			l.slots = map[ir.Var]int64{}
		}
		slot = int64(l.saved + len(l.slots))
		l.slots[v] = slot
		l.Slots = max(l.Slots, int(slot)+1)
	}
	return l.leaf(Slot, slot)
}

// endTemps frees the slots and registers of the temporaries.
func (l *lowerer) endTemps() {
	l.slots, l.pins = nil, 0
	for reg, v := range l.cache.holds {
		if v.IsTemp() {
			l.cache.holds[reg] = empty
		}
		l.cache.used[reg] = min(l.cache.used[reg], l.clock)
	}
}
