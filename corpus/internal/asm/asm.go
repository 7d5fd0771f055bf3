// Package asm is a macro assembler for Brainfuck. It tracks the head, so that
// programs name cells instead of counting moves.
//
// Cells are offsets in a frame. Most programs keep the frame still; those that
// walk over records or keep a stack move it with Shift. Macros take their scratch
// cells from Var, and leave them zero.
package asm

import "strings"

// Cell is an offset in the current frame.
type Cell int

// Asm is a program being written. The zero value is an empty program.
type Asm struct {
	code []byte
	head Cell
	next Cell // the first cell that Var has not handed out
}

// Source returns the program, in lines of 100 commands.
func (a *Asm) Source() string {
	var text strings.Builder
	for i := 0; i < len(a.code); i += 100 {
		text.Write(a.code[i:min(i+100, len(a.code))])
		text.WriteByte('\n')
	}
	return text.String()
}

// Var reserves a cell.
func (a *Asm) Var() Cell { return a.Vars(1) }

// Vars reserves n neighbouring cells and returns the first.
func (a *Asm) Vars(n int) Cell {
	a.next += Cell(n)
	return a.next - Cell(n)
}

// Free releases c and all cells reserved after it. They must be zero.
func (a *Asm) Free(c Cell) { a.next = c }

// Shift moves the frame n cells to the right.
func (a *Asm) Shift(n Cell) { a.head -= n }

// run writes n of up, or -n of down.
func (a *Asm) run(n int, up, down string) {
	a.code = append(a.code, strings.Repeat(up, max(n, 0))+strings.Repeat(down, max(-n, 0))...)
}

// at moves the head to c and writes commands.
func (a *Asm) at(c Cell, commands string) {
	a.run(int(c-a.head), ">", "<")
	a.head = c
	a.code = append(a.code, commands...)
}

// Add adds the constant n to c.
func (a *Asm) Add(c Cell, n int) {
	if n != 0 {
		a.at(c, "")
		a.run(n, "+", "-")
	}
}

// Clear zeroes cells.
func (a *Asm) Clear(cells ...Cell) {
	for _, c := range cells {
		a.at(c, "[-]")
	}
}

// Set stores the constant n in c.
func (a *Asm) Set(c Cell, n int) {
	a.Clear(c)
	a.Add(c, n)
}

// Read reads a byte into c.
func (a *Asm) Read(c Cell) { a.at(c, ",") }

// Write writes c plus the constant n.
func (a *Asm) Write(c Cell, n int) {
	a.Add(c, n)
	a.at(c, ".")
	a.Add(c, -n)
}

// Print writes constant text.
func (a *Asm) Print(text string) {
	char, eights := a.Var(), a.Var()
	defer a.Free(char)
	last := 0
	for _, b := range []byte(text) {
		step := int(b) - last
		if n := max(step, -step) / 8; n > 2 {
			a.Add(eights, n)
			a.MoveTimes(eights, char, step/8/n*8)
			step %= 8
		}
		a.Add(char, step)
		a.Write(char, 0)
		last = int(b)
	}
	a.Clear(char)
}

// Move adds src to each of dsts, and zeroes it.
func (a *Asm) Move(src Cell, dsts ...Cell) {
	a.Repeat(src, func() {
		for _, dst := range dsts {
			a.Add(dst, 1)
		}
	})
}

// MoveTimes adds k times src to dst, and zeroes src.
func (a *Asm) MoveTimes(src, dst Cell, k int) {
	a.Repeat(src, func() { a.Add(dst, k) })
}

// Copy adds src to dst.
func (a *Asm) Copy(src, dst Cell) { a.CopyTimes(src, dst, 1) }

// CopyTimes adds k times src to dst.
func (a *Asm) CopyTimes(src, dst Cell, k int) {
	saved := a.Var()
	defer a.Free(saved)
	a.Repeat(src, func() {
		a.Add(dst, k)
		a.Add(saved, 1)
	})
	a.Move(saved, src)
}

// Divide adds n/d to q and n%d to r, which must be zero. It zeroes n and takes
// the remainder from d. The two cells after d must be zero.
func (a *Asm) Divide(n, d, q, r Cell) {
	a.Repeat(n, func() {
		a.Add(r, 1)
		a.Add(d, -1)
		a.Branch(d, Nothing, func() {
			a.Move(r, d)
			a.Add(q, 1)
		})
	})
}

// Reduce replaces n by n%k, and runs wrapped n/k times.
func (a *Asm) Reduce(n Cell, k int, wrapped func()) {
	count, left := a.Var(), a.Vars(3)
	defer a.Free(count)
	a.Move(n, count)
	a.Add(left, k)
	a.Repeat(count, func() {
		a.Add(left, -1)
		a.Branch(left, Nothing, func() {
			a.Add(left, k)
			wrapped()
		})
	})
	a.Add(n, k)
	a.MoveTimes(left, n, -1)
}
