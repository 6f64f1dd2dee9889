package walk

// A block is the memory in which one goroutine sifts up to BlockRows rows.
type block struct {
	sieve   *sieve
	kernels *kernels
	prices  *prices
	rows    int
	planes  []plane
	slots   []rowBytes
	strip   *[stripWidth]column
	probes  *[BlockRows]probe
	counts  *counts
	sums    []column // by output
}

func newBlock(s *sieve, k *kernels, p *prices, outputs int) *block {
	b := &block{
		sieve:   s,
		kernels: k,
		prices:  p,
		planes:  make([]plane, s.planes),
		slots:   make([]rowBytes, s.slots),
		strip:   new([stripWidth]column),
		probes:  new([BlockRows]probe),
		counts:  &new([2]counts)[0], // add reads a little past the end
		sums:    make([]column, outputs, roundUp(outputs, cutUnroll)),
	}
	all := &b.planes[everyRow/planeBytes]
	for i := range all {
		all[i] = ^uint64(0)
	}
	return b
}

// sift finds the bounds of a tree.
func (b *block) sift(t *sieveTree) {
	if t.sets != nil {
		b.kernels.match(b.planes, b.slots, t.sets, t.pages)
	}
	b.kernels.split(b.planes, t.steps)
}

// count fills counts for a window of the tree that was sifted last.
func (b *block) count(w *window) {
	b.kernels.count(b.counts, b.planes[bound(w.first+1)/planeBytes:][:len(w.numbers)-1])
}

func (b *block) add(margins []float32, from, to int) {
	b.loadSums(margins)
	for i := from; i < to; i++ {
		b.addTree(&b.sieve.trees[i])
	}
	b.storeSums(margins)
}

func (b *block) loadSums(margins []float32) {
	if len(b.sums) == 1 {
		copy(b.sums[0][:], margins)
		return
	}
	for k := 0; k < len(b.sums); k += stripWidth {
		b.cut(b.sums[k:min(k+stripWidth, len(b.sums))], margins[k:], len(b.sums))
	}
}

func (b *block) storeSums(margins []float32) {
	outputs := len(b.sums)
	if outputs == 1 {
		copy(margins, b.sums[0][:])
		return
	}
	for k := 0; k < outputs; k += stripWidth {
		strip := b.sums[k:min(k+stripWidth, outputs)]
		for row := range b.rows {
			for i := range strip {
				margins[row*outputs+k+i] = strip[i][row]
			}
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
			for row := range b.rows {
				leaves[row*(to-from)+i-from] += w.numbers[b.counts.of(uint(row))]
			}
		}
	}
}
