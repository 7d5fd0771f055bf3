package files

import (
	"cmp"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// Write puts data at path in one step: a reader never sees part of it, and a
// failure leaves what was there. The file gets perm, less the umask. A symbolic
// link is followed, and a device or pipe is written to, not replaced.
func Write(path string, data []byte, perm fs.FileMode) error {
	if err := write(path, data, perm); err != nil {
		return Error(path, err)
	}
	return nil
}

func write(path string, data []byte, perm fs.FileMode) error {
	if info, err := os.Stat(path); err == nil {
		if os.SameFile(info, stat(os.Stdout)) {
			_, err = os.Stdout.Write(data) // its opener has chosen the offset and may hold it open
			return err
		}
		if !info.Mode().IsRegular() {
			return fill(path, 0, data, perm)
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	} else if _, err := os.Readlink(path); err == nil { // to a file that is not there yet
		return fill(path, os.O_CREATE, data, perm)
	}
	dir, _ := filepath.Split(path)
	temp := fmt.Sprintf("%s.bfbench-%x", dir, rand.Uint64())
	err := fill(temp, os.O_CREATE|os.O_EXCL, data, perm)
	if err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp)
	}
	return err
}

func fill(path string, flag int, data []byte, perm fs.FileMode) error {
	f, err := os.OpenFile(path, os.O_WRONLY|flag, perm)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return cmp.Or(err, f.Close())
}

// Same reports whether path names the regular file that source describes.
func Same(path string, source fs.FileInfo) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && os.SameFile(info, source)
}

// stat returns nil, which is the same as no file, if f cannot be described.
func stat(f *os.File) fs.FileInfo {
	info, _ := f.Stat()
	return info
}
