package jit

import (
	_ "unsafe" // for linkname

	"github.com/bfbench/bfbench/engines/amd64"
)

//go:linkname entersyscall runtime.entersyscall
func entersyscall()

//go:linkname exitsyscall runtime.exitsyscall
func exitsyscall()

//go:noescape
func call(enter uintptr, frame *amd64.Frame)

// resume runs generated code as if it were a system call, so that a long loop
// in it does not hold up the garbage collector.
//
//go:nosplit
//go:norace
//go:noinline
func resume(enter uintptr, frame *amd64.Frame) {
	entersyscall()
	call(enter, frame)
	exitsyscall()
}
