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

// cancelOnSignal waits for one of the signals that the parent has not chosen to
// ignore, and cancels with an interrupted. It goes on swallowing them, since
// timeout(1) sends each twice.
func cancelOnSignal(cancel context.CancelCauseFunc, which ...os.Signal) {
	signals := make(chan os.Signal, 1)
	for _, s := range which {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	cancel(interrupted{(<-signals).(syscall.Signal)})
}

// await returns what work does, unless work is still busy or blocked a grace
// period after ctx has ended. It is then left behind, for the process's exit.
func await[T any](ctx context.Context, grace time.Duration, work func() (T, error)) (value T, finished bool, err error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := work()
		done <- outcome{value, err}
	}()
	select {
	case o := <-done:
		return o.value, true, o.err
	case <-ctx.Done():
	}
	select {
	case o := <-done:
		return o.value, true, o.err
	case <-time.After(grace):
		return value, false, nil
	}
}
