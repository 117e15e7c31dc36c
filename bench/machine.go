package bench

import (
	"runtime"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/internal/machine"
	"github.com/simdsgd/simdsgd/internal/version"
)

// Machine is what decides how fast a result was measured to be. It names no
// host and no user. A fact that the system does not reveal is left zero.
type Machine struct {
	CPU       string   `json:"cpu"`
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
}

// Caches is the size in bytes of each data cache that one core sees.
type Caches struct {
	L1 int `json:"l1"`
	L2 int `json:"l2"`
	L3 int `json:"l3"`
}

// ThisMachine describes the machine and the build that are running.
func ThisMachine() Machine {
	d := machine.Describe()
	m := Machine{
		CPU:       d.CPU,
		Arch:      runtime.GOARCH,
		OS:        runtime.GOOS,
		Kernel:    simdsgd.Selected().String(),
		Cores:     runtime.NumCPU(),
		Threads:   runtime.GOMAXPROCS(0),
		Caches:    Caches{d.L1, d.L2, d.L3},
		Memory:    d.Memory,
		Features:  d.Features,
		Governor:  d.Governor,
		HugePages: d.HugePages,
		Go:        runtime.Version(),
		Commit:    version.Current().Commit,
	}
	for _, isa := range simdsgd.Supported() {
		m.Kernels = append(m.Kernels, isa.String())
	}
	return m
}
