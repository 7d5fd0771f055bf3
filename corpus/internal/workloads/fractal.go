package workloads

import (
	"math/bits"
	"strings"

	"github.com/bfbench/bfbench/corpus/internal/asm"
)

// shades are the picture's characters, by the iterations left on escaping.
const shades = "@%#*+=~-:,. "

// ship is a view of the Burning Ship, the iteration of (|x|+i|y|)² + c. Numbers
// are in two's complement, with two base-4 digits before the point.
type ship struct {
	columns, rows, iterations int
	fraction                  int // digits after the point
	left, top, step           int // a row is two steps high
}

func fractal(columns int) job {
	s := ship{columns: min(columns, 255), fraction: bits.Len(uint(columns)) - 2}
	s.fraction = min(s.fraction, 7)
	s.rows, s.iterations = s.columns*3/8, min(columns/3, 255)
	one := 1 << (2 * s.fraction)
	s.left, s.top, s.step = -one*9/4, -one*15/8, one*7/2/s.columns
	return job{s.source(), "", s.picture()}
}

func (s ship) shade(left int) byte { return shades[(left*(len(shades)-1)+s.iterations-1)/s.iterations] }

func (s ship) picture() string {
	point := 2 * s.fraction
	var picture strings.Builder
	for row := range s.rows {
		for column := range s.columns {
			cx, cy := s.left+column*s.step, s.top+2*row*s.step
			x, y, left := cx, cy, s.iterations
			for ; left > 0 && max(x, -x, y, -y) < 2<<point; left-- {
				x, y = x*x>>point-y*y>>point+cx, 2*max(x*y, -x*y)>>point+cy
			}
			picture.WriteByte(s.shade(left))
		}
		picture.WriteByte('\n')
	}
	return picture.String()
}

func (s ship) source() string {
	var a asm.Asm
	digits := s.fraction + 2
	rows, columns, left, running, escaped := a.Var(), a.Var(), a.Var(), a.Var(), a.Var()
	cx, cy, next := a.Number(4, digits), a.Number(4, digits), a.Number(4, digits)
	wide, x, y := a.Number(4, s.fraction+digits), a.Number(4, digits), a.Number(4, digits)
	scaled := wide.Slice(s.fraction, s.fraction+digits)
	add := func(z asm.Number, n int) {
		a.AddConstant(z, n&(1<<(2*digits)-1))
		a.Carry(z, asm.Nothing)
	}
	ifHigh := func(digit asm.Cell, body func()) {
		copied, high := a.Var(), a.Var()
		defer a.Free(copied)
		a.Copy(digit, copied)
		a.Lookup(copied, high, 0, 0, 1)
		a.Repeat(high, body)
	}
	absolute := func(z asm.Number) {
		ifHigh(z.Digits[digits-1], func() {
			a.SubtractNumber(z, next)
			a.Clear(z.Digits...)
			a.MoveNumber(next, z)
			a.Carry(z, asm.Nothing)
		})
		a.Copy(z.Digits[digits-1], escaped)
		ifHigh(z.Digits[digits-2], func() { a.Add(escaped, 1) })
	}
	multiply := func(p, q asm.Number, k int, use func()) {
		a.Multiply(p.Slice(0, digits-1), q.Slice(0, digits-1), wide, k)
		a.Carry(wide, asm.Nothing)
		use()
		a.Clear(wide.Digits...)
	}
	iterate := func() {
		multiply(x, x, 1, func() { a.MoveNumber(scaled, next) })
		multiply(y, y, 1, func() { a.SubtractNumber(scaled, next) })
		multiply(x, y, 2, func() {
			a.Clear(x.Digits...)
			a.Clear(y.Digits...)
			a.MoveNumber(scaled, y)
		})
		a.MoveNumber(next, x)
	}
	palette := make([]int, s.iterations+1)
	for i := range palette {
		palette[i] = int(s.shade(i))
	}
	pixel := func() {
		a.Add(left, s.iterations)
		a.Add(running, 1)
		a.Repeat(running, func() {
			for _, z := range [][2]asm.Number{{cx, x}, {cy, y}} {
				a.AddNumber(z[0], z[1])
				a.Carry(z[1], asm.Nothing)
			}
			absolute(x)
			absolute(y)
			a.If(escaped, func() { a.Clear(escaped) }, func() {
				iterate()
				a.Add(left, -1)
				a.If(left, func() { a.Add(running, 1) }, asm.Nothing)
			})
		})
		a.Lookup(left, running, palette...)
		a.Write(running, 0)
		a.Clear(running)
		a.Clear(x.Digits...)
		a.Clear(y.Digits...)
	}

	add(cy, s.top)
	a.Add(rows, s.rows)
	a.Repeat(rows, func() {
		a.Clear(cx.Digits...)
		add(cx, s.left)
		a.Add(columns, s.columns)
		a.Repeat(columns, func() {
			pixel()
			add(cx, s.step)
		})
		a.Print("\n")
		add(cy, 2*s.step)
	})
	return a.Source()
}
