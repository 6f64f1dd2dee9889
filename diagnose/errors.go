package diagnose

import (
	"fmt"
	"strconv"

	"github.com/xgeval/xgeval/internal/refusal"
	"github.com/xgeval/xgeval/metric"
)

func refuse(kind error, name, format string, args ...any) error {
	return refusal.New(kind, name+": "+format, args...)
}

func (s *sample[F]) misfit(format string, args ...any) error {
	return refuse(metric.ErrInput, s.name, format, args...)
}

// badValue describes one of some values that come width to a row.
func (s *sample[F]) badValue(field string, index, width int, value F, cause string) error {
	typed, _ := strconv.ParseFloat(fmt.Sprint(value), 64)
	err := &metric.RowError{Metric: s.name, Row: int64(index / width), Field: field, Column: index % width, Value: typed, Cause: cause}
	if width == 1 {
		err.Column = -1
	}
	return err
}

func checkBins(name string, bins int) error {
	if bins < 1 || bins > MaxBins {
		return refuse(metric.ErrConfig, name, "%d bins; choose from 1 to %d", bins, MaxBins)
	}
	return nil
}
