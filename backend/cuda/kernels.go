//go:build cuda

package cuda

import (
	_ "embed"
	"strconv"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/xgeval/xgeval/metric"
)

// The driver compiles a module when one of its kernels is first used, and caches the result on disk.
var (
	//go:embed kernels/reduce32.ptx
	reduce32PTX string
	//go:embed kernels/reduce64.ptx
	reduce64PTX string
	//go:embed kernels/walk.ptx
	walkPTX string
	//go:embed kernels/margins.ptx
	marginsPTX string
	//go:embed kernels/sort.ptx
	sortPTX string
	//go:embed kernels/curve.ptx
	curvePTX string
)

// A kernel is a function in a module.
type kernel struct {
	module *string
	name   string
}

// sized returns the kernel for F, of a pair such as scatter32 and scatter64.
func sized[F metric.Float](module *string, name string) kernel {
	return kernel{module, name + strconv.Itoa(8*sizeOf[F]())}
}

// A grid is the shape of a launch: blocks of teams × threads, with so many bytes of dynamic shared memory.
type grid struct{ blocks, threads, teams, shared int }

// threadEach returns a grid with at least count threads.
func threadEach(count int) grid {
	const threads = 256
	return grid{blocks: ceilDiv(count, threads), threads: threads}
}

// An argument is a value for a kernel's parameter: an array, or an integer.
type argument interface{ word() uint64 }

type number int

func (n number) word() uint64   { return uint64(n) }
func (a array[T]) word() uint64 { return uint64(a.address) }

// launch starts a kernel. A failure while it runs is reported by the next download.
func (j *job) launch(k kernel, g grid, arguments ...argument) {
	function := j.function(k)
	if j.err != nil || g.blocks == 0 {
		return
	}
	words := make([]uint64, len(arguments))
	pointers := make([]unsafe.Pointer, len(arguments))
	for i, a := range arguments {
		words[i], pointers[i] = a.word(), unsafe.Pointer(&words[i])
	}
	j.check(k.name, function.Launch(g.blocks, 1, 1, g.threads, max(g.teams, 1), 1, g.shared, cu.NoStream, pointers))
}

func (j *job) function(k kernel) cu.Function {
	function, ok := j.loaded[k]
	if ok || j.err != nil {
		return function
	}
	function, err := j.load(k)
	if j.check("loading the kernel "+k.name, err); err == nil {
		j.loaded[k] = function
	}
	return function
}

func (b *Backend) load(k kernel) (function cu.Function, err error) {
	module, ok := b.modules[k.module]
	if !ok {
		if module, err = cu.LoadData(*k.module); err != nil {
			return function, err
		}
		b.modules[k.module] = module
	}
	if function, err = module.Function(k.name); err != nil {
		return function, err
	}
	static, err := function.Attribute(cu.SharedSizeBytes)
	if err != nil {
		return function, err
	}
	return function, allowShared(function, b.sharedLimit-static)
}
