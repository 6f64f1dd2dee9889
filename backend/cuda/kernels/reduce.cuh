// Sums losses as internal/reduce prescribes. Sixteen threads are the lanes of one block of elements.
//
// Thread blocks that follow one another take the same elements for different terms, so all but the first
// find them in the second-level cache, and device memory is read once.
#pragma once
#include "common.cuh"
#include "formulas.cuh"

constexpr int Lanes = 16, Block = 1024, Limbs = 68, Settings = 3;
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

// The usual case: a whole block whose predictions lie a fixed stride apart. A thread loads its next few elements
// while it works on the last, which is what it takes to keep the memory busy.
template <bool Weighted, typename F, typename Loss>
__device__ void addBlock(Lane& lane, const F* predictions, int stride, const F* labels, const F* weights, Loss loss) {
  constexpr int Count = 16 / sizeof(F), Step = Count * Lanes;
  constexpr int Unroll = sizeof(F) == 4 ? 2 : 1;  // twice over, next and now trade registers instead of values
  struct {
    F p, y, w;
  } next[Count], now[Count];
  auto load = [&] {
#pragma unroll
    for (int i = 0; i < Count; i++) {
      next[i] = {__ldg(predictions + i * Lanes * stride), __ldg(labels + i * Lanes), Weighted ? __ldg(weights + i * Lanes) : 1};
    }
    predictions += Step * stride, labels += Step, weights += Weighted * Step;
  };
  load();
#pragma unroll Unroll
  for (int left = Block / Step; left > 0; left--) {
#pragma unroll
    for (int i = 0; i < Count; i++) now[i] = next[i];
    if (left > 1) load();
#pragma unroll
    for (auto [p, y, w] : now) {
      if (Weighted) lane.add(loss(p, y), w);
      else lane.losses += loss(p, y);
    }
  }
}

// Reports whether it could add the block. Only losses with a list of alphas pay for a stride that is not 1.
template <bool Weighted, typename F>
__device__ bool addBlock(Lane& lane, const Columns<F>& c, const Term& term, i64 first) {
#define ENUMERATOR(id, name) name = id,
  enum { PAIR_LOSSES(ENUMERATOR) };
  const F settings[Settings] = {F(term.settings[0]), F(term.settings[1]), F(term.settings[2])};
  const int stride = c.perRow / c.targets;
  const F *predictions = c.predictions + first * stride + term.slot, *weights = c.weights + Weighted * first;
  formula::Hopeful arithmetic;
#define CASE(id, name)                                                                                          \
  case id:                                                                                                      \
    if (id != Pinball && id != Expectile && stride != 1) return false;                                          \
    addBlock<Weighted>(lane, predictions, id == Pinball || id == Expectile ? stride : 1, c.labels + first,      \
                       weights, [&](F p, F y) { return formula::name(p, y, settings, arithmetic); });           \
    break;
  switch (term.loss) { PAIR_LOSSES(CASE) }
#undef CASE
  return arithmetic.exact();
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

// Adds up a lane's elements of a block, from the first on, as far as they are in the batch. The lanes of the first
// block go on from where the last batch left them.
template <Input input, typename F>
__device__ Lane sumLane(const Columns<F>& c, const Term& term, i64 first) {
  auto before = [&] {
    const int number = threadIdx.x % Lanes;
    return first <= number ? Lane{term.losses.openBefore[number], term.weights.openBefore[number]} : Lane{};
  };
  Lane lane = before();
  const bool whole = first >= 0 && first + Block - Lanes < c.elements;
  if (input == Pair && whole && (c.targets == 1 || (c.perRow == c.targets && !c.weights))) {
    if (c.weights ? addBlock<true>(lane, c, term, first) : addBlock<false>(lane, c, term, first)) return lane;
    lane = before();
  }
#pragma unroll 1
  for (i64 element = first; element < min(first + Block, c.elements); element += Lanes) {
    if (element < 0) continue;
    const i64 row = input != Pair || c.targets == 1 ? element : element / c.targets;
    const F weight = c.weights ? c.weights[row] : 1;
    lane.add(lossOf<input>(c, term, element, row), weight);
  }
  return lane;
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

  const Lane lane = sumLane<input>(c, term, start + laneNumber);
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
