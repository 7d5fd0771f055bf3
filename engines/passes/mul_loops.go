package passes

import (
	"github.com/bfbench/bfbench/engines/ir"
)

// mulLoops replaces a loop that counts by one and adds constants to other cells.
//
//	[->++>+++<<]  =>  Mul(2) <+1>; Mul(3) <+2>; Clear
func mulLoops(p *ir.Program) int {
	w := p.Width
	return p.Body.MapStmt(func(s *ir.Stmt) bool {
		if s.Kind != ir.Loop || !addsConstants(s.Body.Stmts) {
			return false
		}
		trip, ok := bodyEffect(w, s.Body)
		step := trip.delta(0)
		if !ok || step.Const != 1 && step.Const != w.Max() {
			return false
		}
		total := trip.times(tripsToZero(w, ir.Ref(0), step))
		*s = total.effect(s.Pos)
		return true
	})
}

// addsConstants reports whether stmts only add constants to cells and leave
// the head where it was.
func addsConstants(stmts []ir.Stmt) bool {
	var head int32
	for i := range stmts {
		if stmts[i].Kind != ir.Effect {
			return false
		}
		for _, a := range stmts[i].Assigns {
			if _, ok := a.Step(); !ok {
				return false
			}
		}
		head += stmts[i].Move
	}
	return head == 0
}
