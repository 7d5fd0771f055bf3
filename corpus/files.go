package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize"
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
func readFile(files fileSystem, path string, limit int64) ([]byte, error) {
	f, err := files.open(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return nil, fileError(path, err)
	}
	size := info.Size()
	var data bytes.Buffer
	if size <= limit {
		data.Grow(int(size) + bytes.MinRead)
		if size, err = data.ReadFrom(io.LimitReader(f, limit+1)); err != nil {
			return nil, fileError(path, err)
		}
	}
	if size > limit {
		return nil, fmt.Errorf("%s: the file is larger than the limit of %s", path, humanize.IBytes(uint64(limit)))
	}
	return data.Bytes(), nil
}

// fileError words err as "path: cause", without the name of the system call.
func fileError(path string, err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
