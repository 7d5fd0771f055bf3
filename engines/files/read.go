// Package files reads input up to a limit, and writes output all or nothing.
// Its errors read "path: cause".
package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/dustin/go-humanize"
)

// Read returns the file, pipe or device at path, if it has at most limit bytes.
func Read(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, Error(path, err)
	}
	defer func() { _ = f.Close() }()
	return ReadOpen(f, path, limit)
}

// ReadOpen is Read for a file that is open. A regular file takes one allocation,
// and an endless one little more than limit bytes.
func ReadOpen(f fs.File, path string, limit int64) ([]byte, error) {
	const minChunk, maxChunk = 4 << 10, 4 << 20
	info, err := f.Stat()
	if err != nil {
		return nil, Error(path, err)
	}
	var chunks [][]byte
	var total int64
	for size := max(info.Size()+1, minChunk); max(total, info.Size()) <= limit; size = min(total, maxChunk) {
		chunk := make([]byte, size)
		n, err := io.ReadFull(f, chunk)
		chunks, total = append(chunks, chunk[:n]), total+int64(n)
		switch {
		case err == nil || total > limit:
		case !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
			return nil, Error(path, err)
		case len(chunks) == 1:
			return chunks[0], nil
		default:
			return bytes.Join(chunks, nil), nil
		}
	}
	return nil, fmt.Errorf("%s: the file is larger than the limit of %s", path, humanize.IBytes(uint64(limit)))
}

// Error words err as "path: cause", without the name of the system call.
func Error(path string, err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	} else if e, ok := errors.AsType[*os.LinkError](err); ok {
		err = e.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
