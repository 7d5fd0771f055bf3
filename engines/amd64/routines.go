package amd64

import (
	"unsafe"

	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/amd64/x86"
	"github.com/bfbench/bfbench/engines/internal/grow"
	"github.com/bfbench/bfbench/engines/ir"
	"github.com/bfbench/bfbench/engines/lower"
)

// stub is a rare path, kept out of the way after the program.
type stub struct {
	status     Status
	at         x86.Label
	back, past x86.Label // where to go on; past if the input has ended
	pos        ir.Pos    // or the number of a deferred loop
}

func (e *emitter) checkOutput() {
	s := stub{status: NeedFlush, at: e.NewLabel()}
	e.Op(x86.Cmp, 8, output, Field(unsafe.Offsetof(layout.OutLimit)))
	e.JumpIf(x86.AboveOrEqual, s.at)
	s.back = e.Here()
	e.stubs = grow.Append(e.stubs, s)
}

// read replaces dst by the next byte of input, if there is one.
func (e *emitter) read(dst x86.Operand) {
	s := stub{status: NeedFill, at: e.NewLabel()}
	e.Op(x86.Cmp, 8, input, Field(unsafe.Offsetof(layout.InEnd)))
	e.JumpIf(x86.AboveOrEqual, s.at)
	s.back = e.Here()
	e.Extend(1, dst, x86.At(input, 0))
	e.Op(x86.Add, 8, input, x86.Imm(1))
	s.past = e.Here()
	e.stubs = grow.Append(e.stubs, s)
}

// check compares the cell's distance from the origin, unsigned, with the tape's length.
func (e *emitter) check(n *lower.Node) {
	s := stub{status: Status(engines.OffTape), at: e.NewLabel(), pos: n.Pos}
	e.Mov(8, x86.CX, pointer)
	e.Op(x86.Sub, 8, x86.CX, Field(unsafe.Offsetof(layout.Origin)))
	if n.Value != 0 {
		e.Op(x86.Add, 8, x86.CX, e.number(n.Value*int64(e.size)))
	}
	e.Op(x86.Cmp, 8, x86.CX, e.number(e.tape*int64(e.size)))
	e.JumpIf(x86.AboveOrEqual, s.at)
	e.stubs = grow.Append(e.stubs, s)
}

func (e *emitter) stop(outcome engines.Outcome, pos ir.Pos) {
	if outcome.HasPos() {
		e.code.Stops = append(e.code.Stops, pos)
	}
	e.yield(Status(outcome), int64(pos))
}

func (e *emitter) yield(status Status, detail int64) {
	e.Mov(8, Field(unsafe.Offsetof(layout.Detail)), x86.Imm(detail))
	e.Mov(4, x86.AX, x86.Imm(int64(status)))
	e.CallAt(Field(unsafe.Offsetof(layout.Yield)))
}

func (e *emitter) note(routine string) {
	if e.notes != nil {
		e.notes = append(e.notes, note{e.Len(), -1, routine})
	}
}

func (e *emitter) halt() {
	e.note("halt")
	e.stop(engines.Halted, 0)
}

// call runs a deferred loop, after asking the host for it the first time. It
// jumps, because a return address would not survive a return to the host.
func (e *emitter) call(pos ir.Pos) {
	n, after := int64(len(e.code.Deferred)), e.NewLabel()
	e.code.Deferred = append(e.code.Deferred, pos)
	s := stub{status: NeedLoop, at: e.NewLabel(), back: e.Here(), pos: ir.Pos(n)}
	e.Mov(8, x86.CX, Field(unsafe.Offsetof(layout.Loops)))
	e.Mov(8, x86.CX, x86.At(x86.CX, 8*n))
	e.Test(8, x86.CX, x86.CX)
	e.JumpIf(x86.Equal, s.at)
	e.Address(x86.SI, after)
	e.Mov(8, Field(unsafe.Offsetof(layout.Return)), x86.SI)
	e.JumpAt(x86.CX)
	e.Bind(after)
	e.stubs = grow.Append(e.stubs, s)
}

// goBack ends a deferred loop, with the pointer at the head as it began.
func (e *emitter) goBack() {
	e.Op(x86.Add, 8, pointer, e.number(e.code.Head*int64(e.size)))
	e.JumpAt(Field(unsafe.Offsetof(layout.Return)))
}

// finish emits the stubs and routines that the code uses.
func (e *emitter) finish() {
	e.note("rare paths")
	yield := func(at x86.Label, status Status) {
		e.Bind(at)
		e.Mov(4, x86.AX, x86.Imm(int64(status)))
		e.JumpAt(Field(unsafe.Offsetof(layout.Yield)))
	}
	yield(e.flush, NeedFlush)
	yield(e.fill, NeedFill)
	for _, s := range e.stubs {
		e.Reserve(64)
		e.Bind(s.at)
		switch s.status {
		case NeedFlush:
			e.Call(e.flush)
			e.Jump(s.back)
		case NeedFill:
			e.Call(e.fill)
			e.Op(x86.Cmp, 8, input, Field(unsafe.Offsetof(layout.InEnd)))
			e.JumpIf(x86.Below, s.back)
			e.Jump(s.past)
		case NeedLoop:
			e.yield(NeedLoop, int64(s.pos))
			e.Jump(s.back)
		default:
			e.stop(engines.Outcome(s.status), s.pos)
		}
	}
	for _, s := range e.searches {
		e.emitSearch(s)
	}
	if e.into != nil {
		e.emitInto()
	}
}

// callInto sets dst to ir.Into of dst and step.
func (e *emitter) callInto(dst, step x86.Operand) {
	if e.into == nil {
		e.into = new(e.NewLabel())
	}
	e.Extend(e.size, x86.AX, dst)
	e.Extend(e.size, x86.DX, step)
	e.Call(*e.into)
	e.Mov(e.wide, dst, x86.AX)
	e.restoreZero()
}

// emitInto is ir.Width.Into of AX and DX, into AX. It overwrites only DX.
func (e *emitter) emitInto() {
	value, step, twos, inverse, factor := x86.AX, x86.DX, x86.CX, x86.SI, x86.DI
	none, done := e.NewLabel(), e.NewLabel()
	e.note("into")
	e.Bind(*e.into)
	e.Push(twos)
	e.Push(inverse)
	e.Push(factor)
	e.Test(8, step, step)
	e.JumpIf(x86.Equal, none)
	e.LowBit(twos, step)
	e.Shr(8, step, twos)
	e.Mov(8, factor, x86.Imm(-1))
	e.Shl(8, factor, twos)
	e.Op(x86.And, 8, factor, value)
	e.Op(x86.Cmp, 8, factor, value)
	e.JumpIf(x86.NotEqual, none)
	e.Mov(8, inverse, step)
	for right := 3; right < 8*e.size; right *= 2 {
		e.Mov(8, factor, step)
		e.Mul(8, factor, inverse)
		e.Neg(8, factor)
		e.Op(x86.Add, 8, factor, x86.Imm(2))
		e.Mul(8, inverse, factor)
	}
	e.Mul(8, value, inverse)
	e.Extend(e.size, value, value)
	e.Shr(8, value, twos)
	e.Jump(done)
	e.Bind(none)
	e.Op(x86.Xor, 4, value, value)
	e.Bind(done)
	e.Pop(factor)
	e.Pop(inverse)
	e.Pop(twos)
	e.Ret()
}
