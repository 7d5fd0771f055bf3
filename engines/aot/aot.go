// Package aot compiles a program to a linux/amd64 ELF file, with no assembler
// or linker. The file holds the code that package jit would run, and a small
// host that does its I/O and reports its errors as bfbench does.
package aot

import (
	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/amd64"
)

// Engine is the ahead-of-time compiler. It runs each program as a process, which
// shows neither its tape nor how much input it consumed.
type Engine struct {
	Vector amd64.Level // with the zero value, the executable picks the best where it runs
}

// Name returns "aot".
func (Engine) Name() string { return "aot" }

// Compile makes p's executable, in memory.
func (e Engine) Compile(p *engines.Program) (engines.Executable, error) { return e.load(p) }
