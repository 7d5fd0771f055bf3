// Package jit compiles a program to x86-64 and runs it in this process, without
// cgo. Its code is never writable and executable at once. It needs linux/amd64.
package jit

import (
	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/amd64"
)

// Engine is the just-in-time compiler.
type Engine struct {
	Vector amd64.Level // one that the processor has; the zero value is the best of them
}

// Name returns "jit".
func (Engine) Name() string { return "jit" }

// Compile generates p's code and maps it.
func (e Engine) Compile(p *engines.Program) (engines.Executable, error) { return compile(p, e.Vector) }
