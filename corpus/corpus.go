// Package corpus loads and saves Brainfuck test cases, and holds the built-in ones.
//
// A case is a program, NAME.b or NAME.bf, with up to three companions beside it:
// its input NAME.in, its expected output NAME.out, and its dialect NAME.flags.
package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/bfbench/bfbench/engines"
)

// MaxSource is the size, in bytes, of the largest program that Load accepts.
const MaxSource = 256 << 20

// Case is a program with what is needed to run and check it.
type Case struct {
	Name      string // slash-separated, and unique among the cases loaded together
	Path      string // the program's file
	InputPath string // the input's file, or "" if there is none
	Embedded  bool   // the case is built in, so its paths name files of the source tree
	Source    []byte
	Input     []byte
	Output    []byte // the expected output, if HasOutput
	HasOutput bool
	Dialect   engines.Dialect
}

// Load reads the cases at paths, in the order given. A folder is searched
// recursively in name order, following links and skipping hidden entries, and must
// hold a program. Any other path is a program, whatever its extension. A program
// that is reached twice is loaded once.
//
// A case's dialect is base, changed by the flags that its NAME.flags names.
// Its name is its path below the folder given, without the extension; cases that
// would share a name get as many parent folders as it takes to tell them apart.
func Load(base engines.Dialect, paths ...string) ([]Case, error) {
	return load(disk{}, base, paths)
}

func load(files fileSystem, base engines.Dialect, paths []string) ([]Case, error) {
	programs, err := find(files, paths)
	if err != nil {
		return nil, err
	}
	cases := make([]Case, len(programs))
	for i, name := range uniqueNames(programs) {
		if cases[i], err = programs[i].read(files, base); err != nil {
			return nil, err
		}
		cases[i].Name = name
	}
	return cases, nil
}

func (p program) read(files fileSystem, base engines.Dialect) (c Case, err error) {
	c = Case{Path: p.path, InputPath: p.in, HasOutput: p.out != "", Dialect: base}
	var flags []byte
	for _, part := range []struct {
		path  string
		limit int64
		data  *[]byte
	}{
		{p.path, MaxSource, &c.Source},
		{p.flags, maxFlags, &flags},
		{p.in, maxData, &c.Input},
		{p.out, maxData, &c.Output},
	} {
		if part.path == "" {
			continue
		}
		if *part.data, err = readFile(files, part.path, part.limit); err != nil {
			return Case{}, err
		}
	}
	if err := applyFlags(&c.Dialect, p.flags, string(flags)); err != nil {
		return Case{}, err
	}
	return c, nil
}

// Save writes c as name.b, name.in, name.flags and, if it has an expected output,
// name.out, below dir, making folders as needed. The flags always state the cell
// width and the end-of-input rule, so that a change of defaults cannot alter the case.
func Save(dir, name string, c Case) error {
	if !filepath.IsLocal(name) {
		return fmt.Errorf("case name %q does not name a file inside %s", name, dir)
	}
	stem := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(stem), 0o777); err != nil {
		return err
	}
	tape := engines.Dialect{Tape: c.Dialect.Tape, Memory: c.Dialect.Memory}
	flags := append([]string{"--cell", strconv.Itoa(c.Dialect.Bits()), "--eof", c.Dialect.EOF.String()}, tape.Args()...)
	err := errors.Join(
		os.WriteFile(stem+".in", c.Input, 0o666),
		os.WriteFile(stem+".flags", []byte(strings.Join(flags, " ")+"\n"), 0o666),
		saveOutput(stem+".out", c),
	)
	if err != nil {
		return err
	}
	// The program goes last: without it, a save that was cut short is not a case.
	return os.WriteFile(stem+".b", c.Source, 0o666)
}

// saveOutput writes c's expected output, or removes that of an earlier save.
func saveOutput(path string, c Case) error {
	if c.HasOutput {
		return os.WriteFile(path, c.Output, 0o666)
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
