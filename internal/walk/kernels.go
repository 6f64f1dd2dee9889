package walk

import "encoding/binary"

// kernels are the inner loops of sifting, for one instruction set. The portable ones in this file
// define them; internal/gen/trees prints the others.
type kernels struct {
	cut        func(strip, values []float32, columns int)
	enter      func(probes []probe, root *searchNode, column []float32)
	deepen     func(probes []probe, level []searchNode, column []float32)
	mark       func(planes []plane, probes []probe)
	accumulate func(planes []plane)
	combine    func(planes []plane, sets []place)
	split      func(planes []plane, steps []step)
	count      func(counts *[BlockRows]uint8, bounds []plane)
	add        func(sums []float32, counts *[BlockRows]uint8, table []float32)
}

var portable = kernels{cut, enter, deepen, mark, accumulate, combine, split, count, add}

// cut fills a strip with the start of each row of values.
func cut(strip, values []float32, columns int) {
	for row := range len(strip) / stripWidth {
		copy(strip[row*stripWidth:][:stripWidth], values[row*columns:])
	}
}

// enter takes the rows of some whole stripes past the root of a search. Their values are a column of a strip.
func enter(probes []probe, root *searchNode, column []float32) {
	for row := range probes {
		probes[row] = root.rank(column[row*stripWidth]) * nodeBytes
	}
}

// deepen takes them past another level.
func deepen(probes []probe, level []searchNode, column []float32) {
	for row, at := range probes {
		probes[row] = fanOut*at + level[at/nodeBytes].rank(column[row*stripWidth])*nodeBytes
	}
}

// rank returns the number of keys that are at most value.
func (n *searchNode) rank(value float32) uint32 {
	quarter := 4 * (bit(n[3] <= value) + bit(n[7] <= value) + bit(n[11] <= value))
	keys := (*[4]float32)(n[quarter&12:])
	return quarter + bit(keys[0] <= value) + bit(keys[1] <= value) + bit(keys[2] <= value) + bit(keys[3] <= value)
}

// mark puts each row into the plane of the rank that its probe has found.
func mark(planes []plane, probes []probe) {
	for row, at := range probes {
		row := uint(row)
		planes[at/planeBytes][row%stripe/8] |= 1 << (row%8*8 + row/stripe%8)
	}
}

// accumulate adds to each plane the rows of all later ones.
func accumulate(planes []plane) {
	for i := len(planes) - 1; i > 0; i-- {
		earlier, later := &planes[i-1], &planes[i]
		for w := range later {
			earlier[w] |= later[w]
		}
	}
}

// combine makes the planes that [sieveTree.sets] describes.
func combine(planes []plane, sets []place) {
	for ; len(sets) > 0; sets = sets[2+sets[1]:] {
		var odd plane
		for _, at := range sets[2:][:sets[1]] {
			odd.toggle(&planes[at/planeBytes])
		}
		planes[sets[0]/planeBytes] = odd
	}
}

func (p *plane) toggle(q *plane) {
	p[0], p[1], p[2], p[3] = p[0]^q[0], p[1]^q[1], p[2]^q[2], p[3]^q[3]
	p[4], p[5], p[6], p[7] = p[4]^q[4], p[5]^q[5], p[6]^q[6], p[7]^q[7]
}

// split takes the steps in order.
func split(planes []plane, steps []step) {
	for i := range steps {
		s := &steps[i]
		start, middle, end := &planes[s.start/planeBytes], &planes[s.middle/planeBytes], &planes[s.end/planeBytes]
		right, missing := &planes[s.right/planeBytes], &planes[s.missing/planeBytes]
		word := func(w int) { middle[w] = end[w] | start[w]&(right[w]|missing[w]) }
		for w := 0; w < len(middle); w += 4 {
			word(w)
			word(w + 1)
			word(w + 2)
			word(w + 3)
		}
	}
}

// count stores for each row the number of bounds that hold it. There are at most 255, and each holds
// the next. So bit j of the number is the parity of every 2ʲ-th bound.
func count(counts *[BlockRows]uint8, bounds []plane) {
	var digits [8]plane
	var odd plane
	for j := 7; j >= 0; j-- {
		for i := 1<<j - 1; i < len(bounds); i += 2 << j {
			odd.toggle(&bounds[i])
		}
		digits[j] = odd
	}
	// Transpose the 8 × 8 bits that the digits hold at each byte.
	for stage, mask := range [...]uint64{0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f} {
		distance := 1 << stage
		for j := range digits {
			if j&distance == 0 {
				low, high := &digits[j], &digits[j+distance]
				for w := range low {
					differ := (low[w]>>(distance&7) ^ high[w]) & mask
					low[w] ^= differ << (distance & 7)
					high[w] ^= differ
				}
			}
		}
	}
	for j := range digits {
		for w, word := range &digits[j] {
			binary.LittleEndian.PutUint64(counts[j*stripe+w*8:], word)
		}
	}
}

// add adds to each sum the table's entry for its row's count. It may go on to the end of the stripe,
// and may read windowSize entries.
func add(sums []float32, counts *[BlockRows]uint8, table []float32) {
	entries := (*[windowSize]float32)(table[:windowSize])
	for row, count := range counts[:len(sums)] {
		sums[row] += entries[count]
	}
}
