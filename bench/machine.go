package bench

import (
	"runtime"
	"time"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/internal/lists"
	"github.com/simdsgd/simdsgd/internal/machine"
	"github.com/simdsgd/simdsgd/internal/timing"
	"github.com/simdsgd/simdsgd/internal/version"
)

// Machine is what decides how fast a result was measured to be. It names no
// host and no user, unless Name does. A fact that the system does not reveal is left zero.
type Machine struct {
	Name      string   `json:"name,omitempty"` // what its user calls it
	CPU       string   `json:"cpu"`
	GHz       float64  `json:"ghz,omitempty"` // measured, on one busy core
	Arch      string   `json:"arch"`
	OS        string   `json:"os"`
	Kernel    string   `json:"kernel"`  // the selected instruction set
	Kernels   []string `json:"kernels"` // every one that can run, best last
	Cores     int      `json:"cores"`   // logical, as many as this process may use
	Threads   int      `json:"threads"` // GOMAXPROCS
	Caches    Caches   `json:"caches"`
	Memory    uint64   `json:"memory"` // bytes
	Features  []string `json:"features"`
	Governor  string   `json:"governor,omitempty"`
	HugePages string   `json:"huge_pages,omitempty"`
	Go        string   `json:"go"`
	Commit    string   `json:"commit"`

	// The CPUs that can be kept busy at once lie on so many physical cores and NUMA nodes.
	PhysicalCores int     `json:"physical_cores,omitempty"`
	Nodes         int     `json:"numa_nodes,omitempty"`
	Quota         float64 `json:"cpu_quota,omitempty"` // the container's limit, in CPUs
}

// Caches is the size in bytes of each data cache that one core sees.
type Caches struct {
	L1 int `json:"l1"`
	L2 int `json:"l2"`
	L3 int `json:"l3"`
}

// thisMachine describes the machine and the build that are running.
func thisMachine() Machine {
	d, allowed := machine.Describe(), machine.Allowed()
	m := Machine{
		CPU:       d.CPU,
		Arch:      runtime.GOARCH,
		OS:        runtime.GOOS,
		Kernel:    simdsgd.Selected().String(),
		Kernels:   lists.Map(simdsgd.Supported(), simdsgd.ISA.String),
		Cores:     runtime.NumCPU(),
		Threads:   runtime.GOMAXPROCS(0),
		Caches:    Caches{d.L1, d.L2, d.L3},
		Memory:    d.Memory,
		Features:  d.Features,
		Governor:  d.Governor,
		HugePages: d.HugePages,
		Go:        runtime.Version(),
		Commit:    version.Current().Commit,

		PhysicalCores: allowed.Cores,
		Nodes:         allowed.Nodes,
		Quota:         allowed.Quota,
	}
	machine.Pinned(allowed.CPUs[0], func() { m.GHz = timing.Hertz(20*time.Millisecond) / 1e9 })
	return m
}
