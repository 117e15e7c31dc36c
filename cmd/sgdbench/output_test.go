package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestFailedWriteLeavesTheOldFile(t *testing.T) {
	dir := t.TempDir()
	path, other := filepath.Join(dir, "r.json"), filepath.Join(dir, "r.html")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	full := errors.New("disk full")
	writing := func(err error) func(io.Writer) error {
		return func(w io.Writer) error {
			_, _ = io.WriteString(w, strings.Repeat("new", 1<<16))
			return err
		}
	}
	err := outputs{{"--json", path, writing(full)}, {"--html", other, writing(nil)}}.write(func(io.Writer) error { return nil })
	if !errors.Is(err, full) {
		t.Errorf("got the error %v", err)
	}
	if text, _ := os.ReadFile(path); string(text) != "old" {
		t.Errorf("the old file now has %d bytes", len(text))
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 2 || entries[0].Name() != "r.html" {
		t.Errorf("want the other output and no temporary file, got %v", entries)
	}

	if err := writeFile(path, writing(nil)); err != nil {
		t.Fatal(err)
	}
	if info, _ := os.Stat(path); info.Size() != 3<<16 || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the new file has %d bytes and mode %v", info.Size(), info.Mode())
	}
}
