package main

import (
	"github.com/spf13/cobra"
)

func newPrintInstructions(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:   "print-instructions FILE",
		Short: "Print a program's optimised IR",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := g.load(args[0])
			if err != nil {
				return err
			}
			code, err := p.IR()
			if err != nil {
				return err
			}
			return code.Body.Print(cmd.OutOrStdout())
		},
	}
}
