package walk

// A block is the memory in which one goroutine sifts up to BlockRows rows.
type block struct {
	sieve   *sieve
	kernels *kernels
	rows    int
	planes  []plane
	strip   *[BlockRows * stripWidth]float32
	probes  *[BlockRows]probe
	counts  *[BlockRows]uint8
	sums    [][BlockRows]float32 // by output
}

// stripe is the number of rows that use the same bit of a plane's bytes.
const stripe = planeBytes

// stripWidth is the number of columns that are copied for ranking at a time.
const stripWidth = 16

func newBlock(s *sieve, k *kernels, outputs int) *block {
	b := &block{
		sieve:   s,
		kernels: k,
		planes:  make([]plane, s.planes),
		strip:   new([BlockRows * stripWidth]float32),
		probes:  new([BlockRows]probe),
		counts:  new([BlockRows]uint8),
		sums:    make([][BlockRows]float32, outputs),
	}
	all := &b.planes[bound(0)/planeBytes]
	for i := range all {
		all[i] = ^uint64(0)
	}
	return b
}

// rank fills the planes of every feature.
func (b *block) rank(values []float32, columns int) {
	b.rows = len(values) / columns
	probes := b.probes[:(b.rows+stripe-1)/stripe*stripe]
	first := -stripWidth // the strip's first column
	for i := range b.sieve.features {
		f := &b.sieve.features[i]
		if f.column >= first+stripWidth {
			first = f.column
			b.cutStrip(values[first:], columns)
		}
		column := b.strip[f.column-first:]
		b.kernels.enter(probes, &f.search[0][0], column)
		for _, level := range f.search[1:] {
			b.kernels.deepen(probes, level, column)
		}
		planes := b.planes[f.first:][:f.size]
		clear(planes)
		b.kernels.mark(planes, probes)
		b.kernels.accumulate(planes[1:])
	}
}

// cutStrip copies the first columns of values. Going down a wide table one column at a time would
// miss the cache or the TLB at every row.
func (b *block) cutStrip(values []float32, columns int) {
	rows := b.rows
	for ; rows > 0 && (rows-1)*columns+stripWidth > len(values); rows-- {
		copy(b.strip[(rows-1)*stripWidth:], values[(rows-1)*columns:])
	}
	b.kernels.cut(b.strip[:rows*stripWidth], values, columns)
}

// sift finds the bounds of a tree.
func (b *block) sift(t *sieveTree) {
	if t.sets != nil {
		b.kernels.combine(b.planes, t.sets)
	}
	b.kernels.split(b.planes, t.steps)
}

// count fills counts for a window of the tree that was sifted last.
func (b *block) count(w *window) {
	b.kernels.count(b.counts, b.planes[bound(w.first+1)/planeBytes:][:len(w.numbers)-1])
}

func (b *block) add(margins []float32, from, to int) {
	outputs := len(b.sums)
	for k := range b.sums {
		for row := range b.rows {
			b.sums[k][row] = margins[row*outputs+k]
		}
	}
	for i := from; i < to; i++ {
		b.addTree(&b.sieve.trees[i])
	}
	for k := range b.sums {
		for row := range b.rows {
			margins[row*outputs+k] = b.sums[k][row]
		}
	}
}

func (b *block) addTree(t *sieveTree) {
	b.sift(t)
	for i := range t.windows {
		w := &t.windows[i]
		b.count(w)
		for k, values := t.output, w.values; len(values) > 0; k, values = k+1, values[len(w.numbers):] {
			b.kernels.add(b.sums[k][:b.rows], b.counts, values[:len(w.numbers)])
		}
	}
}

func (b *block) leaves(leaves []int32, from, to int) {
	clear(leaves[:b.rows*(to-from)])
	for i := from; i < to; i++ {
		t := &b.sieve.trees[i]
		b.sift(t)
		for _, w := range t.windows {
			b.count(&w)
			for row, count := range b.counts[:b.rows] {
				leaves[row*(to-from)+i-from] += w.numbers[count]
			}
		}
	}
}
