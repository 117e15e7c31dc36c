package version

import (
	"runtime/debug"
	"testing"
)

func TestBuild(t *testing.T) {
	const pseudo = "v0.0.0-20270102124627-e3d93ed42c3c"
	own := func(version string) debug.Module {
		return debug.Module{Path: "github.com/simdsgd/simdsgd", Version: version}
	}
	revision := []debug.BuildSetting{{Key: "vcs.revision", Value: "0123456789abcdef"}}
	for _, c := range []struct {
		name string
		info debug.BuildInfo
		want string
	}{
		{"installed as a module", debug.BuildInfo{Main: own(pseudo)}, "e3d93ed42c3c"},
		{"a changed checkout", debug.BuildInfo{Main: own(pseudo + "+dirty")}, "e3d93ed42c3c+dirty"},
		{"a tagged checkout", debug.BuildInfo{Main: own("v1.0.0"), Settings: revision}, "0123456789ab"},
		{"a tagged module", debug.BuildInfo{Main: own("v1.0.0")}, "v1.0.0"},
		{"in another program", debug.BuildInfo{Main: debug.Module{Path: "x"}, Deps: []*debug.Module{new(own("v1.0.0"))}, Settings: revision}, "v1.0.0"},
		{"go run", debug.BuildInfo{Main: own("(devel)")}, "unknown"},
	} {
		if got := buildOf(&c.info).Commit; got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
