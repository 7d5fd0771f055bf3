package passes

import (
	"github.com/bfbench/bfbench/engines/ir"
)

// scanLoops replaces loops that only search. The second kind borrows from each
// cell to test it, and pays that back as it leaves.
//
//	[>>]   =>  Scan(0) <+2>
//	[-<+]  =>  Add(255); Scan(255) <-1>; Add(1)
func scanLoops(p *ir.Program) int {
	w := p.Width
	return p.Body.MapStmts(func(s *ir.Stmt) ([]ir.Stmt, bool) {
		if s.Kind != ir.Loop || len(s.Body.Stmts) == 0 {
			return nil, false
		}
		// Cells off a strict tape are zero, so a search for zero stops on the first.
		body, check := s.Body.Stmts, []ir.Stmt(nil)
		if last := len(body) - 1; body[last].Kind == ir.Check {
			body, check = body[:last], body[last:]
		}
		trip, ok := bodyEffect(w, &ir.Block{Stmts: body})
		stride := ir.Var(trip.head)
		if !ok || stride == 0 || !stride.InReach() {
			return nil, false
		}
		scan := ir.Stmt{Kind: ir.Scan, Pos: s.Pos, Move: trip.head, Value: new(ir.Expr), Entered: s.Entered}
		if len(trip.assigns) == 0 {
			return append([]ir.Stmt{scan}, check...), true
		}
		if len(trip.assigns) != 2 || check != nil {
			return nil, false
		}
		leave, arrive := trip.delta(0), trip.delta(stride)
		if !leave.IsLit() || leave.IsZero() || !w.Add(leave, arrive).IsZero() {
			return nil, false
		}
		scan.Value = &leave
		add := func(k ir.Expr) ir.Stmt { return ir.NewEffect(s.Pos, 0, ir.Assign{Src: w.Add(ir.Ref(0), k)}) }
		return []ir.Stmt{add(leave), scan, add(arrive)}, true
	})
}
