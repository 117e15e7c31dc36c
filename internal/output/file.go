package output

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// rename is [os.Rename]. Tests replace it, since only root can mount a file.
var rename = os.Rename

func checkWritable(path string) error {
	if os.IsPathSeparator(path[len(path)-1]) {
		return errors.New("it names a directory")
	}
	// Renaming would replace even a file that its owner has made read-only.
	existing, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err == nil {
		return existing.Close()
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	temporary, err := createBeside(followLinks(path))
	if err != nil {
		return err
	}
	return cmp.Or(temporary.Close(), os.Remove(temporary.Name()))
}

// createBeside differs from os.CreateTemp in that the umask decides who may read the file.
func createBeside(path string) (*os.File, error) {
	dir, _ := filepath.Split(path)
	return os.OpenFile(dir+".sgdbench-"+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// writeFile writes a temporary file and then renames it, so that a failure leaves
// an earlier file at path as it was. Where a file may be written but not replaced,
// as when it is mounted into a container, the temporary file is copied into it.
func writeFile(path string, write func(io.Writer) error) error {
	path = followLinks(path)
	existing, statErr := os.Stat(path)
	temporary, err := createBeside(path)
	beside := err == nil
	if !beside && statErr == nil {
		temporary, err = os.CreateTemp("", "sgdbench-")
	}
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	if beside && statErr == nil {
		err = temporary.Chmod(existing.Mode().Perm())
	}
	if err := cmp.Or(err, buffered(temporary, write), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	if beside {
		if err := rename(temporary.Name(), path); err == nil {
			return nil
		}
	}
	return copyFile(temporary.Name(), path)
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return cmp.Or(err, target.Sync(), target.Close())
}
