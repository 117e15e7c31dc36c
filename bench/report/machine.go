package report

import (
	"fmt"
	"strings"

	"github.com/simdsgd/simdsgd/bench"
)

func machineLine(m bench.Machine) string {
	return join(", ", m.CPU, join("/", m.OS, m.Arch), when(m.Cores > 0, count(m.Cores, "core")), "best kernel "+m.Kernel)
}

func machineFacts(m bench.Machine) (f facts) {
	f.add("system", join(", ", join("/", m.OS, m.Arch), when(m.Cores > 0, count(m.Cores, "core")), when(m.Memory > 0, size(m.Memory)+" of memory")))
	var caches []string
	for _, c := range cachesOf(m) {
		caches = append(caches, c.name+" "+size(c.bytes))
	}
	f.add("caches", strings.Join(caches, ", "))
	f.add("supported", strings.Join(m.Kernels, ", "))
	f.add("selected", m.Kernel)
	f.add("governor", m.Governor)
	f.add("huge pages", m.HugePages)
	f.add("build", join(", ", m.Go, when(m.Commit != "", "commit "+m.Commit)))
	f.add("features", strings.ToLower(strings.Join(m.Features, " ")))
	return f
}

type cache struct {
	name  string
	bytes int
}

func cachesOf(m bench.Machine) (known []cache) {
	for level, bytes := range []int{m.Caches.L1, m.Caches.L2, m.Caches.L3} {
		if bytes > 0 {
			known = append(known, cache{fmt.Sprint("L", level+1), bytes})
		}
	}
	return known
}
