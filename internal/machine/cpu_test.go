package machine

import (
	"runtime"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
)

func TestReadWord(t *testing.T) {
	for text, want := range map[string]string{"always [madvise] never\n": "madvise", "performance\n": "performance"} {
		if got := readWord(files{"setting": text}.root(), "setting"); got != want {
			t.Errorf("%q gave %q", text, got)
		}
	}
}

func TestNamesOnArm(t *testing.T) {
	cpus := []cpu.InfoStat{
		{CPU: 0, VendorID: "ARM", Model: "0xd05", ModelName: "Cortex-A55"},
		{CPU: 4, VendorID: "ARM", Model: "0xd0b", ModelName: "Cortex-A76"},
		{CPU: 5, VendorID: "ARM", Model: "0xd8f", ModelName: "Undefined"},
		{CPU: 6, VendorID: "Ampere", Model: "0xac3"},
	}
	for number, want := range map[int]string{4: "Cortex-A76", 5: "ARM part 0xd8f", 6: "Ampere part 0xac3", 9: "Cortex-A55"} {
		if got := nameAmong(cpus, number); got != want {
			t.Errorf("CPU %d is %q, want %q", number, got, want)
		}
	}
}

func TestReadCaches(t *testing.T) {
	f := files{cpuDir(0) + "/cache/index0/level": "1", cpuDir(0) + "/cache/index0/size": "32K"}
	for index, c := range map[string][3]string{"0": {"1", "Data", "64K"}, "1": {"1", "Instruction", "16K"}, "2": {"2", "Unified", "512K"}, "3": {"4", "Unified", "9K"}} {
		dir := cpuDir(4) + "/cache/index" + index
		f[dir+"/level"], f[dir+"/type"], f[dir+"/size"] = c[0]+"\n", c[1]+"\n", c[2]+"\n"
	}
	if got := readCaches(f.root(), 4); got != [3]int{64 << 10, 512 << 10, 0} {
		t.Errorf("got %v", got)
	}
}

func TestOwnWorkIsNotAnothersLoad(t *testing.T) {
	if busySeconds() == 0 {
		t.Skip("the system does not say")
	}
	// However busy the machine is, the seconds of this program and of the others fit in those of all.
	all, own, start := busySeconds(), ownSeconds(), time.Now()
	others := OthersBusy(func() {
		for time.Since(start) < 250*time.Millisecond || ownSeconds() < own+0.1 && time.Since(start) < time.Second {
			runtime.Gosched()
		}
	})
	if others, all := others*0.25, busySeconds()-all; ownSeconds() >= own+0.1 && others > max(0, all-0.05) {
		t.Errorf("others took %v of %v seconds", others, all)
	}
}
