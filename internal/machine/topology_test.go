package machine

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

// files is a made-up system: the text of each file by its name.
type files map[string]string

func (f files) root() fstest.MapFS {
	root := fstest.MapFS{}
	for name, text := range f {
		root[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return root
}

func (f files) with(more files) files {
	all := maps.Clone(f)
	maps.Copy(all, more)
	return all
}

func madeUp(cpus int, place func(cpu int) (core, node, capacity int)) files {
	f := files{}
	for cpu := range cpus {
		core, node, capacity := place(cpu)
		f[cpuDir(cpu)+"/topology/thread_siblings_list"] = fmt.Sprintln(core)
		f[cpuDir(cpu)+"/cpu_capacity"] = fmt.Sprintln(capacity)
		f[fmt.Sprint(cpuDir(cpu), "/node", node)] = ""
	}
	return f
}

func TestTopology(t *testing.T) {
	eight := []int{0, 1, 2, 3, 4, 5, 6, 7}
	littleFirst := madeUp(8, func(cpu int) (int, int, int) { return cpu, 0, []int{414, 1024}[cpu/4] })
	twoSockets := madeUp(8, func(cpu int) (int, int, int) { return cpu / 2, cpu / 4, 1024 })
	inGroup := twoSockets.with(files{"proc/self/cgroup": "0::/a/b\n", "sys/fs/cgroup/a/b/cpu.max": "max 100000\n"})
	for name, c := range map[string]struct {
		system  files
		allowed []int
		most    int
		want    Topology
	}{
		"not Linux":            {files{}, []int{2, 3}, 8, Topology{CPUs: []int{2, 3}}},
		"little cores first":   {littleFirst, eight, 8, Topology{[]int{4, 5, 6, 7, 0, 1, 2, 3}, 8, 1, 0}},
		"only some allowed":    {littleFirst, []int{1, 6}, 8, Topology{[]int{6, 1}, 2, 1, 0}},
		"SMT and NUMA":         {twoSockets, eight, 8, Topology{[]int{0, 4, 2, 6, 1, 5, 3, 7}, 4, 2, 0}},
		"one core's threads":   {twoSockets, []int{2, 3}, 8, Topology{[]int{2, 3}, 1, 1, 0}},
		"GOMAXPROCS, no quota": {inGroup, eight, 3, Topology{[]int{0, 4, 2}, 3, 2, 0}},
		"a parent's quota":     {inGroup.with(files{"sys/fs/cgroup/a/cpu.max": "250000 100000\n", "sys/fs/cgroup/cpu.max": "400000 100000\n"}), eight, 3, Topology{[]int{0, 4}, 2, 2, 2.5}},
		"half a CPU, version 1": {twoSockets.with(files{
			"proc/self/cgroup":                            "3:memory:/docker/x\n2:cpu,cpuacct:/docker/x\n",
			"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us":  "50000\n",
			"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us": "100000\n",
		}), eight, 2, Topology{[]int{0}, 1, 1, 0.5}},
	} {
		if diff := cmp.Diff(c.want, readTopology(c.system.root(), c.allowed, c.most)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestTopologyOf192CPUs(t *testing.T) {
	var all []int
	for cpu := range 192 {
		all = append(all, cpu)
	}
	got := readTopology(madeUp(192, func(cpu int) (int, int, int) { return cpu % 96, cpu % 96 / 24, 1024 }).root(), all, 192)
	if got.Cores != 96 || got.Nodes != 4 || !slices.Equal(got.CPUs[:5], []int{0, 24, 48, 72, 1}) || slices.Max(got.CPUs[:96]) != 95 || len(got.CPUs) != 192 {
		t.Errorf("got %+v", got)
	}
}
