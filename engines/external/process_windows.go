package external

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

const exeSuffix = ".exe"

func inOwnGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// killGroup ends leader and its descendants. Once leader has been waited for,
// Windows no longer knows which those are.
func killGroup(leader *os.Process) error {
	return leader.WithHandle(func(uintptr) {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
		_ = leader.Kill()
	})
}

// watchMemory returns a function that gives 0: the peak is not measured here.
func watchMemory(int) func(*os.ProcessState) int64 { return func(*os.ProcessState) int64 { return 0 } }
