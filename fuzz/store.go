package fuzz

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/bfbench/bfbench/corpus"
	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/files"
)

// checkWritable fails now, and not at the first finding, if out cannot be a folder.
func checkWritable(out string) error {
	for dir := out; out != ""; dir = filepath.Dir(dir) {
		info, err := os.Stat(dir)
		switch {
		case errors.Is(err, fs.ErrNotExist) && dir != filepath.Dir(dir):
			continue
		case err != nil:
			return err
		case !info.IsDir():
			return fmt.Errorf("%s is not a folder", dir)
		}
		return nil
	}
	return nil
}

// save names f and, unless out is "", writes it there.
func (f *Finding) save(out string) error {
	if f.name(); out == "" {
		return nil
	}
	f.Dir = filepath.Join(out, "findings", f.ID)
	var record bytes.Buffer
	encoder := json.NewEncoder(&record)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(f); err != nil {
		return err
	}
	c := corpus.Case{Source: f.Case.Source, Input: f.Case.Input, Output: f.Expected, HasOutput: true, Dialect: f.Case.Dialect}
	if err := corpus.Save(f.Dir, "case", c); err != nil {
		return err
	}
	// The record goes last, and whole: a folder without one is not loaded.
	return errors.Join(
		files.Write(filepath.Join(f.Dir, "note.txt"), []byte(f.Note()), 0o666),
		files.Write(filepath.Join(f.Dir, "finding.json"), record.Bytes(), 0o666))
}

func (f *Finding) remove() error {
	if f.Dir == "" {
		return nil
	}
	return os.RemoveAll(f.Dir)
}

// LoadFindings reads the findings below dir, which was a campaign's Out, in the
// order of their IDs. There are none if it has no folder of findings.
func LoadFindings(dir string) ([]*Finding, error) {
	entries, err := os.ReadDir(filepath.Join(dir, "findings"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var findings []*Finding
	for _, entry := range entries {
		f := &Finding{Dir: filepath.Join(dir, "findings", entry.Name())}
		if _, err := os.Stat(filepath.Join(f.Dir, "finding.json")); err != nil {
			continue
		}
		if err := f.load(); err != nil {
			return nil, err
		}
		findings = append(findings, f)
	}
	return findings, err
}

func (f *Finding) load() error {
	path := filepath.Join(f.Dir, "finding.json")
	record, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(record, f); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if f.Version < 1 || f.Version > FindingVersion {
		return fmt.Errorf("%s: it has format version %d, and this release reads 1 to %d", path, f.Version, FindingVersion)
	}
	cases, err := corpus.Load(engines.Dialect{}, filepath.Join(f.Dir, "case.b"))
	if err != nil {
		return err
	}
	f.Case, f.Expected = Case{Source: cases[0].Source, Input: cases[0].Input, Dialect: cases[0].Dialect}, cases[0].Output
	return nil
}
