package workloads

import (
	"strings"

	"github.com/bfbench/bfbench/corpus/internal/asm"
)

// queens backtracks over arrays that are indexed at run time, as compiled code does.
func queens(boards int) job {
	const placed, lines = 3, 3 // fields: whether each of three lines is taken, then a row's queen
	var a asm.Asm
	running, size, row, column, index, value := a.Var(), a.Var(), a.Var(), a.Var(), a.Var(), a.Var()
	table := asm.NewTable(value+12, 4)
	// eachLine runs body with index at the column and at both diagonals of the current square.
	eachLine := func(body func(field int)) {
		for field := range lines {
			a.Copy(column, index)
			if field == 2 {
				a.Copy(size, index)
			}
			if field > 0 {
				a.CopyTimes(row, index, 3-2*field)
			}
			body(field)
			a.Clear(index)
		}
	}
	mark := func(taken int) {
		eachLine(func(field int) {
			a.Add(value, taken)
			a.Store(table, index, field, value)
		})
	}
	ifAtEdge := func(c asm.Cell, then, otherwise func()) {
		gap := a.Vars(3)
		defer a.Free(gap)
		a.Copy(size, gap)
		a.CopyTimes(c, gap, -1)
		a.Branch(gap, func() {
			a.Clear(gap)
			otherwise()
		}, then)
	}
	retreat := func() {
		a.Add(row, -1)
		a.Clear(column)
		a.Load(table, row, placed, column)
		mark(0)
		a.Add(column, 1)
	}
	show := func() {
		ifAtEdge(row, func() {
			a.Repeat(row, func() {
				a.Load(table, index, placed, value)
				a.Write(value, 'a')
				a.Clear(value)
				a.Add(index, 1)
			})
			a.Move(index, row, column)
			a.Print("\n")
		}, asm.Nothing)
	}
	advance := func() {
		eachLine(func(field int) { a.Load(table, index, field, value) })
		a.If(value, func() {
			a.Clear(value)
			a.Add(column, 1)
		}, func() {
			mark(1)
			a.Store(table, row, placed, column)
			a.Add(row, 1)
			show()
		})
	}
	a.EachByte(size, func() {
		a.Add(size, -'0')
		a.Add(running, 1)
		a.While(running, func() {
			ifAtEdge(column, func() { a.If(row, retreat, func() { a.Clear(running, column) }) }, advance)
		})
	})

	var input, output strings.Builder
	for i := range boards {
		size := 4 + i%6
		input.WriteByte(byte('0' + size))
		solveQueens(&output, size, nil)
	}
	return job{a.Source(), input.String() + end, output.String()}
}

// solveQueens writes every solution that starts with the given queens.
func solveQueens(output *strings.Builder, size int, queens []byte) {
	if len(queens) == size {
		output.WriteString(string(queens) + "\n")
		return
	}
	for column := 'a'; column < 'a'+rune(size); column++ {
		safe := true
		for row, other := range queens {
			gap := int(column) - int(other)
			safe = safe && gap != 0 && max(gap, -gap) != len(queens)-row
		}
		if safe {
			solveQueens(output, size, append(queens, byte(column)))
		}
	}
}
