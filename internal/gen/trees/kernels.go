package trees

import "slices"

// These repeat the layout of package walk, whose tests fail if the two disagree.
const (
	planeBytes    = 64
	columnBytes   = 512 * 4
	stripe        = 16
	compareUnroll = 4
	stepBytes     = 20
	probeBytes    = 4
	windowSize    = 256
	fanOut        = 17
	setBytes      = 12
	pageBytes     = 20
)

// A kernel is the assembly form of the function of the same name in walk/kernels.go, which documents it.
type kernel struct {
	name, parameters string
	body             func(*function)
}

var kernels = []kernel{
	{"cut", "strip []column, values []float32, columns int, rows int", cut},
	{"compare", "planes []plane, thresholds []float32, values *column", compare},
	{"enter", "probes []probe, root *searchNode, values *column", enter},
	{"deepen", "probes []probe, level []searchNode, values *column", deepen},
	{"mark", "planes []plane, probes []probe", mark},
	{"accumulate", "planes []plane", accumulate},
	{"match", "planes []plane, slots []rowBytes, sets []set, pages []page", match},
	{"split", "planes []plane, steps []step", split},
	{"count", "counts *counts, bounds []plane", count},
	{"add", "sums []float32, counts *counts, table []float32", add},
}

func cut(f *function) {
	strip, stripEnd := f.slice("strip", columnBytes)
	values, stride, end := f.word("values_base"), f.word("columns"), f.word("rows")
	f.multiply(stride, stride, 4)
	f.multiply(end, end, 4)
	f.add(end, end, strip)
	column, corner, row := f.scalar(), f.scalar(), f.scalar()
	f.while(strip, end, func() {
		f.addConstant(column, strip, 0)
		f.addConstant(corner, values, 0)
		f.while(column, stripEnd, func() {
			f.addConstant(row, corner, 0)
			f.acrossPlane(func(_ vector, offset int) {
				f.loadColumns(row, stride)
				for v := range vector(4) {
					f.store(column.at(int(v)*columnBytes+offset), v)
				}
			})
			f.addConstant(corner, corner, 4*4)
			f.addConstant(column, column, 4*columnBytes)
		})
		f.multiply(row, stride, stripe)
		f.add(values, values, row)
		f.addConstant(strip, strip, 4*stripe)
	})
}

// compare averages each result into 16-bit numbers, which shifts it in from the top. It does so for
// 16 stripes at a time, and keeps first the low half of each lane and then the high half.
func compare(f *function) {
	const thresholds, value, holds, halves vector = 4, 8, 9, 10
	plane, values := f.word("planes_base"), f.word("values")
	threshold, end := f.slice("thresholds", 4)
	start, startEnd, row, rowEnd := f.scalar(), f.scalar(), f.scalar(), f.scalar()
	f.fill(halves, 0x0000ffff)
	f.shift(halves+1, halves, 16)
	f.addConstant(startEnd, values, planeBytes)
	half := func(half vector) {
		for v := range vector(compareUnroll) {
			f.fill(v, 0)
		}
		f.addConstant(rowEnd, row, columnBytes/2)
		f.while(row, rowEnd, func() {
			for i := range 4 {
				f.load(value, row.at(i*4*stripe))
				for v := range vector(compareUnroll) {
					f.apply(atLeast, holds, value, thresholds+v)
					f.apply(average, v, v, holds)
				}
			}
			f.addConstant(row, row, 4*4*stripe)
		})
		for v := range vector(compareUnroll) {
			f.apply(and, v, v, halves+half)
			if half == 1 {
				f.apply(or, v, v, plane.at(int(v)*planeBytes))
			}
			f.store(plane.at(int(v)*planeBytes), v)
		}
	}
	f.while(threshold, end, func() {
		for v := range vector(compareUnroll) {
			f.broadcast(thresholds+v, threshold.at(4*int(v)))
		}
		f.addConstant(start, values, 0)
		f.while(start, startEnd, func() {
			f.addConstant(row, start, 0)
			half(0)
			half(1)
			f.addConstant(start, start, f.vectorBytes())
			f.addConstant(plane, plane, f.vectorBytes())
		})
		f.addConstant(threshold, threshold, 4*compareUnroll)
		f.addConstant(plane, plane, (compareUnroll-1)*planeBytes)
	})
}

