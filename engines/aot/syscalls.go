package aot

import (
	"unsafe"

	"github.com/bfbench/bfbench/engines/amd64"
	"github.com/bfbench/bfbench/engines/amd64/x86"
)

// Numbers of linux/amd64, spelled out so that any platform can write the file.
const (
	sysRead, sysWrite, sysPoll, sysMmap        = 0, 1, 7, 9
	sysSigaction, sysSigmask, sysSigreturn     = 13, 14, 15
	sysIoctl, sysGetpid, sysKill, sysExit      = 16, 39, 62, 231
	stdin, stdout, stderr                      = 0, 1, 2
	protNone, protReadWrite, privateAnonymous  = 0, 3, 0x4022 // with MAP_NORESERVE
	errInterrupted, errAgain, errFull, errPipe = -4, -11, -28, -32
	sigInt, sigSegv, sigPipe, sigTerm          = 2, 11, 13, 15
	sigDefault, sigIgnore, sigUnblock          = 0, 1, 1
	actionFlags                                = 0x4 | 0x04000000 | 0x40000000 // SA_SIGINFO, SA_RESTORER, SA_NODEFER
	actionBytes, maskBytes                     = 32, 8
	pollIn, pollOut, getTerminal               = 1, 4, 0x5401
)

func (h *host) syscall(number int64, args ...x86.Operand) {
	for i, reg := range []x86.Operand{x86.DI, x86.SI, x86.DX, x86.R10, x86.R8, x86.R9}[:len(args)] {
		if args[i] != reg {
			h.Mov(8, reg, args[i])
		}
	}
	h.Mov(4, x86.AX, x86.Imm(number))
	h.Syscall()
}

func (h *host) mmap(size, protection int64, failed x86.Label) {
	h.syscall(sysMmap, x86.Imm(0), x86.Imm(size), x86.Imm(protection), x86.Imm(privateAnonymous), x86.Imm(-1), x86.Imm(0))
	h.Test(8, x86.AX, x86.AX)
	h.JumpIf(x86.Less, failed)
}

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
}

// dieBySignal lets the signal in DI have its usual effect.
func (h *host) dieBySignal() {
	h.Extend(4, x86.BX, x86.DI)
	h.Mov(4, x86.AX, x86.Imm(sigDefault))
	h.setAction(x86.BX)
	h.syscall(sysGetpid)
	h.syscall(sysKill, x86.AX, x86.BX)
	h.Lea(4, x86.DI, x86.At(x86.BX, 128))
	h.syscall(sysExit, x86.DI)
}

// retry follows a failed read or write of fd. It goes to again after an
// interruption, or once a descriptor that does not block is ready.
func (h *host) retry(fd, event int64, again x86.Label) {
	other := h.NewLabel()
	h.Op(x86.Cmp, 8, x86.AX, x86.Imm(errInterrupted))
	h.JumpIf(x86.Equal, again)
	h.Op(x86.Cmp, 8, x86.AX, x86.Imm(errAgain))
	h.JumpIf(x86.NotEqual, other)
	h.Lea(8, x86.DI, x86.At(x86.SP, -8))
	h.Mov(4, x86.At(x86.DI, 0), x86.Imm(fd))
	h.Mov(4, x86.At(x86.DI, 4), x86.Imm(event))
	h.syscall(sysPoll, x86.DI, x86.Imm(1), x86.Imm(-1))
	h.Jump(again)
	h.Bind(other)
}

func (h *host) emitFlush() {
	end, next := amd64.Field(unsafe.Offsetof(frame.Out)), x86.BX
	done, failed, notPipe, full := h.NewLabel(), h.NewLabel(), h.NewLabel(), h.NewLabel()
	h.Bind(h.flush)
	h.Lea(8, next, x86.At(x86.BP, outBuffer))
	again := h.Here()
	h.Mov(8, x86.DX, end)
	h.Op(x86.Sub, 8, x86.DX, next)
	h.JumpIf(x86.Equal, done)
	h.syscall(sysWrite, x86.Imm(stdout), next, x86.DX)
	h.Test(8, x86.AX, x86.AX)
	h.JumpIf(x86.Less, failed)
	h.Op(x86.Add, 8, next, x86.AX)
	h.Jump(again)
	h.Bind(done)
	h.Lea(8, next, x86.At(x86.BP, outBuffer))
	h.Mov(8, end, next)
	h.Ret()

	h.Bind(failed)
	h.retry(stdout, pollOut, again)
	h.Op(x86.Cmp, 8, x86.AX, x86.Imm(errPipe))
	h.JumpIf(x86.NotEqual, notPipe)
	h.Mov(4, x86.DI, x86.Imm(sigPipe))
	h.Jump(h.runtime.Foreign)
	h.Bind(notPipe)
	h.Op(x86.Cmp, 8, x86.AX, x86.Imm(errFull))
	h.JumpIf(x86.Equal, full)
	h.fail(": cannot write standard output")
	h.Bind(full)
	h.fail(": cannot write standard output: no space left on device")
}

func (h *host) emitFill() {
	ended, done, failed := x86.At(x86.BP, inputEnded), h.NewLabel(), h.NewLabel()
	h.Bind(h.fill)
	h.Op(x86.Cmp, 1, ended, x86.Imm(0))
	h.JumpIf(x86.NotEqual, done)
	h.Call(h.flush)
	again := h.Here()
	h.Lea(8, x86.SI, x86.At(x86.BP, inBuffer))
	h.syscall(sysRead, x86.Imm(stdin), x86.SI, x86.Imm(buffer))
	h.Test(8, x86.AX, x86.AX)
	h.JumpIf(x86.Less, failed)
	h.Set(x86.Equal, ended)
	h.set(unsafe.Offsetof(frame.In), x86.SI)
	h.Op(x86.Add, 8, x86.SI, x86.AX)
	h.set(unsafe.Offsetof(frame.InEnd), x86.SI)
	h.Bind(done)
	h.Ret()

	h.Bind(failed)
	h.retry(stdin, pollIn, again)
	h.fail(": cannot read standard input")
}
