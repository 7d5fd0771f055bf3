package external

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
	"unicode"

	"golang.org/x/term"

	"github.com/bfbench/bfbench/engines"
)

// trusted is the cap on output of a process that this module made.
const trusted = math.MaxInt64

// run executes argv in dir until it ends or ctx does, and then ends whatever
// else is left in its process group. With maxOutput set to trusted, it may write
// straight to a file, and is asked to stop so that it can flush.
func run(ctx context.Context, argv []string, dir string, job engines.Job, maxOutput int64) (engines.Result, error) {
	// The child is killed when the thread that started it ends, so hold on to that.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	asked := ctx
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir = dir
	cmd.WaitDelay = engines.FlushGrace
	cmd.Cancel = func() error {
		if maxOutput == trusted && asked.Err() != nil {
			return cmd.Process.Signal(syscall.SIGTERM)
		}
		return killGroup(cmd.Process)
	}
	inOwnGroup(cmd)

	var stderr messages
	stdout := cappedWriter{to: job.Out, room: maxOutput, stop: stop}
	var p pipes
	cmd.Stdin, cmd.Stdout, cmd.Stderr = p.from(job.In), job.Out, p.into(&stderr)
	if _, isFile := job.Out.(*os.File); !isFile || maxOutput != trusted {
		cmd.Stdout = p.into(&stdout)
	}
	err := p.err
	if err == nil {
		err = cmd.Start()
	}
	closeAll(p.theirs)
	result := engines.Result{Consumed: -1}
	if err == nil {
		peak := watchMemory(cmd.Process.Pid)
		_ = cmd.Wait() // ProcessState has the story
		_ = killGroup(cmd.Process)
		result.PeakMemory = peak(cmd.ProcessState)
	}
	whole := p.drain(ctx)

	switch {
	case errors.Is(stdout.err, errTooMuchOutput):
		result.Outcome, result.Detail = engines.Crashed, fmt.Sprintf("it printed more than the limit of %d bytes", maxOutput)
	case stdout.err != nil:
		result.Outcome = engines.TimedOut
		return result, stdout.err
	case p.readErr.Load() != nil:
		return result, *p.readErr.Load()
	case ctx.Err() != nil && (err != nil || !whole || !cmd.ProcessState.Success()):
		result.Outcome = engines.TimedOut
	case err != nil:
		return result, err
	case !cmd.ProcessState.Success():
		result.Outcome, result.Detail = engines.Crashed, stderr.after(cmd.ProcessState.String())
	default:
		result.Detail = stderr.after("")
	}
	return result, nil
}

// pipes connects a child to readers and writers. Those of exec.Cmd would not
// do: it waits for them before the rest of the child's group can be ended.
type pipes struct {
	theirs, ours []*os.File
	copying      sync.WaitGroup
	err          error
	readErr      atomic.Pointer[error] // of the child's input
}

func (p *pipes) from(source io.Reader) io.Reader {
	// Outside the foreground process group, a read of the terminal would stop the child.
	if f, isFile := source.(*os.File); source == nil || isFile && !term.IsTerminal(int(f.Fd())) {
		return source
	}
	r, w, err := os.Pipe()
	if err != nil {
		p.err = err
		return nil
	}
	p.theirs, p.ours = append(p.theirs, r), append(p.ours, w)
	go func() {
		if _, err := io.Copy(w, source); err != nil && !isWriteError(err) {
			p.readErr.Store(&err)
		}
		_ = w.Close()
	}()
	return r
}

// isWriteError tells a failure to pass input on, which only means that a
// program did not read all of it, from a failure to get it.
func isWriteError(err error) bool {
	e, ok := errors.AsType[*os.PathError](err)
	return ok && e.Op == "write"
}

func (p *pipes) into(sink io.Writer) io.Writer {
	r, w, err := os.Pipe()
	if err != nil {
		p.err = err
		return nil
	}
	p.theirs, p.ours = append(p.theirs, w), append(p.ours, r)
	p.copying.Go(func() { _, _ = io.Copy(sink, r) }) // the sink keeps its own error
	return w
}

// drainGrace is how long output is still read after a run has been cancelled.
const drainGrace = 100 * time.Millisecond

// drain reports whether the output came to its end. A process that has left the
// group can hold it open for ever.
func (p *pipes) drain(ctx context.Context) bool {
	defer closeAll(p.ours)
	done := make(chan struct{})
	go func() {
		p.copying.Wait()
		close(done)
	}()
	select {
	case <-done:
		return true
	case <-ctx.Done():
	}
	giveUp := time.AfterFunc(drainGrace, func() { closeAll(p.ours) })
	<-done
	return giveUp.Stop()
}

func closeAll(files []*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}

var errTooMuchOutput = errors.New("too much output")

// cappedWriter stops the run when it has no more room, or a write fails.
type cappedWriter struct {
	to   io.Writer // nil discards
	room int64
	stop func()
	err  error
}

func (w *cappedWriter) Write(data []byte) (int, error) {
	fits := data[:min(int64(len(data)), w.room)]
	w.room -= int64(len(fits))
	if w.to != nil {
		var n int
		if n, w.err = w.to.Write(fits); w.err == nil && n < len(fits) {
			w.err = io.ErrShortWrite
		}
	}
	if w.err == nil && len(fits) < len(data) {
		w.err = errTooMuchOutput
	}
	if w.err != nil {
		w.stop()
	}
	return len(fits), w.err
}

// maxMessages is how many bytes of what a process says are kept.
const maxMessages = 4096

// messages keeps the start and the end of what a process says.
type messages struct {
	text []byte
	cut  bool
}

func (m *messages) Write(data []byte) (int, error) {
	if m.text = append(m.text, data...); len(m.text) > maxMessages {
		m.text, m.cut = append(m.text[:maxMessages/2], m.text[len(m.text)-maxMessages/2:]...), true
	}
	return len(data), nil
}

// after returns heading, and below it the messages without control characters.
func (m *messages) after(heading string) string {
	text := string(m.text)
	if m.cut {
		text = text[:maxMessages/2] + "\n...\n" + text[maxMessages/2:]
	}
	return strings.TrimSpace(heading + "\n" + strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text))
}

// RunProcess runs a trusted executable once, here and with no cap on its output.
// If it fails, the result is Crashed and its Detail is the exit status, a line
// break and what the process said.
func RunProcess(ctx context.Context, path string, job engines.Job) (engines.Result, error) {
	return run(ctx, []string{path}, "", job, trusted)
}
