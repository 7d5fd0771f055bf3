// Package engines says what a Brainfuck engine is: the interface, the dialect
// that a program runs in, and the outcome of a run.
//
// Parse a source into a Program, Compile it with an Engine from one of the
// packages below this one, and Run the Executable; or call Run for the last two.
package engines

import (
	"context"
	"errors"
	"io"
	"time"
)

// ErrUnavailable is what Compile wraps on a platform that an engine lacks.
var ErrUnavailable = errors.New("unavailable on this platform")

// FlushGrace is how long a process that has been asked to stop waits for its
// output to be read.
const FlushGrace = 2 * time.Second

// Engine is an implementation of Brainfuck. It is safe for concurrent use.
type Engine interface {
	Name() string
	Compile(p *Program) (Executable, error)
}

// Executable is a compiled program. It may be run many times, also at once.
type Executable interface {
	// Run returns an error only if something other than the program failed,
	// such as a write. Cancelling ctx gives the outcome TimedOut.
	Run(ctx context.Context, job Job) (Result, error)
	// Size returns the bytes of code, or 0 if the engine makes none.
	Size() int
	Close() error
}

// Job is what one run reads, writes and starts from.
type Job struct {
	In         io.Reader // nil is empty
	Out        io.Writer // nil discards
	Unbuffered bool      // pass output on within milliseconds, as a terminal needs
	KeepTape   bool      // after a halt, return the tape if the engine can
	Start      *Tape     // the first tape, for a Program with Config.UsedTape; nil is blank
}

// Compile is e.Compile, which ctx can stop if e also has a method CompileContext.
func Compile(ctx context.Context, e Engine, p *Program) (Executable, error) {
	if slow, ok := e.(interface {
		CompileContext(context.Context, *Program) (Executable, error)
	}); ok {
		return slow.CompileContext(ctx, p)
	}
	return e.Compile(p)
}

// Run compiles p with e and runs it once.
func Run(ctx context.Context, e Engine, p *Program, job Job) (Result, error) {
	exe, err := Compile(ctx, e, p)
	if err != nil && ctx.Err() != nil {
		return Result{Outcome: TimedOut}, nil
	}
	if err != nil {
		return Result{}, err
	}
	result, err := exe.Run(ctx, job)
	return result, errors.Join(err, exe.Close())
}
