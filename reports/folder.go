package reports

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/bfbench/bfbench/bench"
	"github.com/bfbench/bfbench/engines/files"
	"github.com/bfbench/bfbench/fuzz"
)

// PageName is the name of the HTML report in an output folder.
const PageName = "report.html"

const resultsName = "results.json"

// Folder is an output folder and the results in it.
type Folder struct {
	Dir string
	bench.Results
}

// OpenFolder reads the results in dir. If there are none, the folder is empty.
func OpenFolder(dir string) (*Folder, error) {
	path := filepath.Join(dir, resultsName)
	f := &Folder{Dir: dir}
	data, err := files.Read(path, bench.MaxFile)
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil
	} else if err != nil {
		return nil, err
	}
	if f.Results, err = bench.ParseResults(data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// CreateFolder is OpenFolder for a command that will save. It makes sure that
// dir can be written, so that a long measurement is not lost at the end.
func CreateFolder(dir string) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, files.Error(dir, err)
	}
	probe, err := os.CreateTemp(dir, ".probe-")
	if err != nil {
		return nil, files.Error(dir, err)
	}
	if err := errors.Join(probe.Close(), os.Remove(probe.Name())); err != nil {
		return nil, err
	}
	return OpenFolder(dir)
}

// Save writes results.json, bench.txt and report.html.
func (f *Folder) Save() error {
	f.Version = bench.FormatVersion
	data, err := json.Marshal(f.Results)
	if err != nil {
		return err
	}
	return errors.Join(f.write(resultsName, append(data, '\n')), f.write(bench.FileName, f.BenchFile()), f.Draw())
}

// Draw writes report.html, from the results and any findings in the folder.
func (f *Folder) Draw() error {
	findings, err := fuzz.LoadFindings(f.Dir)
	if err != nil {
		return err
	}
	if f.Run == nil && f.Passes == nil && findings == nil {
		return fmt.Errorf("%s has no %s and no findings; write them with --out", f.Dir, resultsName)
	}
	html, err := newPage(f.Results, findings).render()
	if err != nil {
		return err
	}
	return f.write(PageName, html)
}

// write replaces a file in one step, so that a reader never sees part of it.
func (f *Folder) write(name string, data []byte) error {
	return files.Write(filepath.Join(f.Dir, name), data, 0o666)
}
