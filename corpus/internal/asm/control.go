package asm

import (
	"maps"
	"slices"
)

// Nothing is an empty body.
func Nothing() {}

// While runs body until c is zero.
func (a *Asm) While(c Cell, body func()) {
	a.at(c, "[")
	body()
	a.at(c, "]")
}

// Repeat counts c down to zero, running body each time.
func (a *Asm) Repeat(c Cell, body func()) {
	a.While(c, func() {
		a.Add(c, -1)
		body()
	})
}

// EachByte reads bytes into c and runs body on each, until it reads a zero.
func (a *Asm) EachByte(c Cell, body func()) {
	a.Read(c)
	a.While(c, func() {
		body()
		a.Read(c)
	})
}

// Scan shifts the frame by stride until mark is zero.
func (a *Asm) Scan(mark, stride Cell) {
	a.While(mark, func() { a.Shift(stride) })
}

// Once zeroes c, and runs body if it was not zero.
func (a *Asm) Once(c Cell, body func()) {
	a.While(c, func() {
		a.Clear(c)
		body()
	})
}

// If runs then if c is not zero, and otherwise if it is. It tests a copy of c,
// so every loop that it writes is balanced.
func (a *Asm) If(c Cell, then, otherwise func()) {
	test, zero := a.Var(), a.Var()
	defer a.Free(test)
	a.Copy(c, test)
	a.Add(zero, 1)
	a.Once(test, func() {
		a.Add(zero, -1)
		then()
	})
	a.Repeat(zero, otherwise)
}

// Branch is If in constant time: the two paths leave the head on different
// cells, and then meet again. The two cells after c must be zero.
func (a *Asm) Branch(c Cell, then, otherwise func()) {
	a.Add(c+1, 1)
	a.at(c, "[")
	a.Add(c+1, -1)
	then()
	a.at(c+1, "]>[-") // enters only if the head was still on c
	otherwise()
	a.at(c+2, "]")
}

// Cases are the bodies of a Switch, by value.
type Cases map[int]func()

// Switch zeroes c and runs the case for its value, or else otherwise.
func (a *Asm) Switch(c Cell, cases Cases, otherwise func()) {
	pending := a.Var()
	defer a.Free(pending)
	a.Add(pending, 1)
	values := slices.Sorted(maps.Keys(cases))
	last := 0
	for _, v := range values {
		a.Add(c, last-v)
		a.at(c, "[")
		last = v
	}
	a.Add(c, last)
	a.Clear(c)
	a.Add(pending, -1)
	otherwise()
	for _, v := range slices.Backward(values) {
		a.at(c, "]")
		a.Repeat(pending, cases[v])
	}
}

// Lookup adds table[c] to dst, or the last entry if c is past it, and zeroes c.
// It is a ladder of nested loops, one for each entry.
func (a *Asm) Lookup(c, dst Cell, table ...int) {
	a.Add(dst, table[0])
	for i := range table[1:] {
		a.at(c, "[-")
		a.Add(dst, table[i+1]-table[i])
	}
	a.Clear(c)
	for range table[1:] {
		a.at(c, "]")
	}
}
