package amd64

import (
	"slices"
	"unsafe"

	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/amd64/x86"
)

// Runtime is the routines that stand between any program's code and its host.
type Runtime struct {
	// Enter runs the code whose Frame is in DI until it has a Status. It keeps
	// no register but SP, and leaves the Frame in BP.
	Enter x86.Label
	// Yield is called by the code, with a Status in AX.
	Yield x86.Label
	// Handler takes signals, with SA_SIGINFO. It maps more tape or stops the
	// code, and jumps to Foreign for a signal that came in any other code.
	Handler x86.Label
	// Foreign is for the host to bind.
	Foreign x86.Label
}

// running is in XMM15 exactly while generated code runs. Go keeps zero there.
const running = 0x62_66_62_65_6e_63_68_21

// Linux's layout of siginfo_t and ucontext_t, and its numbers.
const (
	infoAddress   = 16
	contextBP     = 120
	contextIP     = 168
	contextFloats = 224
	floatsXMM15   = 400

	sigSegv       = 11
	sysMprotect   = 10
	protReadWrite = 3
)

// EmitRuntime appends the routines to a.
func EmitRuntime(a *x86.Asm) Runtime {
	r := Runtime{Foreign: a.NewLabel()}
	kept := slices.Concat(scratchRegisters[:], cacheRegisters[:], []x86.Operand{output, input, pointer})
	homes := make([]x86.Operand, 0, len(kept))
	for i := range layout.saved {
		homes = append(homes, Field(unsafe.Offsetof(layout.saved)+8*uintptr(i)))
	}
	homes = append(homes, Field(unsafe.Offsetof(layout.Out)), Field(unsafe.Offsetof(layout.In)), Field(unsafe.Offsetof(layout.Pointer)))
	mark := func(value int64) {
		a.Mov(8, x86.AX, x86.Imm(value))
		a.ToVector(x86.R(15), x86.AX)
	}

	r.Enter = a.Here()
	a.Mov(8, frame, x86.DI)
	a.Mov(8, Field(unsafe.Offsetof(layout.hostStack)), x86.SP)
	for i, reg := range kept {
		a.Mov(8, reg, homes[i])
	}
	mark(running)
	a.Op(x86.Xor, 4, zero, zero)
	a.JumpAt(Field(unsafe.Offsetof(layout.Resume)))

	r.Yield = a.Here()
	a.Pop(Field(unsafe.Offsetof(layout.Resume)))
	a.Mov(8, Field(unsafe.Offsetof(layout.Status)), x86.AX)
	leave := a.Here()
	mark(0)
	for i, reg := range kept {
		a.Mov(8, homes[i], reg)
	}
	a.Mov(8, x86.SP, Field(unsafe.Offsetof(layout.hostStack)))
	a.Ret()

	r.Handler = a.Here()
	emitHandler(a, r.Foreign, leave)
	return r
}

// emitHandler takes the signal in DI, its details in SI and its context in DX.
func emitHandler(a *x86.Asm, foreign, leave x86.Label) {
	run, context, address, low, high := x86.R8, x86.R9, x86.CX, x86.DI, x86.R10
	field := func(offset uintptr) x86.Operand { return x86.At(run, int64(offset)) }
	stop, full := a.NewLabel(), a.NewLabel()

	a.Mov(8, x86.AX, x86.At(x86.DX, contextFloats))
	a.Mov(8, x86.CX, x86.Imm(running))
	a.Op(x86.Cmp, 8, x86.CX, x86.At(x86.AX, floatsXMM15))
	a.JumpIf(x86.NotEqual, foreign)
	a.Mov(8, context, x86.DX)
	a.Mov(8, run, x86.At(context, contextBP))
	a.Mov(8, field(unsafe.Offsetof(layout.Status)), x86.Imm(int64(Signalled)))
	a.Extend(4, x86.DI, x86.DI)
	a.Mov(8, field(unsafe.Offsetof(layout.Detail)), x86.DI)
	a.Op(x86.Cmp, 4, x86.DI, x86.Imm(sigSegv))
	a.JumpIf(x86.NotEqual, stop)
	a.Mov(8, address, x86.At(x86.SI, infoAddress))
	a.Mov(8, x86.AX, address)
	a.Op(x86.Sub, 8, x86.AX, field(unsafe.Offsetof(layout.ReserveLow)))
	a.Op(x86.Cmp, 8, x86.AX, field(unsafe.Offsetof(layout.Reserve)))
	a.JumpIf(x86.AboveOrEqual, stop)

	// Stretch the mapped part over the fault, and growth bytes further.
	growth, right, stretched := x86.DX, a.NewLabel(), a.NewLabel()
	a.Mov(8, low, field(unsafe.Offsetof(layout.Low)))
	a.Mov(8, high, field(unsafe.Offsetof(layout.High)))
	a.Mov(8, growth, high)
	a.Op(x86.Sub, 8, growth, low)
	a.Shr(8, growth, x86.Imm(3))
	a.Mov(8, x86.AX, x86.Imm(maxGrowth))
	a.Op(x86.Cmp, 8, growth, x86.AX)
	a.MovIf(x86.Above, 8, growth, x86.AX)
	a.Op(x86.And, 8, growth, x86.Imm(-page))
	a.Op(x86.And, 8, address, x86.Imm(-page))
	a.Op(x86.Cmp, 8, address, low)
	a.JumpIf(x86.AboveOrEqual, right)
	a.Mov(8, low, address)
	a.Op(x86.Sub, 8, low, growth)
	a.Jump(stretched)
	a.Bind(right)
	a.Lea(8, high, x86.At(address, page).Plus(growth, 1))
	a.Bind(stretched)
	a.Mov(8, x86.SI, high)
	a.Op(x86.Sub, 8, x86.SI, low)
	a.Op(x86.Add, 8, growth, field(unsafe.Offsetof(layout.Limit)))
	a.Op(x86.Cmp, 8, x86.SI, growth)
	a.JumpIf(x86.Above, full)
	a.Mov(4, x86.DX, x86.Imm(protReadWrite))
	a.Mov(4, x86.AX, x86.Imm(sysMprotect))
	a.Syscall()
	a.Test(8, x86.AX, x86.AX)
	a.JumpIf(x86.NotEqual, full)
	a.Mov(8, field(unsafe.Offsetof(layout.Low)), low)
	a.Mov(8, field(unsafe.Offsetof(layout.High)), high)
	a.Ret()

	a.Bind(full)
	a.Mov(8, field(unsafe.Offsetof(layout.Status)), x86.Imm(int64(engines.OutOfMemory)))
	a.Bind(stop)
	a.Address(x86.AX, leave)
	a.Mov(8, x86.At(context, contextIP), x86.AX)
	a.Ret()
}