// eachProbe visits every probe, with its row's value in all lanes.
func eachProbe(f *function, visit func(probe address, value vector)) {
	const value, unroll = 4, 8
	probe, end := f.slice("probes", probeBytes)
	values := f.word("values")
	f.while(probe, end, func() {
		for i := range unroll {
			f.broadcast(value, values.at(4*i))
			visit(probe.at(i*probeBytes), value)
		}
		f.addConstant(values, values, 4*unroll)
		f.addConstant(probe, probe, unroll*probeBytes)
	})
}

func enter(f *function) {
	const rootKeys vector = 8
	root, child := f.word("root"), f.scalar()
	var keys []operand
	f.acrossPlane(func(v vector, offset int) {
		f.load(rootKeys+v, root.at(offset))
		keys = append(keys, rootKeys+v)
	})
	eachProbe(f, func(probe address, value vector) {
		f.rank(child, value, keys)
		f.storeUint32(probe, child)
	})
}

func deepen(f *function) {
	level, at, node, child := f.word("level_base"), f.scalar(), f.scalar(), f.scalar()
	var keys []operand
	f.acrossPlane(func(_ vector, offset int) { keys = append(keys, node.at(offset)) })
	eachProbe(f, func(probe address, value vector) {
		f.loadUint32(at, probe)
		f.add(node, level, at)
		f.rank(child, value, keys)
		f.multiply(at, at, fanOut)
		f.add(at, at, child)
		f.storeUint32(probe, at)
	})
}

func mark(f *function) {
	probe, end := f.slice("probes", probeBytes)
	planes, mask, plane := f.word("planes_base"), f.scalar(), f.scalar()
	f.constant(mask, 1)
	f.while(probe, end, func() {
		for row := range stripe {
			f.place(plane, planes, probe.at(row*probeBytes))
			f.orUint32(plane.at(4*row), mask)
		}
		f.add(mask, mask, mask)
		f.addConstant(probe, probe, stripe*probeBytes)
	})
}

func accumulate(f *function) {
	first, plane := f.slice("planes", planeBytes)
	f.acrossPlane(func(v vector, _ int) { f.fill(v, 0) })
	f.while(first, plane, func() {
		f.addConstant(plane, plane, -planeBytes)
		f.acrossPlane(func(v vector, offset int) {
			f.apply(or, v, v, plane.at(offset))
			f.store(plane.at(offset), v)
		})
	})
}

// match gathers in the vectors 0 to 7 the byte of the set that each row's code lies in. Their rows
// are those of the bits 0 to 7 of a plane's bytes.
func match(f *function) {
	const table, found, ones vector = 8, 9, 10
	planes, slots, first := f.word("planes_base"), f.word("slots_base"), f.word("pages_base")
	set, end := f.slice("sets", setBytes)
	plane, bits, page, pagesEnd, indices := f.scalar(), f.scalar(), f.scalar(), f.scalar(), f.scalar()
	f.fill(ones, 0x01010101)
	f.while(set, end, func() {
		f.place(plane, planes, set.at(0))
		f.place(bits, slots, set.at(4))
		f.loadUint32(pagesEnd, set.at(8))
		f.multiply(pagesEnd, pagesEnd, pageBytes)
		f.add(pagesEnd, pagesEnd, first)
		f.acrossPlane(func(_ vector, offset int) {
			for v := range vector(8) {
				f.fill(v, 0)
			}
			f.addConstant(page, first, 0)
			f.while(page, pagesEnd, func() {
				f.place(indices, slots, page.at(0))
				f.broadcastBytes(table, page.at(4))
				for v := range vector(8) {
					f.apply(shuffle, found, table, indices.at(int(v)*planeBytes+offset))
					f.apply(or, v, v, found)
				}
				f.addConstant(page, page, pageBytes)
			})
			for v := range vector(8) {
				f.apply(and, v, v, bits.at(int(v)*planeBytes+offset))
				f.apply(leastBytes, v, v, ones)
				if v > 0 {
					f.shift(v, v, int(v))
					f.apply(or, 0, 0, v)
				}
			}
			f.store(plane.at(offset), 0)
		})
		f.addConstant(first, pagesEnd, 0)
		f.addConstant(set, set, setBytes)
	})
}

