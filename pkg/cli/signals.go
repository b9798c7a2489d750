package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// echoWindow is how long a repeated signal counts as the first one. Git passes
// signals on to its subcommand, so one Ctrl-C arrives twice.
const echoWindow = time.Second

// interrupt is the cause of a context that a signal cancelled.
type interrupt struct{ signal syscall.Signal }

func (i interrupt) Error() string { return fmt.Sprintf("stopped by a signal (%v)", i.signal) }
func (i interrupt) Unwrap() error { return context.Canceled }
func (i interrupt) exitCode() int { return 128 + int(i.signal) }

// cancelOnSignal lets a verb clean up after the first signal. A second one
// exits at once, which is safe because the next command recovers.
func cancelOnSignal(parent context.Context) context.Context {
	// A closed pipe must not end a landing half way. The signal is caught
	// rather than ignored, since hooks would inherit an ignored one.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}

	ctx, cancel := context.WithCancelCause(parent)
	go func() {
		number, _ := (<-signals).(syscall.Signal)
		first, at := interrupt{number}, time.Now()
		cancel(first)
		for range signals {
			if time.Since(at) > echoWindow {
				os.Exit(first.exitCode())
			}
		}
	}()
	return ctx
}
