package engines

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"sync"
)

const portBuffer = 64 << 10

// OutputSlack is how many bytes an engine may add to Port.Out past Port.Limit
// before it flushes.
const OutputSlack = 256

type portBuffers struct {
	in  [portBuffer]byte
	out [portBuffer + OutputSlack]byte
}

var idleBuffers sync.Pool

// Port is a run's buffered input and output, shared by the engines that run in
// this process. They work on the buffers directly and call Fill and Flush.
type Port struct {
	In    []byte // input that has not been consumed
	Out   []byte // output that has not been flushed
	Limit int    // flush once Out is this long

	ctx      context.Context
	job      Job
	buffers  *portBuffers
	read     int64
	ended    bool // the input has ended
	direct   bool // a read needs no goroutine of its own
	stranded bool // a read is still blocked on the buffers
	err      error
}

// NewPort returns a port for job. End it with Finish.
func NewPort(ctx context.Context, job Job) *Port {
	buffers, ok := idleBuffers.Get().(*portBuffers)
	if !ok {
		buffers = new(portBuffers)
	}
	p := &Port{Out: buffers.out[:0], Limit: portBuffer, ctx: ctx, job: job, buffers: buffers, ended: job.In == nil}
	if job.Unbuffered && job.Out != nil {
		p.Limit, p.job.Out = 1, newPacer(job.Out)
	}
	return p
}

// Flush writes Out, and reports whether the run may go on.
func (p *Port) Flush() bool {
	if len(p.Out) > 0 && p.job.Out != nil && p.err == nil {
		var n int
		if n, p.err = p.job.Out.Write(p.Out); p.err == nil && n < len(p.Out) {
			p.err = io.ErrShortWrite
		}
	}
	p.Out = p.Out[:0]
	return p.err == nil
}

// drain is Flush that leaves nothing to a pacer.
func (p *Port) drain() bool {
	if paced, ok := p.job.Out.(*pacer); p.Flush() && ok {
		p.err = paced.flush()
	}
	return p.err == nil
}

// Fill flushes and then reads into the empty In, which stays empty at the end
// of input. It reports whether the run may go on.
func (p *Port) Fill() bool {
	for len(p.In) == 0 && !p.ended {
		if !p.drain() || p.ctx.Err() != nil {
			return false
		}
		n, err := p.readSome()
		p.In, p.read = p.buffers.in[:n], p.read+int64(n)
		if errors.Is(err, io.EOF) {
			p.ended = true
		} else if err != nil && n == 0 {
			p.err = err
			return false
		}
	}
	return true
}

// readSome reads once, and gives up on a reader that blocks if the run is cancelled.
func (p *Port) readSome() (int, error) {
	if p.read == 0 {
		p.direct = p.ctx.Done() == nil || neverBlocks(p.job.In)
	}
	if p.direct {
		return p.job.In.Read(p.buffers.in[:])
	}
	var n int
	var err error
	done := make(chan struct{})
	go func() {
		n, err = p.job.In.Read(p.buffers.in[:])
		close(done)
	}()
	select {
	case <-done:
		return n, err
	case <-p.ctx.Done():
		p.stranded = true
		return 0, nil
	}
}

func neverBlocks(r io.Reader) bool {
	if f, ok := r.(fs.File); ok {
		info, err := f.Stat()
		return err == nil && info.Mode().IsRegular()
	}
	_, inMemory := r.(interface{ Len() int })
	return inMemory
}

// Put writes one byte, and reports whether the run may go on.
func (p *Port) Put(b byte) bool {
	p.Out = append(p.Out, b)
	return len(p.Out) < p.Limit || p.Flush()
}

// Get returns what a read makes of cell, and whether the run may go on.
func Get[C Cell](p *Port, cell C, eof EOF) (C, bool) {
	if len(p.In) == 0 && !p.Fill() {
		return cell, false
	}
	switch {
	case len(p.In) > 0:
		cell, p.In = C(p.In[0]), p.In[1:]
	case eof == EOFZero:
		cell = 0
	case eof == EOFMinusOne:
		cell = ^C(0)
	}
	return cell, true
}

// Finish flushes, completes result, and returns it with the first I/O error.
// An engine that the port has stopped reports TimedOut.
func (p *Port) Finish(result Result) (Result, error) {
	p.drain()
	result.Consumed = p.read - int64(len(p.In))
	if !p.stranded {
		idleBuffers.Put(p.buffers)
	}
	return result, p.err
}
