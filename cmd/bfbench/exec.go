package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/amd64"
	"github.com/bfbench/bfbench/engines/aot"
	"github.com/bfbench/bfbench/engines/catalog"
	"github.com/bfbench/bfbench/engines/external"
	"github.com/bfbench/bfbench/engines/jit"
)

// execFlags is the flags of exec.
type execFlags struct {
	*globals
	spec           string
	jit, printTape bool
	vector         amd64.Level
	timeout        time.Duration
}

func newExec(g *globals) *cobra.Command {
	x := execFlags{globals: g}
	cmd := &cobra.Command{
		Use:   "exec FILE",
		Short: "Run a program",
		Long: `Run a program on standard input and output.

The exit status is 3 if it was stopped: off the tape, past the memory limit, in
a loop that never ends, or by --timeout.`,
		Example: `  bfbench exec hello.b
  echo '+++[->++<]>' | bfbench exec --print-tape -
  bfbench exec --cell 16 --eof zero --timeout 10s primes.b < primes.in`,
		Args: oneFile,
		RunE: func(cmd *cobra.Command, args []string) error { return x.run(cmd.Context(), args[0]) },
	}
	flags := cmd.Flags()
	flags.StringVar(&x.spec, "engine", "", "run on `E`: naive, interp, jit, aot or NAME=COMMAND (default the fastest)")
	flags.BoolVar(&x.jit, "jit", false, "the same as --engine jit")
	flags.BoolVar(&x.printTape, "print-tape", false, "then print the tape, as in [00 (41) 02]")
	flags.DurationVar(&x.timeout, "timeout", 0, "stop after `D`, such as 10s")
	addVectorFlag(cmd, &x.vector)
	complete(cmd, "engine", "naive", "interp", "jit", "aot")
	return cmd
}

func (x *execFlags) engine() (engine engines.Engine, err error) {
	switch {
	case x.jit && x.spec != "" && x.spec != "jit":
		return nil, errors.New("choose one of --jit and --engine")
	case x.jit:
		engine, err = catalog.Lookup("jit")
	case x.spec != "":
		engine, err = catalog.Lookup(x.spec)
	default:
		engine = catalog.Fastest()
	}
	if err != nil {
		return nil, err
	}
	switch engine.(type) {
	case aot.Engine, *external.Engine:
		if x.printTape {
			return nil, fmt.Errorf("--print-tape: engine %s runs as a process, which does not show its tape", engine.Name())
		}
	}
	switch engine.(type) {
	case jit.Engine:
		return jit.Engine{Vector: x.vector}, nil
	case aot.Engine:
		return aot.Engine{Vector: x.vector}, nil
	}
	if x.vector != amd64.Best {
		return nil, errors.New("--vector is for the engines jit and aot")
	}
	return engine, nil
}

func (x *execFlags) run(ctx context.Context, path string) error {
	engine, err := x.engine()
	if err != nil {
		return err
	}
	if x.timeout < 0 {
		return errors.New("--timeout cannot be negative")
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if x.timeout > 0 {
		time.AfterFunc(x.timeout, func() { cancel(context.DeadlineExceeded) })
	}
	p, err := x.load(path)
	if err != nil {
		return err
	}
	go cancelOnSignal(cancel)
	result, err := engines.Run(ctx, engine, p, engines.Job{In: os.Stdin, Out: os.Stdout, Unbuffered: isTerminal(os.Stdout), KeepTape: x.printTape})
	if stop, ok := errors.AsType[interrupted](context.Cause(ctx)); ok {
		return stop
	}
	if err != nil {
		return err
	}
	if result.Outcome != engines.Halted {
		fmt.Fprintln(os.Stderr, result.Message(p))
		return statusStopped
	}
	if x.printTape {
		return result.Tape.Print(os.Stdout, p.Dialect.Bits())
	}
	return nil
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }
