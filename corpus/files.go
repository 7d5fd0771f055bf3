package corpus

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/bfbench/bfbench/engines/files"
)

// Limits on a program's companions, in bytes.
const (
	maxData  = 4 << 30
	maxFlags = 1 << 20
)

// fileSystem is where cases are read from. It is not an fs.FS, because that
// cannot name a parent folder or a file whose name is not UTF-8.
type fileSystem interface {
	open(path string) (fs.File, error)
	stat(path string) (fs.FileInfo, error)
	readDir(path string) ([]fs.DirEntry, error)
	// resolve returns the same path for every route to one file.
	resolve(path string) (string, error)
}

type disk struct{}

func (disk) open(path string) (fs.File, error)          { return os.Open(path) }
func (disk) stat(path string) (fs.FileInfo, error)      { return os.Stat(path) }
func (disk) readDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }

// resolve avoids filepath.Abs, which misreads ".." in a working folder that was entered through a link.
func (disk) resolve(path string) (string, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil || filepath.IsAbs(path) {
		return path, err
	}
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	return filepath.Join(here, path), err
}

// readFile reads a file or pipe of at most limit bytes.
func readFile(from fileSystem, path string, limit int64) ([]byte, error) {
	f, err := from.open(path)
	if err != nil {
		return nil, files.Error(path, err)
	}
	defer func() { _ = f.Close() }()
	return files.ReadOpen(f, path, limit)
}
