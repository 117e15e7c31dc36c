// Package version says which source of simdsgd the running program was built from.
package version

import (
	"reflect"
	"regexp"
	"runtime/debug"
	"strings"

	"github.com/simdsgd/simdsgd"
)

// Build names that source.
type Build struct {
	Version string // of the module
	Commit  string // with "+dirty" if the checkout had changes; "unknown" if Go recorded neither
}

// Current describes the running program.
func Current() Build {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = new(debug.BuildInfo)
	}
	return buildOf(info)
}

// pseudoVersion matches the end of the version that Go gives a commit with no tag: its time and its hash.
var pseudoVersion = regexp.MustCompile(`\d{14}-([0-9a-f]+(\+dirty)?)$`)

// buildOf takes the commit from the module's version, which Go records both in
// a checkout and for a downloaded module. A tag stands for its commit.
func buildOf(info *debug.BuildInfo) Build {
	path := reflect.TypeFor[simdsgd.ISA]().PkgPath()
	for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
		if m.Path != path || m.Replace != nil || !strings.HasPrefix(m.Version, "v") {
			continue
		}
		if match := pseudoVersion.FindStringSubmatch(m.Version); match != nil {
			return Build{m.Version, match[1]}
		}
		for _, s := range info.Settings {
			if s.Key == "vcs.revision" && m == &info.Main && !strings.HasSuffix(m.Version, "+dirty") {
				return Build{m.Version, s.Value[:min(12, len(s.Value))]}
			}
		}
		return Build{m.Version, m.Version}
	}
	return Build{"(devel)", "unknown"}
}
