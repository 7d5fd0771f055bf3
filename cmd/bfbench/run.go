package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/bfbench/bfbench/bench"
	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/catalog"
	"github.com/bfbench/bfbench/reports"
)

func newRun(g *globals) *cobra.Command {
	var m measuring
	var specs []string
	var process bool
	cmd := &cobra.Command{
		Use:   "run [PATH...]",
		Short: "Check and time programs on every engine",
		Long: `Check and time the programs at each PATH, or the built-in corpus.

The exit status is 1 if a result is wrong, and 3 if a run was stopped first.`,
		Example: `  bfbench run corpus/ --out results
  bfbench run --engine jit --engine 'mine=./mybf {src}'`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			cases, err := m.cases(g, paths)
			if err != nil {
				return err
			}
			config := bench.Config{Passes: g.config.Passes}
			if config.Engines, err = catalog.Select(cmd.Context(), specs, g.config.Dialect); err != nil {
				return err
			}
			if missing := catalog.Unavailable(); specs == nil && missing != nil {
				fmt.Fprintf(cmd.ErrOrStderr(), "%s: %v\n", strings.Join(missing, ", "), engines.ErrUnavailable)
			}
			if process || slices.ContainsFunc(config.Engines, bench.IsExternal) {
				if config.Self, err = os.Executable(); err != nil {
					return err
				}
			}
			var run *bench.Run
			err = m.measure(cmd, func(ctx context.Context, plan bench.Plan, results *bench.Results, text *reports.Text) (err error) {
				config.Plan = plan
				if run, err = bench.Measure(ctx, cases, config); err == nil {
					results.Run = run
					text.Run(run)
				}
				return err
			})
			if err != nil {
				return err
			}
			return exitFor(run.Failed(), run.Incomplete())
		},
	}
	m.addFlags(cmd, 3*time.Second)
	cmd.Flags().StringArrayVar(&specs, "engine", nil, "run on `E`: naive, interp, jit, aot or NAME=COMMAND; may be repeated (default all four)")
	complete(cmd, "engine", "naive", "interp", "jit", "aot")
	cmd.Flags().BoolVar(&process, "process", false, "time every engine as a whole process, as happens beside an external one")
	return cmd
}
