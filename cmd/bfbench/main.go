// Command bfbench runs, benchmarks and fuzzes Brainfuck implementations.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

// status is an exit status, as an error that has already been reported.
type status int

const (
	statusFailed  status = 1 // a mismatch, finding or regression
	statusUsage   status = 2 // bad usage or bad input; any other error gets this
	statusStopped status = 3 // the Brainfuck program was stopped
)

func (s status) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	err := newRoot().ExecuteContext(context.Background())
	if err == nil {
		return
	}
	exit := statusUsage
	if !errors.As(err, &exit) {
		fmt.Fprintln(os.Stderr, "bfbench:", err)
	}
	os.Exit(int(exit))
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "bfbench",
		Short:         "Run, benchmark and fuzz Brainfuck implementations",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	g := newGlobals(root)
	root.AddCommand(
		newExec(g),
		newRun(g),
		newCompare(),

		newPrintInstructions(g),
	)
	return root
}
