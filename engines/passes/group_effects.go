package passes

import (
	"slices"

	"github.com/bfbench/bfbench/engines/ir"
)

// groupEffects merges neighbouring effects: it shifts the later one by the
// earlier one's move and substitutes the earlier one's assignments into it.
// Outputs of simple values go ahead of the effect. A merge that would copy much
// work is not made.
//
//	Add(1); Move <+1>; ~#0 = ~#-1  =>  block { ~#0 = 1 + ~#0; ~#1 = 1 + ~#0 } (move 1)
func groupEffects(p *ir.Program) int {
	g := grouper{group: state{w: p.Width}}
	return p.Body.Rewrite(g.block)
}

// groupSlack is how much dearer a merge may look: it also saves a store and a load.
const groupSlack = 1

type grouper struct {
	group   state
	first   ir.Stmt // the group's first effect
	members int
	scratch []ir.Assign
	out     []ir.Stmt
}

func (g *grouper) block(stmts []ir.Stmt) ([]ir.Stmt, int) {
	g.out = stmts[:0]
	hoisted := 0
	for _, s := range stmts {
		switch {
		case s.Kind == ir.Effect && g.members > 0 && g.merge(&s):
		case s.Kind == ir.Effect:
			g.flush()
			g.first, g.members = s, 1
		case s.Kind == ir.Output && g.members > 0 && g.hoist(s):
			hoisted++
		default:
			g.flush()
			g.out = append(g.out, s)
		}
	}
	g.flush()
	return g.out, len(stmts) - len(g.out) + hoisted
}

// open makes g.group describe a group that so far is only its first effect.
func (g *grouper) open() {
	if g.members == 1 {
		g.group.assigns, g.group.head = g.group.assigns[:0], 0
		g.group.commit(g.first.Assigns, g.first.Move)
	}
}

func (g *grouper) merge(s *ir.Stmt) bool {
	g.open()
	var ok bool
	if g.scratch, ok = g.group.translate(g.scratch[:0], s); !ok {
		return false
	}
	extra := cost(g.scratch...) - cost(s.Assigns...)
	for _, a := range g.scratch {
		if old, ok := g.group.assigned(a.Dst); ok {
			extra -= 1 + old.Size()
		}
	}
	if extra > groupSlack {
		return false
	}
	if len(g.group.assigns) == 0 && len(s.Assigns) > 0 {
		g.first.Pos = s.Pos
	}
	g.group.commit(g.scratch, s.Move)
	g.members++
	return true
}

func (g *grouper) hoist(output ir.Stmt) bool {
	g.open()
	value := g.group.read(*output.Value)
	if value.Size() > 1 || !manageable(value) {
		return false
	}
	output.Value = &value
	g.out = append(g.out, output)
	return true
}

func (g *grouper) flush() {
	if g.members > 1 {
		g.first.Assigns, g.first.Move = slices.Clone(g.group.assigns), g.group.head
	}
	if g.members > 0 && (len(g.first.Assigns) > 0 || g.first.Move != 0) {
		g.out = append(g.out, g.first)
	}
	g.members = 0
}
