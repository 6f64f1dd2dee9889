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

template <int Count, typename F>
__device__ void pairLosses(double (&losses)[Count], int loss, F (&p)[Count], F (&y)[Count], const F* settings) {
#define CASE(id, name)                                                                                \
  case id:                                                                                            \
    _Pragma("unroll") for (int i = 0; i < Count; i++) losses[i] = formula::name(p[i], y[i], settings); \
    return;
  switch (loss) { PAIR_LOSSES(CASE) }
#undef CASE
  __builtin_unreachable();
}

// Long division takes a hundred instructions, which are better not repeated in an unrolled loop.
static __device__ __attribute__((noinline)) i64 quotient(i64 a, int b) { return a / b; }

// An element outside the batch stands in for the nearest one inside, with weight 0.
template <typename F>
struct Element {
  i64 index, row;
  F weight;

  __device__ Element(const Columns<F>& c, i64 at) {
    index = min(max(at, i64(0)), c.elements - 1);
    row = c.targets == 1 ? index : quotient(index, c.targets);
    weight = index != at ? 0 : c.weights ? c.weights[row] : 1;
  }
};

__device__ inline void prefetch(const void* address) { asm volatile("prefetch.global.L2 [%0];" ::"l"(address)); }

// Each thread has several loads under way at a time, which is what it takes to keep the memory busy.
template <typename F>
__device__ void addPairs(Lane& lane, const Columns<F>& c, const Term& term, i64 first) {
  constexpr int Count = PAIR_BYTES / sizeof(F), Step = Count * Lanes;
  const F settings[Settings] = {F(term.settings[0]), F(term.settings[1]), F(term.settings[2])};
  const int loss = term.loss, slot = term.slot;
  const bool inside = first >= 0 && first + Block - Lanes < c.elements;
  const bool plain = inside && c.perRow == c.targets && (c.targets == 1 || !c.weights);
  const bool weighted = !plain || c.weights;
  F p[Count], y[Count], w[Count];
  auto load = [&](F(&p)[Count], F(&y)[Count], F(&w)[Count], int done) {
    const i64 at = first + done;
    if (plain) {
#pragma unroll
      for (int i = 0; i < Count; i++) {
        p[i] = __ldg(c.predictions + at + i * Lanes);
        y[i] = __ldg(c.labels + at + i * Lanes);
        if (weighted) w[i] = __ldg(c.weights + at + i * Lanes);
      }
#if AHEAD
      if (done < Block - AHEAD * Step) {
        const i64 ahead = at + AHEAD * Step + threadIdx.x % Lanes * (Count - 1);
        prefetch(c.predictions + ahead);
        prefetch(c.labels + ahead);
        if (weighted) prefetch(c.weights + ahead);
      }
#endif
    } else {
#pragma unroll
      for (int i = 0; i < Count; i++) {
        const Element<F> e(c, at + i * Lanes);
        p[i] = c.predictions[e.index + e.row * (c.perRow - c.targets) + slot * c.targets];
        y[i] = c.labels[e.index];
        w[i] = e.weight;
      }
    }
  };
#if DOUBLE
  F p2[Count], y2[Count], w2[Count];
  load(p2, y2, w2, 0);
#endif
#pragma unroll 1
  for (int done = 0; done < Block; done += Step) {
#if DOUBLE
#pragma unroll
    for (int i = 0; i < Count; i++) p[i] = p2[i], y[i] = y2[i], w[i] = w2[i];
    if (done + Step < Block) load(p2, y2, w2, done + Step);
#else
    load(p, y, w, done);
#endif
    double losses[Count];
    pairLosses(losses, loss, p, y, settings);
    if (weighted) {
#pragma unroll
      for (int i = 0; i < Count; i++) lane.add(losses[i], w[i]);
    } else {
#pragma unroll
      for (double one : losses) lane.losses += one;
    }
  }
}

template <typename F>
__device__ double rowLoss(const Columns<F>& c, const Term& term, i64 row) {
  const F settings[Settings] = {F(term.settings[0]), F(term.settings[1]), F(term.settings[2])};
#define CASE(id, name) \
  case id: return formula::name(c.predictions + row * c.perRow, c.perRow, c.labels[row], settings);
  switch (term.loss) { ROW_LOSSES(CASE) }
#undef CASE
  __builtin_unreachable();
}

template <typename F>
__device__ double boundsLoss(const Columns<F>& c, const Term& term, i64 row) {
  const double margin = c.predictions[row], lower = c.lower[row], upper = c.upper[row];
#define CASE(id, name) \
  case id: return formula::name(margin, lower, upper, term.settings);
  switch (term.loss) { BOUNDS_LOSSES(CASE) }
#undef CASE
  __builtin_unreachable();
}

template <Input input, typename F>
__device__ void addRows(Lane& lane, const Columns<F>& c, const Term& term, i64 first) {
#pragma unroll 1
  for (i64 at = first; at < first + Block; at += Lanes) {
    const Element<F> e(c, at);
    lane.add(input == Row ? rowLoss(c, term, e.index) : boundsLoss(c, term, e.index), e.weight);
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
  if (complete || open) {
    if (input == Pair) addPairs(lane, c, term, start + laneNumber);
    else addRows<input>(lane, c, term, start + laneNumber);
  }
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
