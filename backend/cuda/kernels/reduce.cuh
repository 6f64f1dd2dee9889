// Sums losses as internal/reduce prescribes. Sixteen threads are the lanes of one block of elements.
//
// Thread blocks that follow one another take the same elements for different terms, so all but the first
// find them in the second-level cache, and device memory is read once.
#pragma once
#include "common.cuh"
#include "formulas.cuh"

constexpr int Lanes = 16, Block = 1024, Limbs = 68, Settings = 3;
#ifndef PAIR_BYTES
#define PAIR_BYTES 16
#endif
#ifndef AHEAD
#define AHEAD 0
#endif
#ifndef MINB
#define MINB 4
#endif
constexpr int Threads = 256;
enum Input { Pair, Row, Bounds };

// Term and Sum are termState and sumState in reduce.go.
struct Sum {
  double openBefore[Lanes], openAfter[Lanes];
  u64 limbs[Limbs];
  u64 spoiled;
};

struct Term {
  int input, loss, slot, nonNegative;
  double settings[Settings];
  Sum losses, weights;  // only the first term sums the weights
};

template <typename F>
struct Columns {
  const F* __restrict__ predictions;
  const F* __restrict__ labels;
  const F* __restrict__ weights;
  const F* __restrict__ lower;
  const F* __restrict__ upper;
  i64 elements;
  int targets, perRow;
};

struct Lane {
  double losses, weights;
  bool negativeWeight;

  template <typename F>
  __device__ void add(double loss, F weight) {
    losses += formula::Weighted(loss, weight);
    weights += formula::Plain(weight);
    negativeWeight |= weight < 0;
  }
};

__device__ inline void prefetch(const void* address) { asm volatile("prefetch.global.L2 [%0];" ::"l"(address)); }

// The usual case: a whole block whose predictions lie a fixed stride apart. Each thread has several loads under
// way at a time, which is what it takes to keep the memory busy.
template <bool Weighted, typename F, typename Loss>
__device__ void addBlock(Lane& lane, const F* predictions, int stride, const F* labels, const F* weights, Loss loss) {
  constexpr int Count = PAIR_BYTES / sizeof(F), Step = Count * Lanes;
  const int spread = AHEAD * Step + threadIdx.x % Lanes * (Count - 1);
#pragma unroll 1
  for (int done = 0; done < Block; done += Step) {
    F p[Count], y[Count], w[Count];
#pragma unroll
    for (int i = 0; i < Count; i++) {
      p[i] = __ldg(predictions + i * Lanes * stride);
      y[i] = __ldg(labels + i * Lanes);
      if (Weighted) w[i] = __ldg(weights + i * Lanes);
    }
    if (AHEAD && done < Block - AHEAD * Step) {
      prefetch(predictions + spread * stride);
      prefetch(labels + spread);
      if (Weighted) prefetch(weights + spread);
    }
    predictions += Step * stride, labels += Step, weights += Weighted * Step;
#pragma unroll
    for (int i = 0; i < Count; i++) {
      if (Weighted) lane.add(loss(p[i], y[i]), w[i]);
      else lane.losses += loss(p[i], y[i]);
    }
  }
}

template <bool Weighted, typename F>
__device__ void addBlock(Lane& lane, const Columns<F>& c, const Term& term, i64 first) {
  const F settings[Settings] = {F(term.settings[0]), F(term.settings[1]), F(term.settings[2])};
  const int stride = c.perRow / c.targets;
  const F* predictions = c.predictions + first * stride + term.slot;
#define CASE(id, name)                                                                                  \
  case id:                                                                                              \
    return addBlock<Weighted>(lane, predictions, stride, c.labels + first, c.weights + Weighted * first, \
                              [&](F p, F y) { return formula::name(p, y, settings); });
  switch (term.loss) { PAIR_LOSSES(CASE) }
#undef CASE
}

template <Input input, typename F>
__device__ double lossOf(const Columns<F>& c, const Term& term, i64 element, i64 row) {
  const F settings[Settings] = {F(term.settings[0]), F(term.settings[1]), F(term.settings[2])};
  const F* predictions = c.predictions + row * c.perRow;
  if constexpr (input == Pair) {
    const F p = predictions[term.slot * c.targets + (element - row * c.targets)], y = c.labels[element];
#define CASE(id, name) \
  case id: return formula::name(p, y, settings);
    switch (term.loss) { PAIR_LOSSES(CASE) }
#undef CASE
  } else if constexpr (input == Row) {
#define CASE(id, name) \
  case id: return formula::name(predictions, c.perRow, c.labels[row], settings);
    switch (term.loss) { ROW_LOSSES(CASE) }
#undef CASE
  } else {
#define CASE(id, name) \
  case id: return formula::name(double(*predictions), double(c.lower[row]), double(c.upper[row]), term.settings);
    switch (term.loss) { BOUNDS_LOSSES(CASE) }
#undef CASE
  }
  __builtin_unreachable();
}

