package ir

// Span is the source from Start up to but without End.
type Span struct{ Start, End Pos }

// Loops returns, in order, the outermost loops of a well-formed source that are
// from shortest to longest bytes long.
func Loops(source []byte, shortest, longest Pos) []Span {
	var loops []Span
	var open []Pos
	for i := nextBracket(source, 0); i < len(source); i = nextBracket(source, i+1) {
		switch source[i] {
		case '[':
			open = append(open, Pos(i))
		case ']':
			loop := Span{open[len(open)-1], Pos(i + 1)}
			open = open[:len(open)-1]
			if length := loop.End - loop.Start; shortest <= length && length <= longest {
				for len(loops) > 0 && loops[len(loops)-1].Start > loop.Start {
					loops = loops[:len(loops)-1]
				}
				loops = append(loops, loop)
			}
		}
	}
	return loops
}

// ParseSpan is Parse of a part of a well-formed source, with no unmatched bracket.
// It leaves the loops in deferred, which are in order, as Deferred statements.
func ParseSpan(source []byte, span Span, deferred []Span, o Options) *Program {
	p := parser{Options: o, source: source[:span.End], deferred: deferred, moved: true, cell: new(Ref(0))}
	p.stmts = make([]Stmt, 0, 16)
	return &Program{Body: p.parse(int(span.Start)), Width: o.Width, Blank: !o.Used, Checked: o.Checked}
}
