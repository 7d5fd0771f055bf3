package passes

import (
	"slices"

	"github.com/bfbench/bfbench/engines/ir"
)

// splitExprs gives each operation that an effect repeats, or nests in another,
// a temporary that is assigned just before.
//
//	~#1 += min(~#0, 9); ~#0 -= min(~#0, 9)  =>  t0 = min(~#0, 9);  ~#1 += t0; ~#0 -= t0
func splitExprs(p *ir.Program) int {
	return p.Body.MapStmts(func(s *ir.Stmt) ([]ir.Stmt, bool) {
		if !slices.ContainsFunc(s.Assigns, func(a ir.Assign) bool { return hasCall(a.Src) }) {
			return nil, false
		}
		sp := splitter{program: p, pos: s.Pos}
		for _, a := range s.Assigns {
			sp.count(a.Src, false)
		}
		s.MapExprs(sp.split)
		if len(sp.stmts) == 0 {
			return nil, false
		}
		return append(sp.stmts, *s), true
	})
}

type splitter struct {
	program *ir.Program
	pos     ir.Pos
	calls   []*splitCall
	stmts   []ir.Stmt
}

type splitCall struct {
	atom  ir.Expr
	split bool
	temp  *ir.Expr // once assigned
}

func (sp *splitter) find(t ir.Term) *splitCall {
	atom := t.Atom()
	if i := slices.IndexFunc(sp.calls, func(c *splitCall) bool { return c.atom.Equal(atom) }); i >= 0 {
		return sp.calls[i]
	}
	return nil
}

func (sp *splitter) count(e ir.Expr, nested bool) {
	for _, t := range e.Terms {
		if t.Call == nil {
			continue
		}
		if seen := sp.find(t); seen != nil {
			seen.split = true
			continue
		}
		sp.calls = append(sp.calls, &splitCall{atom: t.Atom(), split: nested})
		sp.count(t.Call.X, true)
		sp.count(t.Call.Y, true)
	}
}

func (sp *splitter) split(e ir.Expr) (ir.Expr, bool) {
	w := sp.program.Width
	return w.MapAtoms(e, func(t ir.Term) (ir.Expr, bool) {
		if t.Call == nil {
			return e, false
		}
		c := sp.find(t)
		if c.temp != nil {
			return *c.temp, true
		}
		x, splitX := sp.split(t.Call.X)
		y, splitY := sp.split(t.Call.Y)
		value := w.Apply(t.Call.Op, x, y)
		if !c.split {
			return value, splitX || splitY
		}
		temp := sp.program.NewTemp()
		sp.stmts = append(sp.stmts, ir.NewEffect(sp.pos, 0, ir.Assign{Dst: temp, Src: value}))
		c.temp = new(ir.Ref(temp))
		return *c.temp, true
	})
}

func hasCall(e ir.Expr) bool { return len(e.Terms) > 0 && e.Terms[len(e.Terms)-1].Call != nil }
