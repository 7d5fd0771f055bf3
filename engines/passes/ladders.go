package passes

import (
	"slices"

	"github.com/bfbench/bfbench/engines/ir"
)

// ladders replaces nested ifs that each count the tested cell and add constants.
// The rungs may all be alike or alternate, as they do when halving a digit.
//
//	[->+<[->+<[->+<[...]]]]  =>  n = min(~#0, 3); ~#0 -= n; ~#1 += n; [...]
func ladders(p *ir.Program) int {
	return p.Body.MapStmtsDown(func(s *ir.Stmt) ([]ir.Stmt, bool) {
		w := p.Width
		var rungs [2]state
		n, top := uint64(0), s
		for ; n < w.Max(); n++ {
			rung, ok := rungOf(w, top)
			if !ok || n > 0 && !rung.delta(0).Equal(rungs[0].delta(0)) || n > 1 && !rung.equal(&rungs[n%2]) {
				break
			}
			rungs[n%2], top = rung, &top.Body.Stmts[1]
		}
		if n < 2 || n < 4 && !rungs[0].equal(&rungs[1]) {
			return nil, false
		}
		climbed := w.Apply(ir.Min, tripsToZero(w, ir.Ref(0), rungs[0].delta(0)), ir.Lit(n))
		seconds := w.Apply(ir.Div, climbed, ir.Lit(2))
		total, second := rungs[0].times(w.Sub(climbed, seconds)), rungs[1].times(seconds)
		for _, a := range second.assigns {
			total.set(a.Dst, w.Add(total.after(ir.Ref(a.Dst)), second.delta(a.Dst)))
		}
		top.Entered = false
		return []ir.Stmt{total.effect(s.Pos), *top}, true
	})
}

// rungOf returns the effect of an if that adds constants, an odd one to the
// cell that it tests, and then only tests that cell again.
func rungOf(w ir.Width, s *ir.Stmt) (state, bool) {
	if !isCellIf(s) || len(s.Body.Stmts) != 2 || !addsConstants(s.Body.Stmts[:1]) {
		return state{}, false
	}
	rung, next := state{w: w, assigns: s.Body.Stmts[0].Assigns}, &s.Body.Stmts[1]
	return rung, isOdd(rung.delta(0)) && (next.Kind == ir.Loop || isCellIf(next))
}

func isCellIf(s *ir.Stmt) bool { return s.Kind == ir.If && s.Else == nil && s.Value.IsVar(0) }

func (st *state) equal(other *state) bool {
	return slices.EqualFunc(st.assigns, other.assigns, func(a, b ir.Assign) bool {
		return a.Dst == b.Dst && a.Src.Equal(b.Src)
	})
}
