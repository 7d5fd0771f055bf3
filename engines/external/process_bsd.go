//go:build unix && !linux

package external

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

func inOwnGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// watchMemory returns a function that gives the peak resident bytes of a
// process once it has ended.
func watchMemory(int) func(*os.ProcessState) int64 {
	return func(state *os.ProcessState) int64 {
		peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss)
		if runtime.GOOS == "darwin" {
			return peak
		}
		return peak << 10
	}
}
