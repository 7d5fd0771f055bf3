package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/catalog"
)

func newExec(g *globals) *cobra.Command {
	name := catalog.Fastest().Name()
	cmd := &cobra.Command{
		Use:   "exec FILE",
		Short: "Run a program",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := g.load(args[0])
			if err != nil {
				return err
			}
			engine, err := catalog.Lookup(name)
			if err != nil {
				return err
			}
			result, err := engines.Run(cmd.Context(), engine, p, engines.Job{In: os.Stdin, Out: os.Stdout})
			if err == nil && result.Outcome != engines.Halted {
				fmt.Fprintln(os.Stderr, result.Message(p))
				return statusStopped
			}
			return err
		},
	}
	cmd.Flags().StringVar(&name, "engine", name, "the `ENGINE` to run it on")
	return cmd
}

func (g *globals) load(path string) (*engines.Program, error) {
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return engines.Parse(path, source, g.config)
}
