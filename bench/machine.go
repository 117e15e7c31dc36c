package bench

import (
	"os"
	"runtime"
	"strings"

	"github.com/klauspost/cpuid/v2"
	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/mem"

	"github.com/simdsgd/simdsgd"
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
	cache := cpuid.CPU.Cache
	m := Machine{
		CPU:       cpuName(),
		Arch:      runtime.GOARCH,
		OS:        runtime.GOOS,
		Kernel:    simdsgd.Selected().String(),
		Cores:     runtime.NumCPU(),
		Threads:   runtime.GOMAXPROCS(0),
		Caches:    Caches{max(0, cache.L1D), max(0, cache.L2), max(0, cache.L3)},
		Features:  cpuid.CPU.FeatureSet(),
		Governor:  setting("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor"),
		HugePages: setting("/sys/kernel/mm/transparent_hugepage/enabled"),
		Go:        runtime.Version(),
		Commit:    ThisBuild().Commit,
	}
	for _, isa := range simdsgd.Supported() {
		m.Kernels = append(m.Kernels, isa.String())
	}
	if memory, err := mem.VirtualMemory(); err == nil {
		m.Memory = memory.Total
	}
	return m
}

// cpuName asks the operating system where the CPU has no brand string, as on Arm.
func cpuName() string {
	if name := strings.TrimSpace(cpuid.CPU.BrandName); name != "" {
		return name
	}
	if cpus, err := cpu.Info(); err == nil && len(cpus) > 0 && cpus[0].ModelName != "" {
		return cpus[0].ModelName
	}
	return "unknown " + runtime.GOARCH + " CPU"
}

// setting reads a Linux sysfs file: one word, or choices with the active one in brackets.
func setting(path string) string {
	text, _ := os.ReadFile(path) // other systems have no such setting
	for word := range strings.FieldsSeq(string(text)) {
		if strings.HasPrefix(word, "[") {
			return strings.Trim(word, "[]")
		}
	}
	return strings.TrimSpace(string(text))
}
