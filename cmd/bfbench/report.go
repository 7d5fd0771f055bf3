package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/bfbench/bfbench/reports"
)

func newReport() *cobra.Command {
	return &cobra.Command{
		Use:     "report DIR",
		Short:   "Redraw report.html from the results and findings in a folder",
		Example: "  bfbench report results",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			folder, err := reports.OpenFolder(args[0])
			if err != nil {
				return err
			}
			if err := folder.Draw(); err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), filepath.Join(folder.Dir, reports.PageName))
			return err
		},
	}
}
