package asm

// Table is an array of records, indexed at run time. An access walks out to its
// record with the index in hand, and follows a trail of marks back.
type Table struct {
	trail, index, cargo, fields Cell // in record 0
	stride                      Cell
}

// NewTable lays out a table of records with the given number of fields, from first rightwards.
func NewTable(first Cell, fields int) Table {
	return Table{first, first + 1, first + 2, first + 3, Cell(3 + fields)}
}

// Load adds a field of record index to dst.
func (a *Asm) Load(t Table, index Cell, field int, dst Cell) {
	a.visit(t, index, func() {
		a.Move(t.fields+Cell(field), t.cargo, t.index)
		a.Move(t.index, t.fields+Cell(field))
	})
	a.Move(t.cargo, dst)
}

// Store moves src into a field of record index.
func (a *Asm) Store(t Table, index Cell, field int, src Cell) {
	a.Move(src, t.cargo)
	a.visit(t, index, func() {
		a.Clear(t.fields + Cell(field))
		a.Move(t.cargo, t.fields+Cell(field))
	})
}

// visit takes the cargo to record index, runs body there, and brings the cargo back.
func (a *Asm) visit(t Table, index Cell, body func()) {
	a.Copy(index, t.index)
	a.Repeat(t.index, func() {
		a.Move(t.index, t.index+t.stride)
		a.Move(t.cargo, t.cargo+t.stride)
		a.Shift(t.stride)
		a.Add(t.trail, 1)
	})
	body()
	a.Repeat(t.trail, func() {
		a.Move(t.cargo, t.cargo-t.stride)
		a.Shift(-t.stride)
	})
}
