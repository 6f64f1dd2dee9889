package scoresort

import (
	"context"
	"math"
	"math/bits"
	"slices"
)

const (
	blockRows  = 1024    // rows read from a source at a time
	directRows = 1 << 15 // up to here, the whole input is one bucket
	bucketRows = 1 << 14 // what a bucket aims for, to stay in the cache
	maxBuckets = 1024    // about as many places as a core can write to at speed
	maxCells   = 1 << 16
	samples    = 512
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
	scores, weights [blockRows]F
	counts          *[maxCells]int // rows by cell, then the next position by bucket
}

// Sort returns the source's rows by descending score. They are valid until the next call.
// If the context ends first, they mean nothing.
func (s *Sorter[F]) Sort(ctx context.Context, pool Pool, source Source[F]) []Row[F] {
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
	if n <= directRows {
		s.workers[0].sortDirectly(s.rows, source)
	} else {
		s.sortByBuckets(ctx, pool, source, s.workers[:shares])
	}
	return s.rows
}

func (w *worker[F]) sortDirectly(rows []Row[F], source Source[F]) {
	for from := 0; from < len(rows); {
		scores := source.Scores(from, w.scores[:])
		for i, weight := range source.Weights(from, w.weights[:len(scores)]) {
			rows[from+i].Set(Key(scores[i]), weight)
		}
		from += len(scores)
	}
	w.sort(rows)
}

func (s *Sorter[F]) sortByBuckets(ctx context.Context, pool Pool, source Source[F], workers []*worker[F]) {
	n, shares, grid := len(s.rows), len(workers), sampleCells(source, workers[0].scores[:1])
	eachBlock := func(visit func(w *worker[F], from int, scores []F)) {
		Each(pool, shares, func(share int) {
			w := workers[share]
			for from, to := ShareStart(n, share, shares), ShareStart(n, share+1, shares); from < to && ctx.Err() == nil; {
				scores := source.Scores(from, w.scores[:min(blockRows, to-from)])
				visit(w, from, scores)
				from += len(scores)
			}
		})
	}
	for _, w := range workers {
		if w.counts == nil {
			w.counts = new([maxCells]int)
		}
		clear(w.counts[:grid.last+1])
	}
	eachBlock(func(w *worker[F], _ int, scores []F) { countCells(scores, grid, w.counts) })
	s.planBuckets(grid, workers)
	eachBlock(func(w *worker[F], from int, scores []F) {
		moveToBuckets(s.rows, scores, source.Weights(from, w.weights[:len(scores)]), grid, s.buckets, w.counts)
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
func (s *Sorter[F]) planBuckets(grid cells, workers []*worker[F]) {
	if s.buckets == nil {
		s.buckets = new([maxCells]uint16)
	}
	s.starts = append(s.starts[:0], 0)
	target, size := max(bucketRows, len(s.rows)/maxBuckets), 0
	for cell := range grid.last + 1 {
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

// cells cuts the scores into even ranges of their float32 keys. Those outside fall into the end cells.
type cells struct {
	base, last uint64
	shift      uint
}

func (c cells) of(key uint64) uint16 {
	cell := (key - c.base) >> (c.shift & 63)
	if cell > c.last {
		cell = c.last * uint64(OneIf(key > c.base))
	}
	return uint16(cell)
}

// sampleCells spreads the cells over the range of a sample.
func sampleCells[F Float](source Source[F], buffer []F) cells {
	n, least, most := uint64(source.Len()), uint64(math.MaxUint32), uint64(0)
	for i := range uint64(samples) {
		row, _ := bits.Mul64(i*0x9e3779b97f4a7c15, n) // the golden ratio spreads evenly with no period
		key := Key(float32(source.Scores(int(row), buffer)[0]))
		least, most = min(least, key), max(most, key)
	}
	shift := max(0, bits.Len64(most-least)-min(bits.Len64(n)-8, 15))
	return cells{base: least - min(least, 1<<shift), last: (most-least)>>shift + 2, shift: uint(shift)}
}
