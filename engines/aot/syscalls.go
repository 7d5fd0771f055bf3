package aot

import (
	"unsafe"

	"github.com/bfbench/bfbench/engines/amd64"
	"github.com/bfbench/bfbench/engines/amd64/x86"
)

// Numbers of linux/amd64, spelled out so that any platform can write the file.
const (
	sysRead, sysWrite, sysPoll, sysMmap                      = 0, 1, 7, 9
	sysSigaction, sysSigmask, sysSigreturn, sysAlarm         = 13, 14, 15, 37
	sysIoctl, sysGetpid, sysKill, sysExit                    = 16, 39, 62, 231
	stdin, stdout, stderr                                    = 0, 1, 2
	protNone, protReadWrite, privateAnonymous                = 0, 3, 0x4022 // with MAP_NORESERVE
	errInterrupted, errAgain, errPipe                        = -4, -11, -32
	sigInt, sigSegv, sigPipe, sigAlarm, sigTerm, sigFileSize = 2, 11, 13, 14, 15, 25
	sigDefault, sigIgnore, sigUnblock                        = 0, 1, 1
	actionFlags                                              = 0x4 | 0x04000000 | 0x40000000 // SA_SIGINFO, SA_RESTORER, SA_NODEFER
	actionBytes, maskBytes                                   = 32, 8
	pollIn, pollOut, getTerminal                             = 1, 4, 0x5401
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

func (h *host) mmap(size x86.Operand, protection int64, failed x86.Label) {
	h.syscall(sysMmap, x86.Imm(0), size, x86.Imm(protection), x86.Imm(privateAnonymous), x86.Imm(-1), x86.Imm(0))
	h.Test(8, x86.AX, x86.AX)
	h.JumpIf(x86.Less, failed)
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
	done, failed, notPipe := h.NewLabel(), h.NewLabel(), h.NewLabel()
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
	h.Jump(h.die)
	h.Bind(notPipe)
	h.failWithCause(": cannot write standard output")
}

func (h *host) emitFill() {
	ended, done, failed := x86.At(x86.BP, inputEnded), h.NewLabel(), h.NewLabel()
	h.Bind(h.fill)
	h.Op(x86.Cmp, 1, ended, x86.Imm(0))
	h.JumpIf(x86.NotEqual, done)
	h.Call(h.flush)
	again := h.Here()
	h.dieIfAsked()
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
	h.failWithCause(": cannot read standard input")
}

// failWithCause exits with a message, which words the likelier errors in AX as Go does.
func (h *host) failWithCause(message string) {
	h.Mov(8, x86.BX, x86.AX)
	h.say(h.program.Name + message)
	for _, cause := range []struct {
		errno int64
		text  string
	}{
		{5, "input/output error"}, {9, "bad file descriptor"}, {21, "is a directory"},
		{27, "file too large"}, {28, "no space left on device"}, {122, "disk quota exceeded"},
	} {
		other := h.NewLabel()
		h.Op(x86.Cmp, 8, x86.BX, x86.Imm(-cause.errno))
		h.JumpIf(x86.NotEqual, other)
		h.say(": " + cause.text)
		h.Bind(other)
	}
	h.say("\n")
	h.syscall(sysExit, x86.Imm(exitFailure))
}
