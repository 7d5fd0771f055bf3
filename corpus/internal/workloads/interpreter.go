package workloads

import (
	"strings"

	"github.com/bfbench/bfbench/corpus/internal/asm"
)

// selfInterpreter keeps a record for each command of its guest, then one for each of
// the guest's cells. Marks are set on the way from the code to the current cell, so
// that a scan travels between the two. The guest prints a Fibonacci number.
func selfInterpreter(steps int) job {
	const mark, value, code, pending, depth, stride asm.Cell = 0, 1, 2, 3, 4, 5
	const opcodes = "\x00[]><+-.,"
	var a asm.Asm
	a.Vars(int(pending)) // so that Switch takes pending as its scratch cell

	travel := func(step asm.Cell) {
		a.Shift(step)
		a.Scan(mark, step)
	}
	onData := func(body func()) func() {
		return func() {
			travel(stride)
			body()
			travel(-stride)
		}
	}
	moveHead := func(step asm.Cell) func() {
		return onData(func() {
			a.Set(mark, 1)
			a.Shift(step)
			a.Clear(mark)
		})
	}
	// jump goes to the matching bracket if the current cell's being nonzero is as wanted.
	jump := func(direction int, ifNonzero bool) func() {
		step := stride * asm.Cell(direction)
		back := func(taken bool) func() {
			return func() {
				travel(-stride)
				if taken {
					a.Add(depth, 1)
				}
			}
		}
		return func() {
			travel(stride)
			a.Branch(value, back(ifNonzero), back(!ifNonzero))
			a.Add(mark, 1)
			a.While(depth, func() {
				a.Move(depth, depth+step)
				a.Shift(step)
				for _, change := range []int{direction, -direction} {
					a.Add(value, -1)
					a.Branch(value, asm.Nothing, func() { a.Add(depth, change) })
				}
				a.Add(value, 2)
			})
			a.Add(mark, -1)
		}
	}

	load := asm.Cases{}
	for op := 1; op < len(opcodes); op++ {
		load[int(opcodes[op])] = func() {
			a.Add(mark, 1)
			a.Add(value, op)
			a.Shift(stride)
		}
	}
	a.Shift(stride)
	a.EachByte(code, func() { a.Switch(code, load, asm.Nothing) })
	a.Add(mark, 1)
	a.Scan(mark, -stride)
	a.Shift(stride)
	a.While(value, func() {
		a.Add(mark, -1)
		a.Move(value, code, mark)
		a.Move(mark, value)
		a.Switch(code, asm.Cases{
			1: jump(1, false),
			2: jump(-1, true),
			3: moveHead(stride),
			4: moveHead(-stride),
			5: onData(func() { a.Add(value, 1) }),
			6: onData(func() { a.Add(value, -1) }),
			7: onData(func() { a.Write(value, 0) }),
			8: onData(func() { a.Read(value) }),
		}, asm.Nothing)
		a.Add(mark, 1)
		a.Shift(stride)
	})

	guest := fibonacciJob(steps/5, 5)
	return job{a.Source(), strings.TrimSpace(guest.source) + end + guest.input, guest.output}
}
