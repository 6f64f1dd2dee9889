package scoresort

import (
	"syscall"
	"unsafe"
)

// adviseHugePages spares a large sort most of its page faults and misses in address translation.
func adviseHugePages[F Float](rows []Row[F]) {
	if size := len(rows) * int(unsafe.Sizeof(Row[F]{})); size >= 4<<20 {
		_ = syscall.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&rows[0])), size), syscall.MADV_HUGEPAGE) // only a hint
	}
}
