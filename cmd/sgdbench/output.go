package main

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// output is one thing that a command writes, and where.
type output struct {
	flag  string
	path  string // "-" for standard output; "" if it is not asked for
	write func(io.Writer) error
}

type outputs []output

// check refuses, before any work, an output that cannot be written or that would replace an input or another output.
func (all outputs) check(inputs ...string) error {
	for i, o := range all {
		if o.path == "" {
			continue
		}
		if j := slices.IndexFunc(all[:i], func(other output) bool { return other.path != "" && sameFile(o.path, other.path, os.Stdout) }); j >= 0 {
			return usage("%s and %s cannot both write to %s", all[j].flag, o.flag, o.path)
		}
		if o.path == "-" || isStream(o.path) {
			continue
		}
		if slices.ContainsFunc(inputs, func(input string) bool { return sameFile(o.path, input, os.Stdin) }) {
			return usage("%s %s would overwrite the input", o.flag, o.path)
		}
		if err := checkWritable(o.path); err != nil {
			return o.failure(err)
		}
	}
	return nil
}

// write writes every output, even if one fails, and then the table unless an
// output has taken standard output. Files come first, since a closed pipe ends the process.
func (all outputs) write(table func(io.Writer) error) error {
	var errs []error
	for _, o := range all {
		if o.path == "-" {
			table = o.write
		} else if o.path != "" {
			errs = append(errs, o.failure(writeFile(o.path, o.write)))
		}
	}
	return cmp.Or(append(errs, buffered(os.Stdout, table))...)
}

// failure names the output, and not the temporary file on which err may have happened.
func (o output) failure(err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: cannot write %s: %w", o.flag, o.path, err)
}

// sameFile reports whether two paths lead to one file, which need not exist yet. A path "-" stands for dash.
func sameFile(a, b string, dash *os.File) bool {
	stat := func(path string) fs.FileInfo {
		info, _ := os.Stat(path)
		if path == "-" {
			info, _ = dash.Stat()
		}
		return info
	}
	if x, y := stat(a), stat(b); x != nil && y != nil && a != b {
		return os.SameFile(x, y)
	}
	return resolve(a) == resolve(b)
}

// resolve follows symbolic links, so that replacing a file leaves the links to it.
func resolve(path string) string {
	path, _ = filepath.Abs(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return filepath.Join(dir, filepath.Base(path))
	}
	return path
}

// isStream reports whether path must be written in place: a device, a pipe, or another name for a standard stream.
func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && (!info.Mode().IsRegular() || sameFile(path, "-", os.Stdout) || sameFile(path, "-", os.Stderr))
}

func checkWritable(path string) error {
	if os.IsPathSeparator(path[len(path)-1]) {
		return errors.New("it names a directory")
	}
	path = resolve(path)
	// Renaming would replace even a file that its owner has made read-only.
	if existing, err := os.OpenFile(path, os.O_WRONLY, 0); err == nil {
		existing.Close()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	temporary, err := createBeside(path)
	if err != nil {
		return err
	}
	return cmp.Or(temporary.Close(), os.Remove(temporary.Name()))
}

// createBeside differs from os.CreateTemp in that the umask decides who may read the file.
func createBeside(path string) (*os.File, error) {
	return os.OpenFile(filepath.Join(filepath.Dir(path), ".sgdbench-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// writeFile writes path whole or not at all.
func writeFile(path string, write func(io.Writer) error) error {
	if isStream(path) {
		stream, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		return cmp.Or(buffered(stream, write), stream.Close())
	}
	path = resolve(path)
	temporary, err := createBeside(path)
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	if existing, statErr := os.Stat(path); statErr == nil {
		err = temporary.Chmod(existing.Mode().Perm())
	}
	if err := cmp.Or(err, buffered(temporary, write), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}

func buffered(w io.Writer, write func(io.Writer) error) error {
	buffer := bufio.NewWriter(w)
	return cmp.Or(write(buffer), buffer.Flush())
}
