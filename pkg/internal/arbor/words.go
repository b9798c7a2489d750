package arbor

import (
	"fmt"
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
