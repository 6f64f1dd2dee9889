package main

// When cgo is on, package net links glibc, whose allocator reserves 64 MB of address space for every thread.
// That would leave the Go heap no room under a cap such as `ulimit -v 1048576`.

/*
#include <malloc.h>

#ifdef M_ARENA_MAX
__attribute__((constructor)) static void shareOneArena(void) { mallopt(M_ARENA_MAX, 1); }
#endif
*/
import "C"
