package repl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"
)

// Console is where a session's lines come from.
type Console struct {
	In         io.Reader        // lines, and the input that they read
	Keyboard   *os.File         // the terminal behind In, for a prompt and editing; or nil
	Errors     io.Writer        // for each LineError
	Interrupts <-chan os.Signal // each stops the line that is running
	Timeout    time.Duration    // of each line, unless 0
}

// Serve evaluates lines until ":q", the end of input, or a failure to read or write.
func (s *Session) Serve(ctx context.Context, c Console) error {
	in := &input{from: c.In}
	next := plainLines(ctx, in)
	if c.Keyboard != nil {
		next = editedLines(ctx, in, c.Keyboard, s.Out)
	}
	for {
		line, err := next()
		if err == nil {
			err = s.evalUntilStopped(ctx, c, line, in)
		}
		if problem, ok := errors.AsType[LineError](err); ok {
			fmt.Fprintln(c.Errors, problem)
		} else if errors.Is(err, ErrQuit) || errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (s *Session) evalUntilStopped(ctx context.Context, c Console, line string, in *input) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if c.Timeout > 0 {
		var release context.CancelFunc
		ctx, release = context.WithTimeout(ctx, c.Timeout)
		defer release()
	}
	for len(c.Interrupts) > 0 { // these came at the prompt
		<-c.Interrupts
	}
	go func() {
		select {
		case <-c.Interrupts:
			cancel()
		case <-ctx.Done():
		}
	}()
	return s.Eval(ctx, line, readerFunc(func(p []byte) (int, error) {
		n, err := in.read(ctx, p)
		if ctx.Err() != nil {
			err = nil // the engine sees that for itself, and it is no failure
		}
		return n, err
	}))
}
