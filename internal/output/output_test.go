package output

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func writing(text string, err error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, _ = io.WriteString(w, text)
		return err
	}
}

func oldFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "r.json")
	if err := os.WriteFile(path, []byte("the old text"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// checkDirectory checks the text of path, and that no temporary file is among those beside it.
func checkDirectory(t *testing.T, path, want string, files int) {
	t.Helper()
	text, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if string(text) != want || len(entries) != files {
		t.Errorf("the file has %.20q, and its directory %v", text, entries)
	}
}

func TestFailedWriteLeavesTheOldFile(t *testing.T) {
	path, full := oldFile(t), errors.New("disk full")
	outputs := []Output{{"--json", path, writing(strings.Repeat("new", 1<<16), full)}, {"--html", path + ".html", writing("page", nil)}}
	if err := Write(t.Context(), outputs, nil); !errors.Is(err, full) {
		t.Errorf("got the error %v", err)
	}
	checkDirectory(t, path, "the old text", 2)
	checkDirectory(t, path+".html", "page", 2)
}

func TestReplacingKeepsThePermissions(t *testing.T) {
	path := oldFile(t)
	if err := writeFile(path, writing("new", nil)); err != nil {
		t.Fatal(err)
	}
	checkDirectory(t, path, "new", 1)
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the new file has the mode %v", info.Mode())
	}
}

func TestMountedFileIsWrittenInPlace(t *testing.T) {
	rename = func(string, string) error { return errors.New("device or resource busy") }
	t.Cleanup(func() { rename = os.Rename })
	path := oldFile(t)
	if err := writeFile(path, writing("new", nil)); err != nil {
		t.Fatal(err)
	}
	checkDirectory(t, path, "new", 1)
}

func TestFileInAClosedDirectoryIsWrittenInPlace(t *testing.T) {
	path := oldFile(t)
	if err := os.Chmod(filepath.Dir(path), 0o500); err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { _ = os.Chmod(filepath.Dir(path), 0o700) })
	outputs := []Output{{"--json", path, writing("new", nil)}}
	if err := errors.Join(Check(outputs), Write(t.Context(), outputs, nil)); err != nil {
		t.Fatal(err)
	}
	checkDirectory(t, path, "new", 1)
}
