// One pass of a radix sort, stable and by one byte, over a column of keys that a column of weights
// follows. The table is cut into whole tiles: countDigits counts the digits of each, placeDigits finds where
// each tile's rows of each digit go, and scatter moves them there.
#include "scan.cuh"

constexpr int Digits = 256;  // and as many threads in a block
constexpr int Warps = Digits / WarpSize;
constexpr int RowsPerThread = 16;
constexpr int TileRows = Digits * RowsPerThread;

template <typename Word>
__device__ u32 digitOf(Word key, int shift) { return key >> shift & (Digits - 1); }

// A warp takes consecutive rows of the tile, and its threads take them in turn.
template <typename Word>
__device__ void load(Word (&words)[RowsPerThread], const Word* __restrict__ column) {
  const int lane = threadIdx.x % WarpSize;
  column += i64(blockIdx.x) * TileRows + (threadIdx.x - lane) * RowsPerThread + lane;
#pragma unroll
  for (int i = 0; i < RowsPerThread; i++) words[i] = column[i * WarpSize];
}

template <typename Word>
__device__ void countDigits(const Word* keys, int shift, u32* counts) {
  __shared__ u32 seen[Digits];
  Word mine[RowsPerThread];
  load(mine, keys);
  seen[threadIdx.x] = 0;
  __syncthreads();
#pragma unroll
  for (Word key : mine) atomicAdd(&seen[digitOf(key, shift)], 1u);
  __syncthreads();
  counts[threadIdx.x * gridDim.x + blockIdx.x] = seen[threadIdx.x];
}

// Block d takes digit d.
extern "C" __global__ void placeDigits(u32* counts, u32 tiles, u32* totals) {
  const u32 total = replaceBySumsBefore(counts + blockIdx.x * tiles, tiles);
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

// Returns how many earlier rows of the warp have this digit, and counts the warp's next 32.
__device__ u32 rankInWarp(u32 digit, u32* seen) {
  u32 alike = WholeWarp;
#pragma unroll
  for (u32 bit = 1; bit < Digits; bit *= 2) {
    const u32 set = __ballot_sync(WholeWarp, digit & bit);
    alike &= digit & bit ? set : ~set;
  }
  const u32 earlier = seen[digit], lower = __popc(alike & ((1u << threadIdx.x % WarpSize) - 1));
  __syncwarp();
  if (lower == 0) seen[digit] = earlier + __popc(alike);
  __syncwarp();
  return earlier + lower;
}

// Each column of the tile is sorted in shared memory first, so that it is written in runs.
template <typename Word>
__device__ void scatter(const Word* __restrict__ in, Word* __restrict__ out, int shift,
                        const u32* __restrict__ counts, const u32* __restrict__ totals) {
  __shared__ u32 seen[Warps][Digits], tileToTable[Digits];
  __shared__ Word sorted[TileRows];
  const int warp = threadIdx.x / WarpSize, digit = threadIdx.x;
  const i64 rows = i64(gridDim.x) * TileRows;

  Word words[RowsPerThread];
  u32 inTile[RowsPerThread], inTable[RowsPerThread];
  load(words, in);
  const u32 inEarlierTiles = counts[digit * gridDim.x + blockIdx.x], inAllTiles = totals[digit];
  for (auto& ofWarp : seen) ofWarp[digit] = 0;
  __syncthreads();
#pragma unroll
  for (int i = 0; i < RowsPerThread; i++) inTile[i] = rankInWarp(digitOf(words[i], shift), seen[warp]);
  __syncthreads();

  // One scan serves two sums: where the digit starts in the table, and where in the tile.
  u64 both = u64(inAllTiles) << 32, unused;
  for (auto& ofWarp : seen) both += ofWarp[digit];
  both = sumBefore(both, unused);
  u32 start = both;
  tileToTable[digit] = (both >> 32) + inEarlierTiles - start;
  for (auto& ofWarp : seen) {
    const u32 count = ofWarp[digit];
    ofWarp[digit] = start;
    start += count;
  }
  __syncthreads();
#pragma unroll
  for (int i = 0; i < RowsPerThread; i++) inTile[i] += seen[warp][digitOf(words[i], shift)];

#pragma unroll
  for (int i = 0; i < RowsPerThread; i++) sorted[inTile[i]] = words[i];
  load(words, in + rows);
  __syncthreads();
#pragma unroll
  for (int i = 0; i < RowsPerThread; i++) {
    const u32 at = i * Digits + threadIdx.x;
    inTable[i] = at + tileToTable[digitOf(sorted[at], shift)];
    out[inTable[i]] = sorted[at];
  }
  __syncthreads();
#pragma unroll
  for (int i = 0; i < RowsPerThread; i++) sorted[inTile[i]] = words[i];
  __syncthreads();
#pragma unroll
  for (int i = 0; i < RowsPerThread; i++) out[rows + inTable[i]] = sorted[i * Digits + threadIdx.x];
}

#define SORT(bits)                                                                                     \
  extern "C" __global__ void countDigits##bits(const u##bits* keys, int shift, u32* counts) {          \
    countDigits(keys, shift, counts);                                                                  \
  }                                                                                                    \
  extern "C" __global__ void __launch_bounds__(Digits, 2) scatter##bits(                               \
      const u##bits* in, u##bits* out, int shift, const u32* counts, const u32* totals) {              \
    scatter(in, out, shift, counts, totals);                                                           \
  }

SORT(32)
SORT(64)
