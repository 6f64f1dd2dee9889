package conformance

import (
	"errors"
	"fmt"
	"math"
)

// sameValues compares bit for bit, so it tells −0 from 0.
func sameValues[T float32 | float64 | int32](got, want []T) error {
	return compareValues(got, want, func(got, want T) bool {
		return math.Float64bits(float64(got)) == math.Float64bits(float64(want))
	})
}

func compareValues[T any](got, want []T, agree func(got, want T) bool) error {
	if len(got) != len(want) {
		return fmt.Errorf("got %d values, want %d", len(got), len(want))
	}
	for i := range got {
		if !agree(got[i], want[i]) {
			return fmt.Errorf("value %d of %d is %v, want %v", i, len(got), got[i], want[i])
		}
	}
	return nil
}

func wantError(err, kind error) error {
	switch {
	case err == nil:
		return fmt.Errorf("no error, want %q", kind.Error())
	case !errors.Is(err, kind):
		return fmt.Errorf("want %q, got: %w", kind.Error(), err)
	}
	return nil
}

func about(subject string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", subject, err)
}
