package main

import (
	"cmp"
	"runtime/debug"
)

// release is set with -ldflags "-X main.release=v1.2.3" in a build outside version control.
var release string

// version returns the release, or the version that the go command stamped.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(release, info.Main.Version, "(devel)")
	}
	return cmp.Or(release, "(devel)")
}
