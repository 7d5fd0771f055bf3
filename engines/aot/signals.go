package aot

import (
	"time"

	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/amd64/x86"
)

// setAction gives signal, which is not in SI, the handler in AX.
func (h *host) setAction(signal x86.Operand) {
	restorer, set := h.NewLabel(), h.NewLabel()
	h.Jump(set)
	h.Bind(restorer)
	h.syscall(sysSigreturn)
	h.Bind(set)
	h.Lea(8, x86.SI, x86.At(x86.SP, -actionBytes))
	h.Mov(8, x86.At(x86.SI, 0), x86.AX)
	h.Mov(8, x86.At(x86.SI, 8), x86.Imm(actionFlags))
	h.Address(x86.AX, restorer)
	h.Mov(8, x86.At(x86.SI, 16), x86.AX)
	h.Mov(8, x86.At(x86.SI, 24), x86.Imm(0))
	h.syscall(sysSigaction, signal, x86.SI, x86.Imm(0), x86.Imm(maskBytes))
}

// handleSignals takes faults, even if the parent had blocked them, and the
// requests to stop that the parent has not chosen to ignore.
func (h *host) handleSignals(handler x86.Label) {
	scratch := x86.At(x86.SP, -actionBytes)
	h.Mov(8, scratch, x86.Imm(1<<(sigSegv-1)))
	h.Lea(8, x86.SI, scratch)
	h.syscall(sysSigmask, x86.Imm(sigUnblock), x86.SI, x86.Imm(0), x86.Imm(maskBytes))
	for _, signal := range []int64{sigSegv, sigInt, sigTerm} {
		ignored := h.NewLabel()
		if signal != sigSegv {
			h.Lea(8, x86.DX, scratch)
			h.syscall(sysSigaction, x86.Imm(signal), x86.Imm(0), x86.DX, x86.Imm(maskBytes))
			h.Op(x86.Cmp, 8, scratch, x86.Imm(sigIgnore))
			h.JumpIf(x86.Equal, ignored)
		}
		h.Address(x86.AX, handler)
		h.setAction(x86.Imm(signal))
		h.Bind(ignored)
	}
	h.Mov(4, x86.AX, x86.Imm(sigIgnore)) // so that the write fails, with a message
	h.setAction(x86.Imm(sigFileSize))
}

// emitStopping emits what follows a signal. The host only notes it, so that a
// flush can finish, and sets an alarm in case nobody reads the output.
func (h *host) emitStopping() {
	asked, noted := x86.At(x86.BP, stopSignal), h.NewLabel()
	h.Bind(h.runtime.Foreign)
	h.Op(x86.Cmp, 4, x86.DI, x86.Imm(sigSegv))
	h.JumpIf(x86.Equal, h.die)
	h.Op(x86.Cmp, 4, x86.DI, x86.Imm(sigAlarm))
	h.JumpIf(x86.NotEqual, h.noteStop)
	h.dieIfAsked()

	h.Bind(h.noteStop)
	h.Op(x86.Cmp, 4, asked, x86.Imm(0))
	h.JumpIf(x86.NotEqual, noted)
	h.Mov(4, asked, x86.DI)
	h.Address(x86.AX, h.runtime.Handler)
	h.setAction(x86.Imm(sigAlarm))
	h.syscall(sysAlarm, x86.Imm(int64(engines.FlushGrace/time.Second)))
	h.Bind(noted)
	h.Ret()

	h.Bind(h.die) // lets the signal in DI have its usual effect
	h.Extend(4, x86.BX, x86.DI)
	h.Mov(4, x86.AX, x86.Imm(sigDefault))
	h.setAction(x86.BX)
	h.syscall(sysGetpid)
	h.syscall(sysKill, x86.AX, x86.BX)
	h.Lea(4, x86.DI, x86.At(x86.BX, 128))
	h.syscall(sysExit, x86.DI)
}

// dieIfAsked ends the process if a signal has been noted.
func (h *host) dieIfAsked() {
	h.Mov(4, x86.DI, x86.At(x86.BP, stopSignal))
	h.Test(4, x86.DI, x86.DI)
	h.JumpIf(x86.NotEqual, h.die)
}
