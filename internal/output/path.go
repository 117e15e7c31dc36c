package output

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// sameFile reports whether two paths lead to one file, which need not exist yet. The path "-" stands for dash.
func sameFile(a, b string, dash *os.File) bool {
	stat := func(path string) fs.FileInfo {
		info, _ := os.Stat(path)
		if path == "-" {
			info, _ = dash.Stat()
		}
		return info
	}
	if a == b {
		return true
	}
	if x, y := stat(a), stat(b); x != nil || y != nil {
		return os.SameFile(x, y)
	}
	dirA, nameA := filepath.Split(followLinks(a))
	dirB, nameB := filepath.Split(followLinks(b))
	return nameA == nameB && os.SameFile(stat(dirA+"."), stat(dirB+"."))
}

// descriptor matches the paths under which a process finds its own open files.
var descriptor = regexp.MustCompile(`^/(dev|proc/[^/]+)/fd/\d+$`)

// followLinks returns the path that a symbolic link leads to, even if nothing is
// there yet. It cleans no path, since a ".." after a link to a directory does not undo it.
func followLinks(path string) string {
	const maxLinks = 40 // the system refuses a longer chain, or a loop, when it is opened
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil || descriptor.MatchString(path) {
			break
		}
		if !filepath.IsAbs(target) {
			dir, _ := filepath.Split(path)
			target = dir + target
		}
		path = target
	}
	return path
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return path != "-" && err == nil && info.Mode().IsRegular()
}

// isStream reports whether path must be appended to, and not replaced: it is a
// device, a pipe, or a file that the shell has opened for this process.
func isStream(path string) bool {
	info, err := os.Stat(path)
	if path == "-" || err != nil || info.IsDir() {
		return path == "-"
	}
	return !info.Mode().IsRegular() || descriptor.MatchString(followLinks(path)) || sameFile(path, "-", os.Stdout) || sameFile(path, "-", os.Stderr)
}
