package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// size picks how much to do.
func (b *bench) size(full, quick int) int {
	if b.quick {
		return quick
	}
	return full
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

// median takes several samples. Each does its own timing, so that it can
// prepare first.
func median(runs int, sample func(run int) time.Duration) time.Duration {
	samples := make([]time.Duration, runs)
	for run := range samples {
		samples[run] = sample(run)
	}
	return middle(samples)
}

func middle(samples []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(samples))[len(samples)/2]
}

// footprint watches a process for a while, and gives its peak resident memory
// and its share of one core. It needs Linux's /proc.
func footprint(pid int, span time.Duration) (megabytes, percent float64, err error) {
	before, err := processorTime(pid)
	if err != nil {
		return 0, 0, err
	}
	time.Sleep(span)
	after, err := processorTime(pid)
	if err != nil {
		return 0, 0, err
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, 0, err
	}
	var kilobytes float64
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(peak, &kilobytes)
	return kilobytes / 1024, 100 * ratio(after-before, span), err
}

// processorTime includes the children that the process has waited for.
func processorTime(pid int) (time.Duration, error) {
	const tick = 10 * time.Millisecond
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, err
	}
	afterName := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	var total time.Duration
	for _, field := range afterName[11:15] { // utime, stime, cutime, cstime
		ticks, err := strconv.Atoi(field)
		if err != nil {
			return 0, err
		}
		total += time.Duration(ticks) * tick
	}
	return total, nil
}