func split(f *function) {
	planes := f.word("planes_base")
	step, stepsEnd := f.slice("steps", stepBytes)
	start, middle, end, right, missing := f.scalar(), f.scalar(), f.scalar(), f.scalar(), f.scalar()
	f.while(step, stepsEnd, func() {
		for i, field := range []scalar{start, middle, end, right, missing} {
			f.place(field, planes, step.at(4*i))
		}
		f.acrossPlane(func(v vector, offset int) {
			f.load(v, right.at(offset))
			f.apply(or, v, v, missing.at(offset))
			f.apply(and, v, v, start.at(offset))
			f.apply(or, v, v, end.at(offset))
		})
		f.acrossPlane(func(v vector, offset int) { f.store(middle.at(offset), v) })
		f.addConstant(step, step, stepBytes)
	})
}

// count leaves the eight digits in counts, and transposes them there.
func count(f *function) {
	counts := f.word("counts")
	first, end := f.slice("bounds", planeBytes)
	bound := f.scalar()
	f.acrossPlane(func(v vector, _ int) { f.fill(v, 0) })
	for digit := 7; digit >= 0; digit-- {
		f.addConstant(bound, first, (1<<digit-1)*planeBytes)
		f.while(bound, end, func() {
			f.acrossPlane(func(v vector, offset int) { f.apply(xor, v, v, bound.at(offset)) })
			f.addConstant(bound, bound, 2<<digit*planeBytes)
		})
		f.acrossPlane(func(v vector, offset int) { f.store(counts.at(digit*planeBytes+offset), v) })
	}
	transpose(f, counts)
}

// transpose turns over the 8 × 8 bits that eight planes hold at each byte.
func transpose(f *function, planes scalar) {
	const masks, differ vector = 8, 11
	for stage, mask := range []uint32{0x55555555, 0x33333333, 0x0f0f0f0f} {
		f.fill(masks+vector(stage), mask)
	}
	end := f.scalar()
	f.addConstant(end, planes, planeBytes)
	f.while(planes, end, func() {
		for v := range vector(8) {
			f.load(v, planes.at(int(v)*planeBytes))
		}
		for stage := range vector(3) {
			distance := 1 << stage
			for low := range vector(8) {
				if high := low | vector(distance); high != low {
					f.shift(differ, low, -distance)
					f.apply(xor, differ, differ, high)
					f.apply(and, differ, differ, masks+stage)
					f.apply(xor, high, high, differ)
					f.shift(differ, differ, distance)
					f.apply(xor, low, low, differ)
				}
			}
		}
		for v := range vector(8) {
			f.store(planes.at(int(v)*planeBytes), v)
		}
		f.addConstant(planes, planes, f.vectorBytes())
	})
}

func add(f *function) {
	sums, end := f.slice("sums", 4)
	counts, table, at, atEnd := f.word("counts"), f.word("table_base"), f.scalar(), f.scalar()
	loop := func(lookup func(dst vector, table scalar, indices address)) {
		f.while(sums, end, func() {
			f.addConstant(at, counts, 0)
			f.addConstant(atEnd, counts, 8*planeBytes)
			f.while(at, atEnd, func() {
				f.acrossPlane(func(v vector, offset int) {
					lookup(v, table, at.at(offset))
					f.apply(addFloats, v, v, sums.at(offset))
					f.store(sums.at(offset), v)
				})
				f.addConstant(at, at, planeBytes)
				f.addConstant(sums, sums, 4*stripe)
			})
			f.addConstant(counts, counts, 1)
		})
	}
	if p, ok := f.machine.(permuter); ok {
		size, limit := f.word("table_len"), f.scalar()
		for _, most := range p.tableSizes() {
			f.constant(limit, most+1)
			f.while(size, limit, func() {
				loop(p.loadTable(table, most))
				f.ret()
			})
		}
		if slices.Contains(p.tableSizes(), windowSize) {
			return
		}
	}
	loop(f.gather)
}
