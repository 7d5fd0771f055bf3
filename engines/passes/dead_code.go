package passes

import (
	"github.com/bfbench/bfbench/engines/ir"
)

// deadCode drops zero adds and moves, loops at the start of a program on a
// blank tape, and a loop straight after a loop.
//
//	[+] + [+] [-]  =>  + [+]
func deadCode(p *ir.Program) int {
	drop := func(stmts []ir.Stmt, zero bool) ([]ir.Stmt, int) {
		out := stmts[:0]
		for i := range stmts {
			s := &stmts[i]
			if k, adds := s.AsAdd(); adds && k == 0 || s.IsMove() && s.Move == 0 || s.Kind == ir.Loop && zero {
				continue
			}
			zero = s.Kind == ir.Loop || zero && s.Kind == ir.Check
			out = append(out, *s)
		}
		return out, len(stmts) - len(out)
	}
	stmts, n := drop(p.Body.Stmts, p.Blank)
	p.Body.Replace(stmts)
	return n + p.Body.Rewrite(func(stmts []ir.Stmt) ([]ir.Stmt, int) { return drop(stmts, false) })
}
