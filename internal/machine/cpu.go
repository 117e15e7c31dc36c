// Package machine asks the hardware and the operating system about the CPU, its
// caches, its load and the memory, chooses the CPUs to time, and keeps a thread on one.
package machine

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"strings"

	"github.com/klauspost/cpuid/v2"
	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/mem"
)

// Description is what decides a machine's speed. A fact that the system does not reveal is left zero.
type Description struct {
	CPU        string
	Features   []string
	L1, L2, L3 int    // the bytes of each data cache that one core sees
	Memory     uint64 // the bytes installed
	Governor   string // Linux's policy for the clock frequency
	HugePages  string // Linux's setting for transparent huge pages
}

// Describe returns the description of this machine. Where its cores differ, it is that of the fastest one allowed.
func Describe() Description {
	root, fastest := os.DirFS("/"), Allowed().CPUs[0]
	caches, fromCPU := systemCaches(fastest), cpuid.CPU.Cache
	d := Description{
		CPU:       strings.TrimSpace(cpuid.CPU.BrandName),
		Features:  cpuid.CPU.FeatureSet(),
		L1:        cmp.Or(caches[0], max(0, fromCPU.L1D)),
		L2:        cmp.Or(caches[1], max(0, fromCPU.L2)),
		L3:        cmp.Or(caches[2], max(0, fromCPU.L3)),
		Governor:  readWord(root, cpuDir(fastest)+"/cpufreq/scaling_governor"),
		HugePages: readWord(root, "sys/kernel/mm/transparent_hugepage/enabled"),
	}
	if d.CPU == "" { // as on Arm
		cpus, _ := cpu.Info() // none if the system does not say
		d.CPU = nameAmong(cpus, fastest)
	}
	if memory, err := mem.VirtualMemory(); err == nil {
		d.Memory = memory.Total
	}
	return d
}

// nameAmong names the CPU with that number, by its maker and part number if its model is not known.
func nameAmong(cpus []cpu.InfoStat, number int) string {
	var info cpu.InfoStat
	for i, c := range cpus {
		if i == 0 || int(c.CPU) == number {
			info = c
		}
	}
	switch {
	case info.ModelName != "" && info.ModelName != "Undefined":
		return info.ModelName
	case info.Model != "":
		return cmp.Or(info.VendorID, runtime.GOARCH) + " part " + info.Model
	}
	return runtime.GOARCH + " CPU"
}

// readCaches returns the bytes in each level of data cache of one CPU, from what Linux says under root.
func readCaches(root fs.FS, number int) (caches [3]int) {
	dirs, _ := fs.Glob(root, cpuDir(number)+"/cache/index*") // fails only for a malformed pattern
	for _, dir := range dirs {
		var level, kibibytes int
		scan(root, dir+"/level", &level)
		_, _ = fmt.Sscanf(readWord(root, dir+"/size"), "%dK", &kibibytes) // some firmware gives no size
		if level >= 1 && level <= len(caches) && readWord(root, dir+"/type") != "Instruction" {
			caches[level-1] = kibibytes << 10
		}
	}
	return caches
}
