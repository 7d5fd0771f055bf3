package passes

import (
	"github.com/bfbench/bfbench/engines/ir"
)

// shiftWalks improves a walking loop that stores a literal in a cell which its
// next trip assigns again, as one that shifts an array does. The next trip uses
// the literal, and only the last trip's store is made.
//
//	Loop { ~#3 += ~#1; ~#1 = 0; move -2 }  =>
//	If ~#0 { ~#3 += ~#1; move -2;  Loop { ~#3 = ~#1; move -2 };  ~#3 = 0 }
func shiftWalks(p *ir.Program) int {
	return p.Body.MapStmt(func(s *ir.Stmt) bool {
		if s.Kind != ir.Loop || len(s.Body.Stmts) != 1 {
			return false
		}
		trip, ok := bodyEffect(p.Width, s.Body)
		if !ok || trip.head == 0 {
			return false
		}
		first, owed := trip.clone(), state{w: p.Width}
		for _, a := range trip.assigns {
			next := a.Dst.Shift(-trip.head)
			if again, ok := trip.assigned(next); ok && a.Src.IsLit() && !again.IsLit() && next != 0 {
				owed.set(next, a.Src)
				first.set(a.Dst, ir.Ref(a.Dst))
			}
		}
		if len(owed.assigns) == 0 {
			return false
		}
		later := first.clone()
		for i, a := range later.assigns {
			later.assigns[i].Src = owed.after(a.Src)
		}
		loop := ir.Stmt{Kind: ir.Loop, Pos: s.Pos, Body: &ir.Block{Stmts: []ir.Stmt{later.effect(s.Pos)}}}
		*s = ir.NewIf(s.Pos, ir.Ref(0), first.effect(s.Pos), loop, owed.effect(s.Pos))
		return true
	})
}
