// Package fence lets tests see a kernel read or write past the end of a slice.
package fence

import (
	"syscall"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
)

// Copy returns a copy of values that ends where readable memory does.
func Copy[T float32 | float64](t *testing.T, values []T) []T {
	page, bytes := syscall.Getpagesize(), len(values)*int(unsafe.Sizeof(T(0)))
	size := (bytes + page - 1) / page * page
	memory, err := syscall.Mmap(-1, 0, size+page, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, syscall.Munmap(memory)) })
	require.NoError(t, syscall.Mprotect(memory[size:], syscall.PROT_NONE))
	return append(unsafe.Slice((*T)(unsafe.Pointer(&memory[size-bytes])), len(values))[:0], values...)
}
