package walk

// kernels are the inner loops of sifting, for one instruction set. The portable ones in this file
// define them; internal/gen/trees prints the others.
type kernels struct {
	cut        func(strip []column, values []float32, columns, rows int)
	compare    func(planes []plane, thresholds []float32, values *column)
	enter      func(probes []probe, root *searchNode, values *column)
	deepen     func(probes []probe, level []searchNode, values *column)
	mark       func(planes []plane, probes []probe)
	accumulate func(planes []plane)
	match      func(planes []plane, slots []rowBytes, sets []set, pages []page)
	split      func(planes []plane, steps []step)
	count      func(counts *counts, bounds []plane)
	add        func(sums []float32, counts *counts, table []float32)
}

var portable = kernels{cut, compare, enter, deepen, mark, accumulate, match, split, count, add}

// cutUnroll divides the width of every strip.
const cutUnroll = 4

// cut fills a strip with the first columns of some whole stripes.
func cut(strip []column, values []float32, columns, rows int) {
	for row := range rows {
		for i, value := range values[row*columns:][:len(strip)] {
			strip[i][row] = value
		}
	}
}

// compare may go on to the next multiple of compareUnroll, reading thresholds and overwriting planes.
const compareUnroll = 4

// compare makes for each threshold the plane of the rows that are at or above it.
func compare(planes []plane, thresholds []float32, values *column) {
	for i, threshold := range thresholds {
		var p plane
		for row, value := range values {
			p.put(uint(row), bit(value >= threshold))
		}
		planes[i] = p
	}
}

// enter takes the rows of some whole stripes past the root of a search.
func enter(probes []probe, root *searchNode, values *column) {
	for row := range probes {
		probes[row] = root.rank(values[row]) * nodeBytes
	}
}

// deepen takes them past another level.
func deepen(probes []probe, level []searchNode, values *column) {
	for row, at := range probes {
		probes[row] = fanOut*at + level[at/nodeBytes].rank(values[row])*nodeBytes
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
		planes[at/planeBytes].put(uint(row), 1)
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

// match makes the planes of some sets.
func match(planes []plane, slots []rowBytes, sets []set, pages []page) {
	for _, s := range sets {
		var listed plane
		for _, p := range pages[:s.pages] {
			indices, bits := &slots[p.slot/BlockRows], &slots[s.bits/BlockRows]
			for row := range uint(BlockRows) {
				index := indices[byteOf(row)]
				listed.put(row, bit(index != offPage)&bit(p.bits[index%pageBytes]&bits[byteOf(row)] != 0))
			}
		}
		planes[s.plane/planeBytes], pages = listed, pages[s.pages:]
	}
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
func count(digits *counts, bounds []plane) {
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
}

// add adds to each sum the table's entry for its row's count. It may go on to the next multiple of 128 rows,
// and may read windowSize entries.
func add(sums []float32, counts *counts, table []float32) {
	entries := (*[windowSize]float32)(table[:windowSize])
	for row := range sums {
		sums[row] += entries[counts.of(uint(row))]
	}
}
