// What every kernel shares. All kernel parameters are pointers or integers of at most 8 bytes.
#pragma once

using i64 = long long;
using u32 = unsigned;
using u64 = unsigned long long;

constexpr int WarpSize = 32;
constexpr u32 WholeWarp = ~0u;

// The thread's place in a one-dimensional grid.
__device__ inline i64 threadNumber() { return i64(blockIdx.x) * blockDim.x + threadIdx.x; }
