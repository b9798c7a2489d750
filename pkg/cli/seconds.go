package cli

import (
	"errors"
	"math"
	"strconv"
	"time"
)

// seconds is a flag's value, such as 900 or 0.5.
type seconds time.Duration

func (s *seconds) UnmarshalFlag(value string) error {
	number, err := strconv.ParseFloat(value, 64)
	if err != nil || number < 0 || math.IsNaN(number) {
		return errors.New("expected a number of seconds, 0 or more")
	}
	const century = 100 * 365 * 24 * 60 * 60 // a Duration overflows at about three
	*s = seconds(min(number, century) * float64(time.Second))
	return nil
}

// limit is nil for a flag that was not given.
func (s *seconds) limit() *time.Duration { return (*time.Duration)(s) }
