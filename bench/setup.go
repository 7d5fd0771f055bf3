package bench

import (
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/bfbench/bfbench/engines/passes"
)

// Setup says where, when and with what a set of measurements was taken.
type Setup struct {
	OS             string    `json:"os"`
	Arch           string    `json:"arch"`
	CPU            string    `json:"cpu,omitempty"`
	Cores          int       `json:"cores"`
	Go             string    `json:"go"`
	Commit         string    `json:"commit,omitempty"` // of bfbench, if its build recorded one
	Optimizations  string    `json:"optimizations"`    // the value of -O
	TimeoutSeconds float64   `json:"timeoutSeconds"`
	Started        time.Time `json:"started"`
	Interrupted    bool      `json:"interrupted,omitempty"`
}

func newSetup(list []passes.Pass, plan Plan) Setup {
	return Setup{
		OS:             runtime.GOOS,
		Arch:           runtime.GOARCH,
		CPU:            cpuModel(),
		Cores:          runtime.NumCPU(),
		Go:             runtime.Version(),
		Commit:         commit(),
		Optimizations:  passes.Spec(list),
		TimeoutSeconds: plan.Timeout.Seconds(),
		Started:        time.Now().UTC().Truncate(time.Second),
	}
}

// cpuModel returns the processor's name where Linux gives one.
func cpuModel() string {
	info, _ := os.ReadFile("/proc/cpuinfo")
	for line := range strings.Lines(string(info)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// commit returns the module's version, which Go derives from the commit and
// marks "+dirty" if the tree had changes.
func commit() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return ""
}
