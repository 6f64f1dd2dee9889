package walk

// stripWidth is the number of columns that are copied for ranking at a time.
const stripWidth = 16

// rank fills the planes of every feature.
func (b *block) rank(values []float32, columns int) {
	b.rows = len(values) / columns
	b.clearSlots()
	first := -stripWidth // the strip's first column
	for i := range b.sieve.features {
		f := &b.sieve.features[i]
		if f.column >= first+stripWidth {
			first = f.column
			b.cut(b.strip[:min(stripWidth, columns-first)], values[first:], columns)
		}
		b.rankFeature(f, &b.strip[f.column-first])
	}
}

func (b *block) clearSlots() {
	for i := range b.slots {
		b.slots[i] = noCodes
	}
}

// cut copies the first columns of values. Going down a wide table one column at a time would
// miss the cache or the TLB at every row.
func (b *block) cut(strip []column, values []float32, columns int) {
	padded, rows := strip[:roundUp(len(strip), cutUnroll)], b.rows/stripe*stripe
	if rows > 0 && (rows-1)*columns+len(padded) > len(values) {
		rows -= stripe
	}
	b.kernels.cut(padded, values, columns, rows)
	for row := rows; row < b.rows; row++ {
		for i := range strip {
			strip[i][row] = values[row*columns+i]
		}
	}
}

func (b *block) rankFeature(f *feature, values *column) {
	if f.coded != nil {
		for row, value := range values[:b.rows] {
			f.coded.put(b.slots, uint(row), value)
		}
	}
	planes := f.planes(b.planes)
	if b.prices.favourComparing(b.rows, len(f.thresholds)) {
		b.kernels.compare(planes[1:], f.thresholds, values)
		findMissing(planes)
		return
	}
	probes := b.probes[:roundUp(b.rows, stripe)]
	b.kernels.enter(probes, &f.search[0][0], values)
	for _, level := range f.search[1:] {
		b.kernels.deepen(probes, level, values)
	}
	clear(planes)
	b.kernels.mark(planes, probes)
	b.kernels.accumulate(planes[1:])
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }
