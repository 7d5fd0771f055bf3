package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/bfbench/bfbench/engines/burg/gen"
)

const usage = `Usage: burg [options] [GRAMMAR]

Turns a tree grammar (default: standard input) into an instruction selector.

Output:
  -o FILE         write to FILE instead of standard output
  -p NAME         prefix of generated names (default burm)
  -I              add rule texts, costs, names and other diagnostic tables
  --lang c|go     language (default c)
  --package NAME  Go package (default $GOPACKAGE, or else main)
  --node TYPE     Go type of tree nodes, for a quicker labeller than the generic one

Tables:
  -t              add triangle trimming
  -T              plain arrays instead of packed bits
  -e N            share vectors that differ in at most N places
  -c N            fail once a relative cost is above N
  -O N            minimise element N of the cost vectors (default 0)
  -=              minimise the first four elements in dictionary order

Checks:
  -d              report counts, unused terminals and rules that can never win
  --verify        prove the tables optimal for all trees; writes code only with -o
  --cover TREES   print the cover cost of each line's tree, or "none"
  --dynamic       with --cover: use dynamic programming and build no tables
  -V              print the version, then carry on
`

// A command is a parsed command line.
type command struct {
	gen.Options
	grammar, output, trees                   string
	diagnose, verify, dynamic, version, help bool
}

func parseArgs(args []string) (*command, error) {
	c := &command{grammar: "-"}
	flags := pflag.NewFlagSet("burg", pflag.ContinueOnError)
	flags.StringVarP(&c.output, "output", "o", "", "")
	flags.StringVarP(&c.Prefix, "prefix", "p", "burm", "")
	flags.BoolVarP(&c.Internals, "internals", "I", false, "")
	flags.StringVar(&c.Lang, "lang", "c", "")
	flags.StringVar(&c.Package, "package", os.Getenv("GOPACKAGE"), "")
	flags.StringVar(&c.Node, "node", "", "")
	flags.BoolVarP(&c.Triangle, "triangle", "t", false, "")
	flags.BoolVarP(&c.Plain, "plain", "T", false, "")
	flags.IntVarP(&c.Exceptions, "exceptions", "e", 0, "")
	flags.Int64VarP(&c.CostLimit, "cost-limit", "c", 0, "")
	flags.IntVarP(&c.Objective.Element, "element", "O", 0, "")
	flags.BoolVarP(&c.Objective.Lexicographic, "lexicographic", "=", false, "")
	flags.BoolVarP(&c.diagnose, "diagnose", "d", false, "")
	flags.BoolVar(&c.verify, "verify", false, "")
	flags.StringVar(&c.trees, "cover", "", "")
	flags.BoolVar(&c.dynamic, "dynamic", false, "")
	flags.BoolVarP(&c.version, "version", "V", false, "")
	flags.BoolVarP(&c.help, "help", "h", false, "")
	// The first release of the C program has these two, which change no result.
	flags.BoolP("S", "S", false, "")
	flags.BoolP("G", "G", false, "")
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	if flags.NArg() > 0 {
		c.grammar = flags.Arg(0)
	}
	switch {
	case flags.NArg() > 1:
		return nil, fmt.Errorf("more than one grammar: %s", strings.Join(flags.Args(), ", "))
	case c.Lang != "c" && c.Lang != "go":
		return nil, fmt.Errorf("unknown language %q: choose c or go", c.Lang)
	case c.Objective.Element < 0 || c.Exceptions < 0:
		return nil, errors.New("-O and -e take a number from 0 up")
	case flags.Changed("cover") && c.trees == "":
		return nil, errors.New("--cover needs a file name")
	case c.dynamic && (c.trees == "" || c.verify || c.diagnose):
		return nil, errors.New("--dynamic goes with --cover, and not with --verify or -d")
	case c.trees == "-" && c.grammar == "-":
		return nil, errors.New("the grammar and the trees cannot both come from standard input")
	}
	return c, nil
}
