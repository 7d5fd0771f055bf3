package main

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/bfbench/bfbench/bench"
	"github.com/bfbench/bfbench/engines/catalog"
	"github.com/bfbench/bfbench/reports"
)

func newPasses(g *globals) *cobra.Command {
	var m measuring
	var spec string
	var each bool
	cmd := &cobra.Command{
		Use:   "passes [PATH...]",
		Short: "Measure what each pass costs and what it buys",
		Long: `Time each pass on the programs at each PATH, or on the built-in corpus, and run
each program with that pass left out.`,
		Example: `  bfbench passes corpus/work --out results
  bfbench passes program.b --engine interp`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			cases, err := m.cases(g, paths)
			if err != nil {
				return err
			}
			engine, err := catalog.Lookup(spec)
			if err != nil {
				return err
			}
			if bench.IsExternal(engine) {
				return errors.New("an external engine does not use bfbench's passes")
			}
			var study *bench.PassStudy
			err = m.measure(cmd, func(ctx context.Context, plan bench.Plan, results *bench.Results, text *reports.Text) (err error) {
				if study, err = bench.StudyPasses(ctx, cases, engine, g.config.Passes, plan); err == nil {
					results.Passes = study
					text.Passes(study, each)
				}
				return err
			})
			if err != nil {
				return err
			}
			return exitFor(study.Failed(), study.Incomplete())
		},
	}
	m.addFlags(cmd, time.Second)
	cmd.Flags().StringVar(&spec, "engine", catalog.Fastest().Name(), "take run times on `E`: naive, interp, jit or aot")
	cmd.Flags().BoolVar(&each, "each", false, "print the full tables of every program")
	return cmd
}
