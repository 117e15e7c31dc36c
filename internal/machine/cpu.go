// Package machine asks the hardware and the operating system about the CPU, its
// caches, its load and the memory, and keeps a thread on one CPU.
package machine

import (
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

// Describe returns the description of this machine.
func Describe() Description {
	cache := cpuid.CPU.Cache
	d := Description{
		CPU:       cpuName(),
		Features:  cpuid.CPU.FeatureSet(),
		L1:        max(0, cache.L1D),
		L2:        max(0, cache.L2),
		L3:        max(0, cache.L3),
		Governor:  sysfsSetting("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor"),
		HugePages: sysfsSetting("/sys/kernel/mm/transparent_hugepage/enabled"),
	}
	if memory, err := mem.VirtualMemory(); err == nil {
		d.Memory = memory.Total
	}
	return d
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

// sysfsSetting reads a Linux sysfs file: one word, or choices with the active one in brackets.
func sysfsSetting(path string) string {
	text, _ := os.ReadFile(path) // other systems have no such setting
	for word := range strings.FieldsSeq(string(text)) {
		if strings.HasPrefix(word, "[") {
			return strings.Trim(word, "[]")
		}
	}
	return strings.TrimSpace(string(text))
}
