//go:build unix

package external

import (
	"os"
	"syscall"
)

const exeSuffix = ""

func killGroup(leader *os.Process) error { return syscall.Kill(-leader.Pid, syscall.SIGKILL) }
