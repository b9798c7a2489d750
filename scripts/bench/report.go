package main

import (
	"fmt"
	"time"
)

// atMost prints a row whose figure should not exceed the target. The detail
// gives the measurements that the figure was worked out from.
func (b *bench) atMost(work string, figure, target float64, unit, detail string) {
	b.row(figure <= target, work, fmt.Sprintf("%.2f %s (at most %g)", figure, unit, target), detail)
}

// atLeast prints a row whose figure should reach the target.
func (b *bench) atLeast(work string, figure, target float64, unit, detail string) {
	b.row(figure >= target, work, fmt.Sprintf("%.2f %s (at least %g)", figure, unit, target), detail)
}

// note prints a row that has no target.
func (b *bench) note(work, format string, args ...any) {
	printRow("", work, fmt.Sprintf(format, args...), "")
}

func (b *bench) row(met bool, work, figure, detail string) {
	switch {
	case b.quick: // the targets are for the full sizes
		printRow("", work, figure, detail)
	case met:
		b.met++
		printRow("ok", work, figure, detail)
	default:
		b.missed++
		printRow("MISSED", work, figure, detail)
	}
}

func printRow(verdict, work, figure, detail string) {
	if detail != "" {
		figure = fmt.Sprintf("%-44s %s", figure, detail)
	}
	fmt.Printf("  %-6s  %-48s %s\n", verdict, work, figure)
}

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }

// short gives a duration to about three figures.
func short(d time.Duration) string {
	if d >= time.Second {
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
}

func versus(ours time.Duration, other string, theirs time.Duration) string {
	return fmt.Sprintf("%s; %s %s", short(ours), other, short(theirs))
}
