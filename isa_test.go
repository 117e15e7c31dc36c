package simdsgd

import (
	"os"
	"os/exec"
	"slices"
	"testing"
)

// TestSelected checks the choice against SIMDSGD_WANT_ISA, which is set by
// whoever knows the CPU: TestGODEBUG, or CI under an emulator.
func TestSelected(t *testing.T) {
	if want := os.Getenv("SIMDSGD_WANT_ISA"); want != "" && Selected().String() != want {
		t.Errorf("selected %v, want %s", Selected(), want)
	}
	if all := Supported(); all[0] != Go || all[len(all)-1] != Selected() || Best[float32]().ISA() != Selected() {
		t.Errorf("supported %v, selected %v", all, Selected())
	}
	for isa := range ISA(len(isaNames)) + 1 {
		if _, err := For[float32](isa); (err == nil) != slices.Contains(Supported(), isa) {
			t.Errorf("For(%v) gave %v on a CPU with %v", isa, err, Supported())
		}
	}
}

func TestGODEBUG(t *testing.T) {
	if !slices.Contains(Supported(), AVX2) {
		t.Skip("needs AVX2")
	}
	for feature, want := range map[string]ISA{"avx512f": AVX2, "avx512": AVX2, "avx2": Go, "fma": Go} {
		cmd := exec.Command(os.Args[0], "-test.run=^TestSelected$")
		cmd.Env = append(os.Environ(), "GODEBUG=cpu."+feature+"=off", "SIMDSGD_WANT_ISA="+want.String())
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("without %s: %v\n%s", feature, err, out)
		}
	}
}

func TestParseISA(t *testing.T) {
	for name, want := range map[string]ISA{"go": Go, "avx2": AVX2, "avx512": AVX512, "neon": NEON, "auto": Selected()} {
		if got, err := ParseISA(name); got != want || err != nil {
			t.Errorf("ParseISA(%q) = %v, %v", name, got, err)
		}
	}
	_, err := ParseISA("sse")
	wantError(t, `unknown kernel "sse"`, err)
}
