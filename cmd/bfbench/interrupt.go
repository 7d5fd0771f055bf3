package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// interrupted is a signal that asked the process to end, as an error.
type interrupted struct{ signal syscall.Signal }

func (i interrupted) Error() string { return i.signal.String() }

// die ends the process as the signal would have, so that a shell stops its loop.
func (i interrupted) die() {
	signal.Reset(i.signal)
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(i.signal) == nil {
		time.Sleep(time.Second) // another thread may be the one to take it
	}
	os.Exit(128 + int(i.signal))
}

// cancelOnSignal waits for Ctrl-C or SIGTERM, unless the parent has chosen to
// ignore it, and cancels with an interrupted. A second one ends the process.
func cancelOnSignal(cancel context.CancelCauseFunc) {
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	s := <-signals
	signal.Stop(signals)
	cancel(interrupted{s.(syscall.Signal)})
}
