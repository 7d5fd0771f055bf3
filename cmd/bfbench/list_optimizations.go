package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bfbench/bfbench/engines/passes"
)

func newListOptimizations(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:   "list-optimizations",
		Short: "List the passes that -O can name",
		Long:  "List the passes that -O can name, one a line. On a terminal, or with -v, say what each does.",
		Example: `  bfbench list-optimizations -v
  bfbench -O "$(bfbench list-optimizations | head -5 | paste -sd,)" exec hello.b`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var text strings.Builder
			describe := g.verbosity > 0 || isTerminal(os.Stdout)
			for _, pass := range passes.All() {
				if describe {
					fmt.Fprintf(&text, "%-20s %s\n", pass.Name, pass.Doc)
				} else {
					fmt.Fprintln(&text, pass.Name)
				}
			}
			return printText(cmd, &text)
		},
	}
}
