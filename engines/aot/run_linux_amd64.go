package aot

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/bfbench/bfbench/engines"
	"github.com/bfbench/bfbench/engines/amd64"
	"github.com/bfbench/bfbench/engines/external"
	"github.com/bfbench/bfbench/engines/ir"
)

type executable struct {
	program *engines.Program
	file    *os.File
	size    int
	stops   []ir.Pos
}

func (e Engine) load(p *engines.Program) (engines.Executable, error) {
	img, err := e.link(p)
	if err != nil {
		return nil, err
	}
	fd, err := unix.MemfdCreate("bfbench-aot", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, fmt.Errorf("aot: %w", err)
	}
	file := os.NewFile(uintptr(fd), "executable")
	size, err := file.Write(img.executable())
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &executable{p, file, size, img.stops}, nil
}

func (e *executable) Size() int    { return e.size }
func (e *executable) Close() error { return e.file.Close() }

func (e *executable) Run(ctx context.Context, job engines.Job) (engines.Result, error) {
	if job.Start != nil {
		return engines.Result{}, errors.New("engine aot always starts on a blank tape")
	}
	result, err := external.RunProcess(ctx, fmt.Sprintf("/proc/self/fd/%d", e.file.Fd()), job)
	if result.Outcome != engines.Crashed {
		return result, err
	}
	heading, message, _ := strings.Cut(result.Detail, "\n")
	switch heading {
	case fmt.Sprint("exit status ", exitStopped):
		e.readStop(&result, message)
	case fmt.Sprint("exit status ", exitFailure):
		return engines.Result{}, errors.New(strings.TrimPrefix(message, e.program.Name+": "))
	case fmt.Sprint("signal: ", unix.SIGPIPE):
		return engines.Result{}, unix.EPIPE
	}
	return result, err
}

// readStop takes the outcome and position from the executable's last words.
func (e *executable) readStop(result *engines.Result, message string) {
	if strings.HasSuffix(message, amd64.CappedTape) {
		result.Outcome, result.Detail = engines.OutOfMemory, amd64.CappedTape
		return
	}
	for _, outcome := range stopOutcomes {
		place, ok := strings.CutSuffix(message, ": "+outcome.Explain(e.program.Dialect))
		if !ok {
			continue
		}
		if !outcome.HasPos() {
			result.Outcome, result.Detail = outcome, ""
			return
		}
		lines := ir.Lines{Source: e.program.Source}
		for _, pos := range e.stops {
			if strings.HasSuffix(place, ":"+lines.Describe(pos)) {
				result.Outcome, result.Pos, result.Detail = outcome, pos, ""
				return
			}
		}
	}
}
