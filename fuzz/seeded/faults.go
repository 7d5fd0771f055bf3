package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/bfbench/bfbench/engines/burg/gen"
)

//go:embed faults.txt
var faultList string

// fault is a substitution in one file below engines.
type fault struct{ file, name, old, new string }

// faults parses faults.txt.
func faults() ([]fault, error) {
	var all []fault
	for i, line := range strings.Split(strings.ReplaceAll(faultList, "\r\n", "\n"), "\n") {
		file, name, isHeading := strings.Cut(line, ": ")
		switch last := len(all) - 1; {
		case line == "" || line[0] == '#':
		case line[0] == '-' && last >= 0:
			all[last].old = strings.TrimSpace(line[1:])
		case line[0] == '+' && last >= 0:
			all[last].new = strings.TrimSpace(line[1:])
		case isHeading:
			all = append(all, fault{file: file, name: name})
		default:
			return nil, fmt.Errorf("faults.txt:%d: expected FILE: NAME, - OLD or + NEW", i+1)
		}
	}
	return all, nil
}

// apply returns the path of f's file in the module at root, and its text with the fault.
func (f fault) apply(root string) (path, text string, err error) {
	path = filepath.Join(root, "engines", f.file)
	source, err := os.ReadFile(path)
	if err != nil {
		return "", "", err
	}
	if n := strings.Count(string(source), f.old); n != 1 {
		return "", "", fmt.Errorf("%s: %q occurs %d times, so the fault %q needs another anchor", f.file, f.old, n, f.name)
	}
	return path, strings.Replace(string(source), f.old, f.new, 1), nil
}

// overlay writes, in dir, what go build -overlay needs to build with f. For a
// grammar, that is the tables made from it.
func (f fault) overlay(root, dir string) (string, error) {
	path, text, err := f.apply(root)
	if err != nil {
		return "", err
	}
	changed := filepath.Join(dir, filepath.Base(path))
	if err := os.WriteFile(changed, []byte(text), 0o666); err != nil {
		return "", err
	}
	if filepath.Ext(path) == ".gr" {
		tables, err := gen.File(changed, gen.Options{Lang: "go", Package: filepath.Base(filepath.Dir(path)), Internals: true, Triangle: true})
		if err != nil {
			return "", err
		}
		if err := os.WriteFile(changed, tables, 0o666); err != nil {
			return "", err
		}
		path = filepath.Join(filepath.Dir(path), "tables.go")
	}
	spec, err := json.Marshal(map[string]map[string]string{"Replace": {path: changed}})
	if err != nil {
		return "", err
	}
	name := filepath.Join(dir, "overlay.json")
	return name, os.WriteFile(name, spec, 0o666)
}
