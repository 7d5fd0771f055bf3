// Package repl runs Brainfuck a line at a time, on a tape that lasts.
package repl

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/bfbench/bfbench/engines"
)

// ErrQuit is what Eval returns for ":q".
var ErrQuit = errors.New("quit")

// LineError is a line that was refused or stopped. The session goes on, with
// the tape and head from before that line.
type LineError string

func (e LineError) Error() string { return string(e) }

// Session is a tape and how to run lines on it.
type Session struct {
	Engine     engines.Engine // one that takes Job.Start and gives Result.Tape
	Config     engines.Config
	Out        io.Writer
	Unbuffered bool // as in engines.Job

	tape   engines.Tape
	unread []byte // input that an earlier line was given and did not read
	lines  int
}

// Eval obeys a command, or shows the IR of a line and runs it on input in.
// Cancelling ctx stops the line.
func (s *Session) Eval(ctx context.Context, line string, in io.Reader) error {
	s.lines++
	if command, ok := strings.CutPrefix(strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")), ":"); ok {
		return s.obey(command)
	}
	config := s.Config
	config.UsedTape = true
	p, err := engines.Parse("<line "+strconv.Itoa(s.lines)+">", []byte(line), config)
	if err != nil {
		return LineError(err.Error())
	}
	code, err := p.IR()
	if err != nil {
		return LineError(err.Error())
	}
	if err := code.Body.Print(s.Out); err != nil {
		return err
	}
	out := lineWriter{to: s.Out}
	result, err := s.run(ctx, p, in, &out)
	if err == nil && out.midLine {
		_, err = fmt.Fprintln(s.Out)
	}
	switch {
	case err != nil:
		return err
	case result.Outcome == engines.Halted:
		s.tape = *result.Tape
		return nil
	}
	// An optimised engine that is stopped may hold cells in registers, or have
	// done later work early, so its tape is not one that the source went through.
	message := result.Message(p)
	if errors.Is(ctx.Err(), context.Canceled) {
		message = p.Name + ": interrupted"
	}
	return LineError(message + "; the tape and head are as before this line")
}

// run keeps the input that p takes and leaves unread, unless that is a bare line
// end: whoever types "A" and Enter for one "," expects the next to wait.
func (s *Session) run(ctx context.Context, p *engines.Program, in io.Reader, out io.Writer) (engines.Result, error) {
	given := lastRead{from: io.MultiReader(bytes.NewReader(s.unread), in)}
	result, err := engines.Run(ctx, s.Engine, p, engines.Job{In: &given, Out: out, Unbuffered: s.Unbuffered, KeepTape: true, Start: &s.tape})
	if err != nil || result.Outcome != engines.Halted {
		s.unread = nil
	} else if given.total > 0 {
		s.unread = given.last[len(given.last)-int(given.total-result.Consumed):]
	}
	if rest := string(s.unread); rest == "\n" || rest == "\r\n" {
		s.unread = nil
	}
	return result, err
}

// lineWriter notes whether what it has passed on stops short of a line end.
type lineWriter struct {
	to      io.Writer
	midLine bool
}

func (w *lineWriter) Write(data []byte) (int, error) {
	if len(data) > 0 {
		w.midLine = data[len(data)-1] != '\n'
	}
	return w.to.Write(data)
}

// lastRead remembers the latest bytes read through it.
type lastRead struct {
	from  io.Reader
	last  []byte
	total int64
}

func (r *lastRead) Read(p []byte) (int, error) {
	n, err := r.from.Read(p)
	r.last, r.total = append(r.last[:0], p[:n]...), r.total+int64(n)
	return n, err
}
