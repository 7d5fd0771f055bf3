package ir

import "slices"

// Part returns a program of some of p's statements, for passes to rewrite apart
// from the rest. No temporary may be live at either end. first says that they
// are what p begins with.
func (p *Program) Part(stmts []Stmt, first bool) *Program {
	part := *p
	part.Body, part.Blank = &Block{Stmts: stmts}, p.Blank && first
	return &part
}

// Join gives b, a block of p, the statements of parts. The parts may have chosen
// the same temporaries, but those are never live at once. The blocks around b
// need a Refresh.
func (p *Program) Join(b *Block, parts []*Program) {
	lists := make([][]Stmt, len(parts))
	for i, part := range parts {
		lists[i], p.temps = part.Body.Stmts, max(p.temps, part.temps)
	}
	if len(lists) > 1 {
		lists[0] = slices.Concat(lists...)
	}
	b.Replace(lists[0])
}

// Refresh forgets the summaries that a change to a nested block has outdated,
// and reports whether b's is still current.
func (b *Block) Refresh() bool {
	for i := range b.Stmts {
		for body := range b.Stmts[i].Blocks {
			b.current = body.Refresh() && b.current
		}
	}
	return b.current
}
