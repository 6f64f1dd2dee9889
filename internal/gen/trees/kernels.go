package trees

// These repeat the layout of package walk, whose tests fail if the two disagree.
const (
	planeBytes = 64
	stepBytes  = 20
	nodeBytes  = 64
	fanOut     = 17
	setUnroll  = 4
)

// A kernel is the assembly form of the function of the same name in walk/kernels.go, which documents it.
type kernel struct {
	name, parameters string
	body             func(*function)
}

var kernels = []kernel{
	{"mark", "planes []plane, nodes [][fanOut-1]float32, zero int, column []float32, stride int, mask int", mark},
	{"accumulate", "planes []plane", accumulate},
	{"combine", "planes []plane, sets []place", combine},
	{"split", "planes []plane, steps []step", split},
	{"count", "counts *[BlockRows]uint8, bounds []plane", count},
	{"add", "sums []float32, counts *[BlockRows]uint8, table []float32", add},
}

// mark follows the search by address. Nodes and planes have the same size, so the child that is a
// rank lies at a fixed distance from that rank's plane.
func mark(f *function) {
	root, nodesEnd := f.slice("nodes", nodeBytes)
	value, end := f.slice("column", 4)
	stride, mask, toPlane := f.word("stride"), f.word("mask"), f.word("zero")
	toChild, node, child := f.scalar(), f.scalar(), f.scalar()
	f.multiply(stride, stride, 4)

	f.multiply(toChild, root, 1-fanOut)
	f.addConstant(toChild, toChild, nodeBytes)

	f.multiply(toPlane, toPlane, nodeBytes)
	f.add(toPlane, toPlane, root)
	f.multiply(toPlane, toPlane, -1)
	f.add(toPlane, toPlane, f.word("planes_base"))

	f.while(value, end, func() {
		f.broadcast(0, value)
		f.addConstant(node, root, 0)
		f.while(node, nodesEnd, func() {
			f.rank(child, 0, node)
			f.multiply(node, node, fanOut)
			f.add(node, node, toChild)
			f.add(node, node, child)
		})
		f.add(node, node, toPlane)
		f.orByte(node, mask)
		f.addConstant(toPlane, toPlane, 1)
		f.add(value, value, stride)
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

func combine(f *function) {
	const pair vector = 8
	planes := f.word("planes_base")
	next, end := f.slice("sets", 4)
	result, setEnd, a, b := f.scalar(), f.scalar(), f.scalar(), f.scalar()
	f.while(next, end, func() {
		f.place(result, planes, next.at(0))
		f.loadUint32(setEnd, next.at(4))
		f.multiply(setEnd, setEnd, 4)
		f.addConstant(next, next, 8)
		f.add(setEnd, setEnd, next)
		f.acrossPlane(func(v vector, _ int) { f.fill(v, 0) })
		f.while(next, setEnd, func() {
			for i := 0; i < setUnroll; i += 2 {
				f.place(a, planes, next.at(4*i))
				f.place(b, planes, next.at(4*i+4))
				f.acrossPlane(func(v vector, offset int) {
					f.load(pair, a.at(offset))
					f.apply(xor, pair, pair, b.at(offset))
					f.apply(xor, v, v, pair)
				})
			}
			f.addConstant(next, next, 4*setUnroll)
		})
		f.acrossPlane(func(v vector, offset int) { f.store(result.at(offset), v) })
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
	for stage, mask := range []uint8{0x55, 0x33, 0x0f} {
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
	counts, table := f.word("counts"), f.word("table_base")
	loop := func(lookup func(dst vector, table scalar, indices address)) {
		f.while(sums, end, func() {
			f.acrossPlane(func(v vector, offset int) {
				lookup(v, table, counts.at(offset/4))
				f.apply(addFloats, v, v, sums.at(offset))
				f.store(sums.at(offset), v)
			})
			f.addConstant(counts, counts, planeBytes/4)
			f.addConstant(sums, sums, planeBytes)
		})
	}
	p, ok := f.machine.(permuter)
	if !ok {
		loop(f.gather)
		return
	}
	size, limit := f.word("table_len"), f.scalar()
	for _, most := range []int{32, 64, 128, 256} {
		f.constant(limit, most+1)
		f.while(size, limit, func() {
			loop(p.loadTable(table, most))
			f.ret()
		})
	}
}
