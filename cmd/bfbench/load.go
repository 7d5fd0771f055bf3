package main

import (
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/files"
	"github.com/bfbench/bfbench/engines/ir"
)

// oneFile is the operand rule of the commands that take a program.
func oneFile(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("%s takes one FILE, or - for standard input, and got %d", cmd.Name(), len(args))
	}
	return nil
}

// nameOf returns what messages call the operand path.
func nameOf(path string) string {
	if path == "-" {
		return "<stdin>"
	}
	return path
}

// load reads and parses the program at path; "-" is standard input.
func (g *globals) load(path string) (p *engines.Program, err error) {
	var source []byte
	if path == "-" {
		path = nameOf(path)
		source, err = files.ReadOpen(os.Stdin, path, ir.MaxSource)
	} else {
		source, err = files.Read(path, ir.MaxSource)
	}
	if err != nil {
		return nil, err
	}
	postponeCollection(len(source))
	if p, err = engines.Parse(path, source, g.config); err != nil || g.verbosity == 0 {
		return p, err
	}
	start := time.Now()
	rewrites, err := p.Rewrites()
	g.logf(1, "optimised %s (%d bytes) with %d passes in %v", path, len(source), len(p.Passes), time.Since(start))
	for i, n := range rewrites {
		g.logf(2, "  %-20s %d rewrites", p.Passes[i].Name, n)
	}
	return p, err
}
