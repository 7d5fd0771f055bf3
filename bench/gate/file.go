package gate

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/bfbench/bfbench/bench"
	"github.com/bfbench/bfbench/engines/files"
)

// Key identifies a benchmark's values in one unit.
type Key struct {
	Package string // the "pkg" line of go test
	Timing  string // in-process or process; the two are never compared
	Name    string
	Unit    string
}

// File is the contents of a file in the Go benchmark format.
type File struct {
	keys     []Key // in the order first seen
	values   map[Key][]float64
	units    benchfmt.UnitMetadataMap
	machines []string
}

// Load reads a benchmark file, or the bench.txt of a folder.
func Load(path string) (*File, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, bench.FileName)
	}
	data, err := files.Read(path, bench.MaxFile)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse reads benchmark results. Several runs, one after another, are one sample.
func Parse(name string, data []byte) (*File, error) {
	if bytes.Contains(data, []byte{0}) {
		return nil, fmt.Errorf("%s:1: the file is UTF-16 or binary; save it as UTF-8", name)
	}
	// Files that have been joined may have a byte-order mark on any line.
	reader := benchfmt.NewReader(bytes.NewReader(bytes.ReplaceAll(data, []byte("\ufeff"), nil)), name)
	f := &File{values: map[Key][]float64{}}
	for reader.Scan() {
		switch record := reader.Result().(type) {
		case *benchfmt.SyntaxError:
			return nil, record
		case *benchfmt.Result:
			if err := f.add(record); err != nil {
				return nil, err
			}
		}
	}
	if err := reader.Err(); err != nil {
		return nil, err
	}
	if len(f.keys) == 0 {
		return nil, fmt.Errorf("%s: no benchmark results; expected the Go benchmark format, as in %s", name, bench.FileName)
	}
	f.units = reader.Units()
	return f, nil
}

func (f *File) add(r *benchfmt.Result) error {
	for _, v := range r.Values {
		if !(v.Value >= 0) || math.IsInf(v.Value, 0) {
			file, line := r.Pos()
			return fmt.Errorf("%s:%d: %v %s is not a measurement", file, line, v.Value, v.Unit)
		}
		key := Key{r.GetConfig("pkg"), r.GetConfig(bench.TimingKey), r.Name.String(), v.Unit}
		if f.values[key] == nil {
			f.keys = append(f.keys, key)
		}
		f.values[key] = append(f.values[key], v.Value)
	}
	if machine := describeMachine(r); machine != "" && !slices.Contains(f.machines, machine) {
		f.machines = append(f.machines, machine)
	}
	return nil
}

func describeMachine(r *benchfmt.Result) string {
	var parts []string
	for _, key := range []string{"goos", "goarch", "cpu", "cores"} {
		if value := r.GetConfig(key); value != "" {
			parts = append(parts, key+" "+value)
		}
	}
	return strings.Join(parts, ", ")
}

// series returns k without its program: what the rows of one geometric mean
// share. A name that has no program is in one series with all others of its kind.
func (k Key) series() Key {
	parts := strings.Split(k.Name, "/")
	rest := slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return strings.HasPrefix(part, "prog=") })
	if k.Name = strings.Join(rest, "/"); len(rest) == len(parts) {
		k.Name = ""
	}
	return k
}

func (k Key) String() string {
	about := k.Unit
	if k.Timing == bench.TimingProcess {
		about += ", whole process"
	}
	if k.Package != "" {
		about += ", " + k.Package
	}
	return strings.TrimSpace(k.Name + " (" + about + ")")
}
