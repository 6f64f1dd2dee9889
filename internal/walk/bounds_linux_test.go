package walk

import (
	"syscall"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/internal/randomforest"
)

// fenced returns a copy of values that ends where readable memory does.
func fenced(t *testing.T, values []float32) []float32 {
	page := syscall.Getpagesize()
	size := roundUp(4*len(values), page)
	memory, err := syscall.Mmap(-1, 0, size+page, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, syscall.Munmap(memory)) })
	require.NoError(t, syscall.Mprotect(memory[size:], syscall.PROT_NONE))
	return append(unsafe.Slice((*float32)(unsafe.Pointer(&memory[size-4*len(values)])), len(values))[:0], values...)
}

func TestKernelsStayWithinTheCallersMemory(t *testing.T) {
	for _, width := range []int{1, 2, 3, 4, 5, 15, 16, 17, 35} {
		random, m := grow(t, randomforest.Shape{Features: width, Outputs: width, Rounds: 2, Depth: 4, Thresholds: 20})
		eachMethod(t, m, func(t *testing.T, f *Forest) {
			for _, rows := range []int{1, 15, 16, 17, 32, BlockRows} {
				values, margins := fenced(t, random.Rows(rows, 0.1, 1)), fenced(t, start(rows*width))
				f.Add(margins, values, 0, random.Trees())
				requireBits(t, random.Margins(values, 0, random.Trees()), margins, "%d rows of %d", rows, width)
			}
		})
	}
}
