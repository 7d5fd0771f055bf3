// Generate writes the corpus's workloads to a folder.
//
//	go run ./corpus/internal/generate [--scale FACTOR] DIR [NAME...]
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"github.com/bfbench/bfbench/corpus/internal/workloads"
)

func main() {
	scale := pflag.Float64("scale", 0, "write heavy versions, with `FACTOR` times the standard heavy work")
	pflag.Parse()
	err := errors.New("usage: generate [--scale FACTOR] DIR [NAME...]")
	if pflag.NArg() > 0 {
		err = workloads.Write(pflag.Arg(0), *scale, pflag.Args()[1:]...)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}
