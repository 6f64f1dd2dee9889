package metric

import "github.com/xgeval/xgeval/internal/exact"

// counter is an exact sum of weights, with a short cut for the commonest one.
type counter struct {
	ones   int64
	others *exact.Sum // nil until needed, since there may be thousands of classes
}

func (c *counter) total() *exact.Sum {
	if c.others == nil {
		c.others = new(exact.Sum)
	}
	return c.others
}

func (c *counter) add(weight float64) {
	if weight == 1 {
		c.ones++
	} else {
		c.total().Add(weight)
	}
}

func (c *counter) float64() float64 {
	if c.others == nil {
		return float64(c.ones)
	}
	return c.others.Float64() + float64(c.ones)
}

func addCounters(to, from []counter) {
	for i := range from {
		to[i].ones += from[i].ones
		if from[i].others != nil {
			to[i].total().AddSum(from[i].others)
		}
	}
}

func clearCounters(counters []counter) {
	for i := range counters {
		counters[i].ones = 0
		if counters[i].others != nil {
			counters[i].others.Reset()
		}
	}
}
