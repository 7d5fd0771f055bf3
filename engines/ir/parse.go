package ir

import "slices"

// Options says what program Parse makes of a source.
type Options struct {
	Width   Width
	Checked bool // put a Check before the first command to use each cell that the head moves to
	Used    bool // the tape may not be blank at the start
	Runs    bool // make one statement of a run of one command, which saves memory
}

// Parse turns each command of source into a statement.
func Parse(source []byte, o Options) (*Program, error) {
	if err := CheckSyntax(source); err != nil {
		return nil, err
	}
	p := parser{Options: o, source: source, moved: true, stmts: make([]Stmt, 0, min(len(source), 256))}
	return &Program{Body: p.parse(), Width: o.Width, Blank: !o.Used, Checked: o.Checked}, nil
}

type parser struct {
	Options
	source []byte
	stmts  []Stmt // the statements so far of all the open blocks
	open   []int  // where in stmts each open loop stands
	moved  bool   // no command has used the head's cell since it moved
	adds   [32][]Assign
}

func (p *parser) parse() *Block {
	for i := 0; i < len(p.source); i++ {
		pos := Pos(i)
		switch c := p.source[i]; c {
		case '+', '-', '>', '<':
			for p.Runs && i+1 < len(p.source) && p.source[i+1] == c {
				i++
			}
			n := int32(i+1) - int32(pos)
			if c == '-' || c == '<' {
				n = -n
			}
			if c == '+' || c == '-' {
				p.use(Stmt{Pos: pos, Assigns: p.add(n)})
			} else {
				p.push(Stmt{Pos: pos, Move: n})
				p.moved = true
			}
		case ',':
			p.use(Stmt{Kind: Input, Pos: pos})
		case '.':
			p.use(Stmt{Kind: Output, Pos: pos, Value: &headCell})
		case '[':
			p.use(Stmt{Kind: Loop, Pos: pos})
			p.open = append(p.open, len(p.stmts)-1)
		case ']':
			p.check(pos)
			loop := p.open[len(p.open)-1]
			p.stmts[loop].Body = &Block{Stmts: slices.Clone(p.stmts[loop+1:])}
			p.stmts, p.open = p.stmts[:loop+1], p.open[:len(p.open)-1]
		}
	}
	return &Block{Stmts: p.stmts}
}

func (p *parser) push(s Stmt) {
	if len(p.stmts) == cap(p.stmts) {
		p.stmts = slices.Grow(p.stmts, len(p.stmts)) // append would copy a long list five times over
	}
	p.stmts = append(p.stmts, s)
}

// use adds a statement that reads or writes the head's cell.
func (p *parser) use(s Stmt) {
	p.check(s.Pos)
	p.push(s)
}

func (p *parser) check(pos Pos) {
	if p.Checked && p.moved {
		p.push(Stmt{Kind: Check, Pos: pos})
	}
	p.moved = false
}

// add returns the assignment that adds n to the head's cell, shared if n is small.
func (p *parser) add(n int32) []Assign {
	slot := uint32(n) + uint32(len(p.adds)/2)
	shared := slot < uint32(len(p.adds))
	if shared && p.adds[slot] != nil {
		return p.adds[slot]
	}
	assigns := []Assign{{Src: Expr{uint64(n) & p.Width.Max(), headCell.Terms}}}
	if shared {
		p.adds[slot] = assigns
	}
	return assigns
}
