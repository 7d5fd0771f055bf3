package jit

import (
	"encoding/binary"
	"fmt"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/bfbench/bfbench/engines/amd64"
	"github.com/bfbench/bfbench/engines/amd64/x86"
)

// process is the one copy of amd64.Runtime that all runs share.
var process struct {
	once         sync.Once
	enter, yield uintptr
	err          error
}

// sigaction is the kernel's struct of that name.
type sigaction struct{ handler, flags, restorer, mask uintptr }

// installRuntime maps the runtime and puts its handler ahead of Go's for every
// signal that wrong or guarded code can raise.
func installRuntime() error {
	process.once.Do(func() {
		signals := []unix.Signal{unix.SIGILL, unix.SIGTRAP, unix.SIGBUS, unix.SIGFPE, unix.SIGSEGV}
		var actions [unix.SIGSEGV + 1]sigaction
		for _, signal := range signals {
			if process.err = swapAction(signal, nil, &actions[signal]); process.err != nil {
				return
			}
		}

		var a x86.Asm
		r, handlers := amd64.EmitRuntime(&a), a.NewLabel()
		a.Bind(r.Foreign)
		a.Address(x86.AX, handlers)
		a.Extend(4, x86.CX, x86.DI)
		a.JumpAt(x86.At(x86.AX, 0).Plus(x86.CX, 8))
		a.Bind(handlers)
		for _, action := range actions {
			a.Bytes(binary.LittleEndian.AppendUint64(nil, uint64(action.handler))...)
		}
		code, err := mapCode(a.Finish())
		if process.err = err; err != nil {
			return
		}
		at := func(l x86.Label) uintptr { return uintptr(address(code)) + uintptr(a.Offset(l)) }
		process.enter, process.yield = at(r.Enter), at(r.Yield)

		for _, signal := range signals {
			actions[signal].handler = at(r.Handler)
			if process.err = swapAction(signal, &actions[signal], nil); process.err != nil {
				return
			}
		}
	})
	return process.err
}

func swapAction(signal unix.Signal, action, old *sigaction) error {
	const maskBytes = 8
	_, _, errno := unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(action)), uintptr(unsafe.Pointer(old)), maskBytes, 0, 0)
	if errno != 0 {
		return fmt.Errorf("jit: handling %v: %w", signal, errno)
	}
	return nil
}

// mapCode copies code to pages that are then executable and no longer writable.
func mapCode(code []byte) ([]byte, error) {
	pages, err := unix.Mmap(-1, 0, len(code), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_POPULATE)
	if err != nil {
		return nil, fmt.Errorf("jit: mapping code: %w", err)
	}
	copy(pages, code)
	if err := unix.Mprotect(pages, unix.PROT_READ|unix.PROT_EXEC); err != nil {
		_ = unix.Munmap(pages)
		return nil, fmt.Errorf("jit: making code executable: %w", err)
	}
	return pages, nil
}

func address[T byte | uint64](b []T) uint64 {
	return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(b))))
}
