// Command burg generates a tree parser from a grammar.
package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/bfbench/bfbench/engines/burg/gen"
)

func main() {
	var o gen.Options
	flag.StringVar(&o.Lang, "lang", "go", "language")
	flag.StringVar(&o.Package, "package", "main", "Go package")
	flag.StringVar(&o.Prefix, "p", "burm", "prefix")
	flag.BoolVar(&o.Internals, "I", false, "diagnostic tables")
	flag.BoolVar(&o.Triangle, "t", false, "triangle trimming")
	out := flag.String("o", "/dev/stdout", "output file")
	flag.Parse()
	src, err := gen.File(flag.Arg(0), o)
	if err == nil {
		err = os.WriteFile(*out, src, 0o666)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
