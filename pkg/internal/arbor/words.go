package arbor

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Age says how long ago something was, in its largest whole unit: 5m, 2h, 41d.
func Age(since time.Time) string {
	switch age := max(time.Since(since), 0); {
	case age < time.Hour:
		return fmt.Sprintf("%dm", age/time.Minute)
	case age < 24*time.Hour:
		return fmt.Sprintf("%dh", age/time.Hour)
	default:
		return fmt.Sprintf("%dd", age/(24*time.Hour))
	}
}

// ago is Age as the end of a sentence.
func ago(since time.Time) string {
	if time.Since(since) < time.Minute {
		return "just now"
	}
	return Age(since) + " ago"
}

// ParseAge reads a length of time such as 30m, 12h, 7d or 2w. A bare number is days.
func ParseAge(text string) (time.Duration, error) {
	const day, century = 24 * time.Hour, 100 * 365 * 24 * time.Hour
	digits := strings.TrimRight(text, "smhdw")
	unit := map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": day, "": day, "w": 7 * day}[text[len(digits):]]
	number, err := strconv.ParseFloat(digits, 64)
	if err != nil || unit == 0 || number < 0 || math.IsNaN(number) {
		return 0, errors.New("expected a number and one of s, m, h, d and w, such as 7d")
	}
	return time.Duration(min(number*float64(unit), float64(century))), nil
}

// Count writes "1 commit" or "2 commits".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// orNull makes an empty string null in JSON.
func orNull[Text ~string](text Text) *Text {
	if text == "" {
		return nil
	}
	return &text
}
