//go:build cuda

package cuda

import (
	"cmp"
	"slices"

	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

const (
	warpSize    = 32
	treesAtOnce = 8 // as in kernels/walk.cu
)

// A forest is a model on the device.
type forest struct {
	*lease
	features, outputs int
	trees             []tree

	kernel kernel
	block  grid
	tables []argument // the first parameters of the kernel
}

// Compile puts the trees of m on the device. It is for package predict.
func (b *Backend) Compile(m *model.Model) (predict.Forest, error) {
	l := layOut(m)
	f := &forest{features: m.NumFeatures(), outputs: m.NumOutputs(), trees: l.trees}
	nodes := f.chooseKernel(l, b.sharedLimit)
	err := b.run(func(j *job) {
		f.tables = []argument{
			upload(j, nodes), upload(j, l.numbers), upload(j, l.sets), upload(j, l.vectors), upload(j, l.columns),
			number(len(l.columns)), number(f.features), number(f.outputs),
		}
		f.lease = j.keep()
	})
	if err != nil {
		return nil, err
	}
	return f, nil
}

// chooseKernel takes a kernel that holds its rows in shared memory if they fit, and returns its nodes.
func (f *forest) chooseKernel(l *layout, sharedLimit int) []uint32 {
	f.kernel, f.block = kernel{&walkPTX, "walkNumbers"}, l.walkBlock(len(l.columns)+1, sharedLimit)
	if len(l.sets) > 0 {
		f.kernel.name = "walkCategories"
	}
	if nodes := l.narrowNodes(); nodes != nil && f.block.shared <= sharedLimit {
		return nodes
	}
	f.kernel.name, f.block = "walkWide", l.walkBlock(0, sharedLimit)
	return l.wideNodes()
}

// walkBlock returns the thread block for rows of so many slots. It takes as many rows as its share of shared
// memory holds, and makes up the number of threads with teams. Shared memory is cut out of the first-level cache,
// so large trees do better with two blocks on a multiprocessor, and small ones with four.
func (l *layout) walkBlock(slots, sharedLimit int) (block grid) {
	const smallTree, mailboxes = 256, 2 * treesAtOnce
	threads, share := 384, sharedLimit*7/20
	if len(l.nodes) <= smallTree*len(l.trees) && 4*slots*warpSize < sharedLimit/8 {
		threads, share = 256, sharedLimit/4
	}
	for teams := 1; teams*warpSize <= threads; teams++ {
		if threads%(teams*warpSize) != 0 {
			continue
		}
		block = grid{threads: threads / teams, teams: teams, shared: 4 * slots * threads / teams}
		if teams > 1 || len(l.vectors) > 0 {
			block.shared += 4 * mailboxes * threads
		}
		if block.shared <= share {
			break
		}
	}
	return block
}

func (f *forest) BlockRows() int { return max(1, windowBytes/(4*(f.features+f.outputs))) }

func (f *forest) Add(margins, values []float32, from, to int) error {
	return f.run(func(j *job) {
		j.windows(len(margins)/f.outputs, 4*(f.features+f.outputs), func(first, end int) {
			rows, sums := values[first*f.features:end*f.features], margins[first*f.outputs:end*f.outputs]
			deviceRows, deviceSums := allocate[float32](j, len(rows)), allocate[float32](j, len(sums))
			j.transfer(toDevice, pair(rows, deviceRows), pair(sums, deviceSums))
			f.add(j, deviceSums, deviceRows, from, to)
			download(j, sums, deviceSums)
		})
	})
}

func (f *forest) Leaves(leaves []int32, values []float32, from, to int) error {
	count := to - from
	return f.run(func(j *job) {
		j.windows(len(leaves)/count, 4*(f.features+count), func(first, end int) {
			rows, found := upload(j, values[first*f.features:end*f.features]), allocate[int32](j, (end-first)*count)
			f.walk(j, f.trees[from:to], rows, array[float32]{}, found)
			download(j, leaves[first*count:end*count], found)
		})
	})
}

// add adds trees from to to−1. A launch takes trees with one kind of leaf. Only the order within an output
// decides the rounding, so it gets them listed by output.
func (f *forest) add(j *job, margins, values array[float32], from, to int) {
	for rest := slices.Clone(f.trees[from:to]); len(rest) > 0; {
		alike := 1
		for alike < len(rest) && (rest[alike].output == vectorLeaves) == (rest[0].output == vectorLeaves) {
			alike++
		}
		slices.SortStableFunc(rest[:alike], func(a, b tree) int { return cmp.Compare(a.output, b.output) })
		f.walk(j, rest[:alike], values, margins, array[int32]{})
		rest = rest[alike:]
	}
}

func (f *forest) walk(j *job, trees []tree, values, margins array[float32], leaves array[int32]) {
	rows, shape := values.length/f.features, f.block
	shape.blocks = ceilDiv(rows, shape.threads)
	work := []argument{upload(j, trees), number(len(trees)), values, number(rows), margins, leaves}
	j.launch(f.kernel, shape, slices.Concat(f.tables, work)...)
}

func (f *forest) Close() error { return f.close() }
