package jit

import (
	"context"
	"errors"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/amd64"
	"github.com/bfbench/bfbench/engines/ir"
)

// run is one run of an executable.
type run struct {
	*executable
	code  mappings
	frame *amd64.Frame
	words []uint64 // the frame and its slots
	loops []uint64 // the frame's Loops
	err   error
}

// growFrame makes room for a frame of size bytes. It may move the frame, which
// the code allows while it is not running.
func (r *run) growFrame(size int) {
	if more := size/8 - len(r.words); more > 0 {
		r.words = append(r.words, make([]uint64, more)...)
		r.frame = (*amd64.Frame)(unsafe.Pointer(&r.words[0]))
	}
}

func (r *run) start(ctx context.Context, entry uint64, job engines.Job) (engines.Result, error) {
	r.growFrame(r.Bytes())
	r.loops = make([]uint64, len(r.Deferred))
	r.frame.Resume, r.frame.Yield, r.frame.Loops = entry, uint64(process.yield), address(r.loops)
	t, err := newTape(r.frame, &r.Code, r.program.Dialect, job.Start)
	if err != nil {
		return engines.Result{}, err
	}
	port := engines.NewPort(ctx, job)
	result := r.serve(ctx, port)
	if result.Outcome == engines.OutOfMemory && t.short > 0 {
		result.Detail = amd64.CappedTape
	}
	if job.KeepTape && result.Outcome == engines.Halted {
		result.Tape = t.snapshot(r.frame, r.Head)
	}
	result, err = port.Finish(result)
	return result, errors.Join(r.err, err, t.release(r.frame))
}

// serve runs the code to its end, and does what it asks for.
func (r *run) serve(ctx context.Context, port *engines.Port) engines.Result {
	for {
		f, in, out := r.frame, address(port.In), address(port.Out)
		f.In, f.InEnd = in, in+uint64(len(port.In))
		f.Out, f.OutLimit = out+uint64(len(port.Out)), out+uint64(port.Limit)
		resume(process.enter, f)
		port.In, port.Out = port.In[f.In-in:], port.Out[:f.Out-out]

		switch status := f.Status; {
		case status == amd64.NeedFlush && port.Flush(), status == amd64.NeedFill && port.Fill(), status == amd64.NeedLoop && r.link():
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
