package content

import (
	"fmt"
	"strings"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/internal/document"
	"github.com/simdsgd/simdsgd/internal/lists"
)

// Machine returns all that a result file records of a machine.
func Machine(m bench.Machine) document.Section {
	return document.Section{Title: m.CPU, Facts: machineFacts(m)}
}

func machineLine(m bench.Machine) string {
	return join(": ", m.Name, join(", ", m.CPU+when(m.GHz > 0, " at "+gigahertz(m)), join("/", m.OS, m.Arch), cpusText(m), "best kernel "+m.Kernel))
}

func gigahertz(m bench.Machine) string { return fmt.Sprintf("%.2f GHz", m.GHz) }

// cpusText counts the CPUs, with whatever makes them worth less than as many cores.
func cpusText(m bench.Machine) string {
	if m.Cores <= 0 {
		return ""
	}
	cpus := count(m.Cores, "core")
	if m.PhysicalCores > 0 && m.PhysicalCores < m.Cores {
		cpus = count(m.Cores, "logical CPU") + ", " + count(m.PhysicalCores, "core") + " in use"
	}
	return join(", ", cpus, when(m.Nodes > 1, count(m.Nodes, "NUMA node")), when(m.Quota > 0, "a CPU quota of "+number(m.Quota)))
}

func machineFacts(m bench.Machine) (f document.Facts) {
	f.Add("system", join(", ", join("/", m.OS, m.Arch), cpusText(m), when(m.Memory > 0, size(m.Memory)+" of memory")))
	f.Add("clock", when(m.GHz > 0, gigahertz(m)+", measured"))
	caches := lists.Map(cachesOf(m), func(c cache) string { return c.name + " " + size(c.bytes) })
	f.Add("caches", strings.Join(caches, ", "))
	f.Add("supported", strings.Join(m.Kernels, ", "))
	f.Add("selected", m.Kernel)
	f.Add("governor", m.Governor)
	f.Add("huge pages", m.HugePages)
	f.Add("build", join(", ", m.Go, when(m.Commit != "", "commit "+m.Commit)))
	f.Add("features", strings.ToLower(strings.Join(m.Features, " ")))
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
