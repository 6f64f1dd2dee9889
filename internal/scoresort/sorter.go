package scoresort

import (
	"context"
	"slices"

	"github.com/xgeval/xgeval/internal/simd"
)

const (
	blockRows  = 1024    // rows read from a source at a time
	bucketRows = 1 << 15 // what a bucket aims for, to stay in the cache
	maxBuckets = 1024    // about as many places as a core can write to at speed
	maxCells   = 1 << 16
)

// Source supplies the rows to sort, to several threads at once.
type Source[F Float] interface {
	// Len returns the number of rows.
	Len() int
	// Scores returns the scores of one or more rows that start at from, at most len(buffer). It may use
	// the buffer. No score is NaN.
	Scores(from int, buffer []F) []F
	// Weights returns the weights of the rows that Scores gave, as many as len(buffer).
	Weights(from int, buffer []F) []F
}

// Sorter keeps its memory from one sort to the next. The zero value is ready.
type Sorter[F Float] struct {
	rows    []Row[F]
	workers []*worker[F]
	buckets *[maxCells]uint16 // the bucket of each cell
	starts  []int             // the first row of each bucket, then the number of rows
}

type worker[F Float] struct {
	bucketSorter[F]
	scores, weights, keys, cells [blockRows]F
	counts                       *[maxCells]int // rows by cell, then the next position by bucket
}

// Sort returns the source's rows by descending score. They are valid until the next call.
// If the context ends first, they mean nothing.
func (s *Sorter[F]) Sort(ctx context.Context, isa simd.ISA, pool Pool, source Source[F]) []Row[F] {
	n := source.Len()
	if cap(s.rows) < n {
		s.rows = nil // lets the collector take the old rows first
		s.rows = make([]Row[F], n)
		adviseHugePages(s.rows)
	}
	s.rows = s.rows[:n]
	shares := Shares(pool, n)
	for len(s.workers) < shares {
		s.workers = append(s.workers, new(worker[F]))
	}
	if n <= bucketRows {
		s.workers[0].sortDirectly(isa, s.rows, source)
	} else {
		s.sortByBuckets(ctx, isa, pool, source, s.workers[:shares])
	}
	return s.rows
}

func (w *worker[F]) sortDirectly(isa simd.ISA, rows []Row[F], source Source[F]) {
	for from := 0; from < len(rows); {
		scores := source.Scores(from, w.scores[:])
		simd.SortKey(isa, w.keys[:], scores)
		for i, weight := range source.Weights(from, w.weights[:len(scores)]) {
			rows[from+i] = Row[F]{w.keys[i], weight}
		}
		from += len(scores)
	}
	w.sort(rows)
}

func (s *Sorter[F]) sortByBuckets(ctx context.Context, isa simd.ISA, pool Pool, source Source[F], workers []*worker[F]) {
	n, shares, grid := len(s.rows), len(workers), sampleGrid(source, workers[0].scores[:1])
	eachBlock := func(visit func(w *worker[F], from int, scores []F)) {
		Each(pool, shares, func(share int) {
			w := workers[share]
			for from, to := ShareStart(n, share, shares), ShareStart(n, share+1, shares); from < to && ctx.Err() == nil; {
				scores := source.Scores(from, w.scores[:min(blockRows, to-from)])
				simd.Cell(isa, w.cells[:], scores, grid.unit, grid.top, grid.scale)
				visit(w, from, scores)
				from += len(scores)
			}
		})
	}
	for _, w := range workers {
		if w.counts == nil {
			w.counts = new([maxCells]int)
		}
		clear(w.counts[:maxCells>>grid.shift])
	}
	eachBlock(func(w *worker[F], _ int, scores []F) { countCells(w.cells[:len(scores)], grid.shift, w.counts) })
	s.planBuckets(maxCells>>grid.shift, workers)
	eachBlock(func(w *worker[F], from int, scores []F) {
		simd.SortKey(isa, w.keys[:], scores)
		moveToBuckets(s.rows, &w.cells, &w.keys, source.Weights(from, w.weights[:len(scores)]), grid.shift, s.buckets, w.counts)
	})
	Each(pool, shares, func(share int) {
		first, _ := slices.BinarySearch(s.starts, ShareStart(n, share, shares))
		for b := first; s.starts[b] < ShareStart(n, share+1, shares) && ctx.Err() == nil; b++ {
			workers[share].sort(s.rows[s.starts[b]:s.starts[b+1]])
		}
	})
}

// planBuckets joins neighbouring cells into buckets of similar size, and turns each worker's counts into
// the positions where it is to write.
func (s *Sorter[F]) planBuckets(cells int, workers []*worker[F]) {
	if s.buckets == nil {
		s.buckets = new([maxCells]uint16)
	}
	s.starts = append(s.starts[:0], 0)
	target, size := max(bucketRows, len(s.rows)/maxBuckets), 0
	for cell := range cells {
		rows := 0
		for _, w := range workers {
			rows += w.counts[cell]
		}
		if size > 0 && rows > 0 && size+rows > target {
			s.starts, size = append(s.starts, s.starts[len(s.starts)-1]+size), 0
		}
		bucket := len(s.starts) - 1 // never above cell, so its count has been read
		s.buckets[cell], size = uint16(bucket), size+rows
		for _, w := range workers {
			count := w.counts[cell]
			w.counts[cell] = 0
			w.counts[bucket] += count
		}
	}
	for bucket, position := range s.starts {
		for _, w := range workers {
			w.counts[bucket], position = position, position+w.counts[bucket]
		}
	}
	s.starts = append(s.starts, len(s.rows))
}