// Adds a lane's elements of a block, from the first on, as far as they are in the batch.
template <Input input, typename F>
__device__ void addLane(Lane& lane, const Columns<F>& c, const Term& term, i64 first) {
  const bool whole = first >= 0 && first + Block - Lanes < c.elements;
  if (input == Pair && whole && (c.targets == 1 || (c.perRow == c.targets && !c.weights))) {
    return c.weights ? addBlock<true>(lane, c, term, first) : addBlock<false>(lane, c, term, first);
  }
#pragma unroll 1
  for (i64 element = first; element < min(first + Block, c.elements); element += Lanes) {
    if (element < 0) continue;
    const i64 row = input != Pair || c.targets == 1 ? element : element / c.targets;
    const F weight = c.weights ? c.weights[row] : 1;
    lane.add(lossOf<input>(c, term, element, row), weight);
  }
}

// Adds a finite number as exact.Sum.Add does.
__device__ inline void addExactly(u64* limbs, double x) {
  const u64 pattern = formula::bits(x), sign = i64(pattern) >> 63 | 1;
  u32 exponent = pattern >> 52 & 0x7ff;
  u64 fraction = pattern & ((1ull << 52) - 1);
  if (exponent) exponent--, fraction |= 1ull << 52;
  const u32 at = exponent / 32, shift = exponent % 32;
  const u64 low = fraction << shift, high = fraction >> 32 >> (32 - shift);
  atomicAdd(limbs + at, sign * u32(low));
  atomicAdd(limbs + at + 1, sign * (low >> 32));
  atomicAdd(limbs + at + 2, sign * high);
}

// Adds the blocks that are complete to the sum, and hands back the lanes of the one that stays open.
__device__ inline void finish(Sum& sum, double lane, bool complete, bool open) {
  __shared__ u64 limbs[Limbs];
  if (open) sum.openAfter[threadIdx.x % Lanes] = lane;
  for (int half = Lanes / 2; half > 0; half /= 2) lane += __shfl_down_sync(WholeWarp, lane, half, Lanes);
  if (threadIdx.x < Limbs) limbs[threadIdx.x] = 0;
  __syncthreads();
  if (complete && threadIdx.x % Lanes == 0) {
    if (isfinite(lane)) addExactly(limbs, lane);
    else sum.spoiled = 1;
  }
  __syncthreads();
  if (threadIdx.x < Limbs && limbs[threadIdx.x]) atomicAdd(sum.limbs + threadIdx.x, limbs[threadIdx.x]);
}

// Takes the terms with this kind of input. The first block already holds position elements.
template <Input input, typename F>
__device__ void reduce(const Columns<F>& c, int position, Term* terms, int count) {
  Term& term = terms[blockIdx.x % count];
  if (term.input != input) return;
  const int laneNumber = threadIdx.x % Lanes;
  const i64 block = (i64(blockIdx.x / count) * Threads + threadIdx.x) / Lanes, start = block * Block - position;
  const bool complete = start + Block <= c.elements, open = !complete && start < c.elements;

  Lane lane{};
  if (block == 0) lane = {term.losses.openBefore[laneNumber], term.weights.openBefore[laneNumber]};
  addLane<input>(lane, c, term, start + laneNumber);
  finish(term.losses, lane.losses, complete, open);
  if (!c.weights || &term != terms) return;
  if (lane.negativeWeight && term.nonNegative) term.weights.spoiled = 1;
  finish(term.weights, lane.weights, complete, open);
}

#define REDUCE(name, input, F, blocksPerCore)                                                                  \
  extern "C" __global__ void __launch_bounds__(Threads, blocksPerCore)                                         \
      name(const F* __restrict__ predictions, const F* __restrict__ labels, const F* __restrict__ weights,     \
           const F* __restrict__ lower, const F* __restrict__ upper, i64 elements, int targets, int perRow,    \
           int position, Term* terms, int count) {                                                             \
    reduce<input, F>({predictions, labels, weights, lower, upper, elements, targets, perRow}, position, terms, \
                     count);                                                                                   \
  }
