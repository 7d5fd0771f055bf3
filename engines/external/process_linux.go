package external

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"
	"time"
)

func inOwnGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// watchMemory returns a function that gives the peak resident bytes of process
// pid once it has ended, or 0 if it was too short-lived to tell.
//
// Linux counts in a child's peak that of its parent before exec, so the figure
// from wait is the child's own only if it is above ours. For a smaller child,
// the answer is its high-water mark when last looked at.
func watchMemory(pid int) func(*os.ProcessState) int64 {
	var seen atomic.Int64
	done := make(chan struct{})
	go func() {
		for pause := time.Millisecond; ; pause = min(pause*3/2, 50*time.Millisecond) {
			select {
			case <-done:
				return
			case <-time.After(pause):
				seen.Store(max(seen.Load(), highWaterMark(pid)))
			}
		}
	}()
	return func(state *os.ProcessState) int64 {
		close(done)
		const slack = 1 << 10 // KiB; the kernel's counts lag a little
		var ours syscall.Rusage
		theirs, ok := state.SysUsage().(*syscall.Rusage)
		if ok && syscall.Getrusage(syscall.RUSAGE_SELF, &ours) == nil && theirs.Maxrss > ours.Maxrss+slack {
			return int64(theirs.Maxrss) << 10 //nolint:unconvert // int32 on some platforms
		}
		return seen.Load()
	}
}

func highWaterMark(pid int) int64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)) // gone once the process has ended
	_, rest, _ := bytes.Cut(status, []byte("VmHWM:"))
	var kib int64
	_, _ = fmt.Sscan(string(rest), &kib)
	return kib << 10
}
