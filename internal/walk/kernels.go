package walk

import "encoding/binary"

// kernels are the inner loops of sifting, for one instruction set. The portable ones in this file
// define them; internal/gen/trees prints the others.
type kernels struct {
	mark       func(planes []plane, nodes [][fanOut - 1]float32, zero int, column []float32, stride, mask int)
	accumulate func(planes []plane)
	combine    func(planes []plane, sets []place)
	split      func(planes []plane, steps []step)
	count      func(counts *[BlockRows]uint8, bounds []plane)
	add        func(sums []float32, counts *[BlockRows]uint8, table []float32)

	splitCycles float32 // the rough cost of a step
}

var portable = kernels{mark, accumulate, combine, split, count, add, 16}

// mark puts each row of a stripe into the plane of its rank in a search, by setting mask in its byte.
func mark(planes []plane, nodes [][fanOut - 1]float32, zero int, column []float32, stride, mask int) {
	for row := uint(0); int(row)*stride < len(column); row++ {
		value, at := column[int(row)*stride], 0
		for at < len(nodes) {
			keys := &nodes[at]
			child := 8 * bit(keys[7] <= value)
			child += 4 * bit(keys[(child+3)%16] <= value)
			child += 2 * bit(keys[(child+1)%16] <= value)
			child += bit(keys[child%16] <= value) + bit(keys[15] <= value)
			at = fanOut*at + 1 + int(child)
		}
		planes[at-zero][row/8%8] |= uint64(mask) << (row % 8 * 8)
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
