package machine

import (
	"encoding/binary"

	"golang.org/x/sys/unix"
)

// systemCaches returns the caches of Apple's performance cores. The plain hw names give those of the efficiency cores.
func systemCaches(int) (caches [3]int) {
	for level, name := range []string{"l1dcachesize", "l2cachesize", "l3cachesize"} {
		value, _ := unix.SysctlRaw("hw.perflevel0." + name) // of 4 or 8 bytes, or none
		caches[level] = int(binary.LittleEndian.Uint64(append(value, make([]byte, 8)...)))
	}
	return caches
}
