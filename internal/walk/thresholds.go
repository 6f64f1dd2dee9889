package walk

import (
	"maps"
	"math"
	"slices"
)

// A feature has one plane for the rows without a value, then one for each threshold, ascending, with
// the rows at or above it. The first threshold is −Inf, so that only a missing value has rank 0.
type feature struct {
	column     int
	first      int       // of its planes
	thresholds []float32 // with room for compare
	search     search
	coded      *codedFeature // nil unless it is split by category
}

func (f *feature) planes(all []plane) []plane { return all[f.first:][:1+len(f.thresholds)] }

// findMissing derives the first of a feature's planes from the second.
func findMissing(planes []plane) {
	missing, present := &planes[0], &planes[1]
	for w := range missing {
		missing[w] = ^present[w]
	}
}

// A search is a B-tree of thresholds, level by level. It finds a value's rank: the number of thresholds
// at or below it. Child c of node i is node fanOut×i + c of the next level, or after the last, that rank.
type search [][]searchNode

const (
	fanOut    = 17
	nodeBytes = 4 * (fanOut - 1) // the same as planeBytes, so that a rank's offset is that of its plane
)

// A searchNode holds ascending keys, padded with NaN.
type searchNode [fanOut - 1]float32

// A probe is the byte offset of the node that a row has reached in a level of a search.
type probe = uint32

func newSearch(thresholds []float32) search {
	var levels search
	for keys := thresholds; len(keys) > 0; {
		level := make([]searchNode, len(keys)/fanOut+1)
		var above []float32 // the keys between nodes
		for i := range level {
			for k := range level[i] {
				level[i][k] = float32(math.NaN())
			}
			if keys = keys[copy(level[i][:], keys):]; len(keys) > 0 {
				above, keys = append(above, keys[0]), keys[1:]
			}
		}
		levels, keys = append(levels, level), above
	}
	slices.Reverse(levels)
	return levels
}

func (s search) rank(value float32) (at int) {
	for _, level := range s {
		at = fanOut*at + int(level[at].rank(value))
	}
	return at
}

// thresholds collects those that a model uses, and gives each a provisional place.
type thresholds struct {
	reserved int              // planes before those of the features
	places   map[uint64]place // by column, then ordinal
}

func newThresholds(reserved int) *thresholds { return &thresholds{reserved, map[uint64]place{}} }

func (t *thresholds) planes() int { return t.reserved + len(t.places) }

func (t *thresholds) missing(column int) place { return t.place(column, 0) }

func (t *thresholds) atLeast(column int, threshold float32) place {
	return t.place(column, thresholdOrdinal(threshold))
}

func (t *thresholds) place(column int, ordinal uint32) place {
	key := uint64(column)<<32 | uint64(ordinal)
	at, known := t.places[key]
	if !known {
		at = place(t.planes()) * planeBytes
		t.places[key] = at
		t.missing(column)
		t.place(column, lowest)
	}
	return at
}

// arrange sorts the planes. It returns the features, and the final place of every plane.
func (t *thresholds) arrange() (features []feature, moved []place) {
	moved = make([]place, t.planes())
	for i := range t.reserved {
		moved[i] = place(i) * planeBytes
	}
	keys := slices.Sorted(maps.Keys(t.places))
	var ascending []float32
	for i, key := range keys {
		at := t.reserved + i
		moved[t.places[key]/planeBytes] = place(at) * planeBytes
		if uint32(key) != 0 {
			ascending = append(ascending, fromOrdinal(uint32(key)))
		}
		if i+1 == len(keys) || keys[i+1]>>32 != key>>32 {
			ascending = slices.Grow(ascending, compareUnroll)
			features = append(features, feature{int(key >> 32), at - len(ascending), ascending, newSearch(ascending), nil})
			ascending = nil
		}
	}
	return features, moved
}
