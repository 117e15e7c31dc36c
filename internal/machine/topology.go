package machine

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// Topology is the CPUs that the process can keep busy at once.
type Topology struct {
	// CPUs has the number of each. The fastest comes first, and every core comes before the second
	// thread of any. Equal ones alternate between the NUMA nodes, so that a few of them use all the memory.
	CPUs []int
	// Cores and Nodes count the physical cores and NUMA nodes that they lie on. Both are 0 outside Linux.
	Cores, Nodes int
	// Quota is the CPU time that the container allows, in CPUs, or 0 for no limit.
	// There are no more CPUs than that, since a short burst on more would overstate the lasting speed.
	Quota float64
}

// Allowed returns the topology of this process.
var Allowed = sync.OnceValue(func() Topology { return readTopology(os.DirFS("/"), affinity(), runtime.GOMAXPROCS(0)) })

// logicalCPU is where one CPU lies.
type logicalCPU struct {
	number, capacity int
	core, node       string // empty if unknown
	inCore, inNode   int    // how many like it come before it there
}

// readTopology chooses at most that many of the allowed CPUs, from what Linux says of them under root.
func readTopology(root fs.FS, allowed []int, most int) Topology {
	var cpus []logicalCPU
	inCore, inNode := map[string]int{}, map[[3]any]int{}
	for _, number := range allowed {
		c := logicalCPU{number: number, core: readWord(root, cpuDir(number)+"/topology/thread_siblings_list")}
		scan(root, cpuDir(number)+"/cpu_capacity", &c.capacity)
		if nodes, _ := fs.Glob(root, cpuDir(number)+"/node[0-9]*"); len(nodes) > 0 {
			c.node = path.Base(nodes[0])
		}
		if c.core != "" {
			c.inCore = inCore[c.core]
			inCore[c.core]++
		}
		like := [3]any{c.node, c.inCore, c.capacity}
		c.inNode = inNode[like]
		inNode[like]++
		cpus = append(cpus, c)
	}
	slices.SortStableFunc(cpus, func(a, b logicalCPU) int { return cmp.Or(a.inCore-b.inCore, b.capacity-a.capacity, a.inNode-b.inNode) })

	t := Topology{Quota: readQuota(root)}
	if t.Quota > 0 {
		most = min(most, max(1, int(t.Quota)))
	}
	cores, nodes := map[string]bool{}, map[string]bool{}
	for _, c := range cpus[:min(most, len(cpus))] {
		t.CPUs = append(t.CPUs, c.number)
		cores[c.core], nodes[c.node] = true, true
	}
	delete(cores, "")
	delete(nodes, "")
	t.Cores, t.Nodes = len(cores), len(nodes)
	return t
}

// readQuota returns the least CPU limit of the process's control group and those above it, or 0 if there is none.
// GOMAXPROCS follows that limit too, but rounds it up, and never goes below 2.
func readQuota(root fs.FS) (quota float64) {
	groups, _ := fs.ReadFile(root, "proc/self/cgroup") // other systems have no control groups
	for line := range strings.Lines(string(groups)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3) // number, controllers, path
		if len(fields) < 3 {
			continue
		}
		for group := path.Join("/", fields[2]); ; group = path.Dir(group) {
			var limit, period float64
			dir := path.Join("sys/fs/cgroup", fields[1], group)
			scan(root, dir+"/cpu.max", &limit, &period) // version 2; the next two are version 1
			scan(root, dir+"/cpu.cfs_quota_us", &limit)
			scan(root, dir+"/cpu.cfs_period_us", &period)
			if limit > 0 && period > 0 && (quota == 0 || limit/period < quota) {
				quota = limit / period
			}
			if group == "/" {
				break
			}
		}
	}
	return quota
}

func cpuDir(number int) string { return fmt.Sprint("sys/devices/system/cpu/cpu", number) }

// scan reads values from a file of Linux's. If it is missing or says something else, they stay as they are.
func scan(root fs.FS, name string, values ...any) {
	text, _ := fs.ReadFile(root, name)
	_, _ = fmt.Sscan(string(text), values...)
}

// readWord reads a file of Linux's that has one word, or choices with the active one in brackets.
func readWord(root fs.FS, name string) string {
	text, _ := fs.ReadFile(root, name) // other systems have no such file
	for word := range strings.FieldsSeq(string(text)) {
		if strings.HasPrefix(word, "[") {
			return strings.Trim(word, "[]")
		}
	}
	return strings.TrimSpace(string(text))
}
