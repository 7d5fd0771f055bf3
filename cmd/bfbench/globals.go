package main

import (
	"github.com/spf13/cobra"

	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/passes"
)

// globals holds the flags that may come before or after any subcommand.
type globals struct {
	config engines.Config // from -O and the dialect flags
}

func newGlobals(root *cobra.Command) *globals {
	g := &globals{config: engines.Config{Passes: passes.Default()}}
	flags := root.PersistentFlags()
	flags.FuncP("optimizations", "O", "`PASSES` to run: none, all, or names with commas (default all)", func(spec string) (err error) {
		g.config.Passes, err = passes.Select(spec)
		return err
	})
	g.config.Dialect.AddFlags(flags)
	return g
}
