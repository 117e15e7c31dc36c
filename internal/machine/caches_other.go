//go:build !darwin

package machine

import "os"

// systemCaches returns the caches of one CPU, if the system is Linux.
func systemCaches(cpu int) [3]int { return readCaches(os.DirFS("/"), cpu) }
