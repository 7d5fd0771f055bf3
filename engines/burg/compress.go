package burg

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// compress turns a finished automaton into tables.
//
// States are renumbered so that each operator's are adjacent, and rules within
// their left side, which makes every element a small offset. Equal rows and
// columns are merged, and equal vectors stored once at the width they need.
func (a *automaton) compress() *Tables {
	t := &Tables{
		Grammar: a.g, Options: a.options, States: len(a.states) - 1, form: a.normalForm,
		Ops: make([]OpTable, len(a.ops)), Goals: make([]Vector, a.users), Numbers: []int{0},
	}
	members := make([][]int, len(a.ops))
	local := make([]int, len(a.states)) // a state's number among its operator's, from 1
	for id, s := range a.states[1:] {
		members[s.op.Index] = append(members[s.op.Index], id+1)
		local[id+1] = len(members[s.op.Index])
	}
	order := append([]int{0}, slices.Concat(members...)...)

	p := packer{options: a.options, known: map[string]Vector{}}
	p.store([]int{0}) // what a zero Vector, as for an absent child, reads in plain tables
	var sides []side
	base := 0
	for i, op := range a.ops {
		if op != nil {
			sides = append(sides, p.matrix(&t.Ops[i], op, local, base)...)
			base += len(members[i])
		}
	}
	keys := a.chooseKeys(t, sides, order)
	for _, s := range sides {
		*s.vector = p.vector(gather(s.byClass, keys), 0)
	}
	for nt := Start; nt < a.users; nt++ {
		base := len(t.Numbers) - 1
		place := map[*Rule]int{nil: 0}
		choices := make([]int, len(order))
		for i, id := range order {
			r := a.states[id].chosen[nt]
			if choices[i] = place[r]; r != nil && choices[i] == 0 {
				choices[i] = len(t.Numbers) - base
				place[r] = choices[i]
				t.Numbers = append(t.Numbers, r.Number)
			}
		}
		t.Goals[nt] = p.vector(choices, base)
	}
	t.Bits = p.finish()
	t.samples = gather(a.samples(), order)
	for _, id := range order {
		t.costs = append(t.costs, a.classes[a.states[id].class].costs)
	}
	return t
}

// A side is the row or column that each class selects in one operator's matrix.
type side struct {
	vector  *Vector
	byClass []int
}

// chooseKeys decides whether the sides are indexed by state or, if that takes
// less room, through t.Class. It returns the automaton's class for each key.
func (a *automaton) chooseKeys(t *Tables, sides []side, order []int) []int {
	merged, kept := mergeEqual(len(a.classes), len(sides), func(class, s int) int { return sides[s].byClass[class] })
	_, stored := mergeEqual(len(sides), len(kept), func(s, key int) int { return sides[s].byClass[kept[key]] })
	width := 0
	for _, s := range stored {
		width += a.options.width(sides[s].byClass)
	}
	classes := make([]int, len(order))
	for i, id := range order {
		classes[i] = int(a.states[id].class)
	}
	if width*(len(order)-len(kept)) <= 8*t.ElementSize(merged)*len(order) {
		return classes
	}
	t.Class = gather(merged, classes)
	return kept
}

// mergeEqual numbers the distinct rows of a matrix in order of appearance. It
// returns each row's number, and the first row with each number.
func mergeEqual(rows, columns int, at func(row, column int) int) (number, first []int) {
	known := map[string]int{}
	number = make([]int, rows)
	var key []byte
	for row := range rows {
		key = key[:0]
		for column := range columns {
			key = binary.AppendUvarint(key, uint64(at(row, column)))
		}
		n, seen := known[string(key)]
		if !seen {
			n = len(first)
			known[string(key)], first = n, append(first, row)
		}
		number[row] = n
	}
	return number, first
}

// gather returns the elements of from at the given places.
func gather[T any, Place int | int32](from []T, places []Place) []T {
	to := make([]T, len(places))
	for i, place := range places {
		to[i] = from[place]
	}
	return to
}

// widthOf returns the bits that the largest value needs.
func widthOf(values []int) int {
	all := 0
	for _, v := range values {
		all |= v
	}
	return bits.Len(uint(all))
}

// width returns the bits that each element of a vector gets.
func (o Options) width(values []int) int {
	if o.Plain {
		return 16
	}
	return widthOf(values)
}

// A packer lays vectors end to end in a stream of bits.
type packer struct {
	options Options
	bytes   []byte
	length  int // in bits
	known   map[string]Vector
	donors  []donor
}

// A donor is a stored vector that nearly equal ones may share.
type donor struct {
	Vector
	values []int
}

// matrix stores an operator's transitions and returns the sides still to be stored.
func (p *packer) matrix(o *OpTable, op *operator, local []int, base int) []side {
	rowOf, rows := mergeEqual(len(op.next), len(op.next[0]), func(r, c int) int { return int(op.next[r][c]) })
	columnOf, columns := mergeEqual(len(op.next[0]), len(rows), func(c, r int) int { return int(op.next[rows[r]][c]) })
	cells := make([]int, 0, len(rows)*len(columns))
	for _, row := range rows {
		for _, column := range columns {
			cells = append(cells, local[op.next[row][column]])
		}
	}
	o.Next, o.Columns = p.vector(cells, base), len(columns)
	return []side{
		{&o.Left, gather(rowOf, op.views[0].index)},
		{&o.Right, gather(columnOf, op.views[1].index)},
	}[:op.Arity]
}

// vector stores values, or finds them already stored.
func (p *packer) vector(values []int, base int) Vector {
	var key []byte
	for _, v := range values {
		key = binary.AppendUvarint(key, uint64(v))
	}
	v, known := p.known[string(key)]
	if !known {
		if v, known = p.share(values); !known {
			v = p.store(values)
		}
		p.known[string(key)] = v
	}
	v.Base = base
	return v
}

// share looks for a stored vector that differs from values in few enough places.
func (p *packer) share(values []int) (Vector, bool) {
	for _, d := range p.donors {
		if d.Len != len(values) {
			continue
		}
		for key := 0; key < d.Len && len(d.Patches) <= p.options.Exceptions; key++ {
			if values[key] != d.values[key] {
				d.Patches = append(d.Patches, Patch{key, values[key]})
			}
		}
		if len(d.Patches) <= p.options.Exceptions {
			return d.Vector, true
		}
	}
	return Vector{}, false
}

func (p *packer) store(values []int) Vector {
	v := Vector{Offset: p.length, Width: p.options.width(values), Len: len(values)}
	p.grow(p.length + v.Len*v.Width)
	for _, value := range values {
		word := p.bytes[p.length/8:]
		binary.LittleEndian.PutUint32(word, binary.LittleEndian.Uint32(word)|uint32(value)<<(p.length%8))
		p.length += v.Width
	}
	if p.options.Exceptions > 0 && !p.options.Plain {
		p.donors = append(p.donors, donor{v, values})
	}
	return v
}

// grow makes room for reading four bytes at any bit up to the given one.
func (p *packer) grow(bit int) {
	p.bytes = append(p.bytes, make([]byte, bit/8+4-len(p.bytes))...)
}

func (p *packer) finish() []byte {
	p.grow(p.length)
	return p.bytes
}
