package jit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/amd64"
	"github.com/bfbench/bfbench/engines/amd64/x86"
	"github.com/bfbench/bfbench/engines/ir"
)

type executable struct {
	amd64.Code
	text    []byte
	dialect engines.Dialect
	// idle is a mapped copy of text that no run is using. A run is cancelled by
	// making its copy non-executable, so runs cannot share one.
	idle atomic.Pointer[[]byte]
}

func compile(p *engines.Program, level amd64.Level) (engines.Executable, error) {
	levels := amd64.Levels()
	if level == amd64.Best {
		level = levels[len(levels)-1]
	} else if !slices.Contains(levels, level) {
		return nil, fmt.Errorf("jit with %v is %w", level, engines.ErrUnavailable)
	}
	if err := installRuntime(); err != nil {
		return nil, err
	}
	var a x86.Asm
	code, err := amd64.Generate(&a, p, level)
	if err != nil {
		return nil, err
	}
	e := &executable{Code: code, text: a.Finish(), dialect: p.Dialect}
	pages, err := mapCode(e.text)
	if err != nil {
		return nil, err
	}
	e.idle.Store(&pages)
	return e, nil
}

func (e *executable) Size() int { return len(e.text) }

func (e *executable) Close() error { return unmap(e.idle.Swap(nil)) }

func unmap(pages *[]byte) error {
	if pages == nil {
		return nil
	}
	return unix.Munmap(*pages)
}

func (e *executable) Run(ctx context.Context, job engines.Job) (engines.Result, error) {
	pages := e.idle.Swap(nil)
	if pages == nil {
		another, err := mapCode(e.text)
		if err != nil {
			return engines.Result{}, err
		}
		pages = &another
	}
	cancelled := make(chan error, 1)
	keep := context.AfterFunc(ctx, func() { cancelled <- unix.Mprotect(*pages, unix.PROT_READ) })
	result, err := e.run(ctx, *pages, job)
	if keep() {
		return result, errors.Join(err, unmap(e.idle.Swap(pages)))
	}
	return result, errors.Join(err, <-cancelled, unmap(pages))
}

func (e *executable) run(ctx context.Context, pages []byte, job engines.Job) (engines.Result, error) {
	f := (*amd64.Frame)(unsafe.Pointer(&make([]uint64, e.Bytes()/8)[0]))
	f.Resume, f.Yield = address(pages), uint64(process.yield)
	t, err := newTape(f, &e.Code, e.dialect, job.Start)
	if err != nil {
		return engines.Result{}, err
	}
	port := engines.NewPort(ctx, job)
	result := serve(ctx, f, port)
	if result.Outcome == engines.OutOfMemory && t.short > 0 {
		result.Detail = amd64.CappedTape
	}
	if job.KeepTape && result.Outcome == engines.Halted {
		result.Tape = t.snapshot(e.Head)
	}
	result, err = port.Finish(result)
	return result, errors.Join(err, t.release())
}

// serve runs the code to its end, and does its I/O.
func serve(ctx context.Context, f *amd64.Frame, port *engines.Port) engines.Result {
	for {
		in, out := address(port.In), address(port.Out)
		f.In, f.InEnd = in, in+uint64(len(port.In))
		f.Out, f.OutLimit = out+uint64(len(port.Out)), out+uint64(port.Limit)
		resume(process.enter, f)
		port.In, port.Out = port.In[f.In-in:], port.Out[:f.Out-out]

		switch status := f.Status; {
		case status == amd64.NeedFlush && port.Flush(), status == amd64.NeedFill && port.Fill():
		case status == amd64.Signalled && ctx.Err() == nil:
			return engines.Result{Outcome: engines.Crashed, Detail: unix.Signal(f.Detail).String() + " in generated code"}
		case status >= amd64.NeedFlush:
			return engines.Result{Outcome: engines.TimedOut}
		case engines.Outcome(status).HasPos():
			return engines.Result{Outcome: engines.Outcome(status), Pos: ir.Pos(f.Detail)}
		default:
			return engines.Result{Outcome: engines.Outcome(status)}
		}
	}
}
