// The areas under ROC and precision-recall curves, in the arithmetic of internal/curve.
//
// survey checks the rows, tabulate writes the table that sort.cu sorts, and the table is then read twice:
// sumTiles for the running weights, sumTerms for the areas.
#include "formulas.cuh"
#include "scan.cuh"

template <typename F>
using Word = decltype(formula::bits(F()));

// A row has as many labels as predictions, or one that names its class.
template <typename F>
struct Rows {
  const F* __restrict__ predictions;
  const F* __restrict__ labels;
  const F* __restrict__ weights;
  i64 count;
  int width, targets;
};

struct Survey {
  u64 heaviest;  // the bits of a double, which order as it does
  u32 bad, soft;

  __device__ Survey operator+(Survey o) const { return {max(heaviest, o.heaviest), bad | o.bad, soft | o.soft}; }
};

template <typename F>
__device__ void survey(Rows<F> rows, Survey* result) {
  F heaviest = 0;
  bool bad = false, soft = false;
  const bool classes = rows.width != rows.targets;
  for (i64 row = threadNumber(); row < rows.count; row += i64(gridDim.x) * blockDim.x) {
    const F weight = rows.weights ? rows.weights[row] : 1;
    bad |= !(weight >= 0 && isfinite(weight));
    heaviest = weight > heaviest ? weight : heaviest;
#pragma unroll 1
    for (int k = 0; k < rows.width; k++) {
      const F score = rows.predictions[row * rows.width + k], y = rows.labels[classes ? row : row * rows.width + k];
      const bool inRange = y >= 0 && y <= (classes ? rows.width - 1 : 1), whole = inRange && y == int(y);
      bad |= weight != 0 && (score != score || !(classes ? whole : inRange));
      soft |= weight != 0 && !whole;
    }
  }
  Survey all;
  sumBefore(Survey{formula::bits(double(heaviest)), bad, soft}, all);
  if (threadIdx.x != 0) return;
  atomicMax(&result->heaviest, all.heaviest);
  if (all.bad) result->bad = 1;
  if (all.soft) result->soft = 1;
}

// Keys ascend as scores descend.
template <typename F>
__device__ Word<F> keyOf(F score) {
  const Word<F> bits = formula::bits(score + 0), sign = Word<F>(1) << (8 * sizeof(F) - 1);  // −0 + 0 is 0
  return bits & sign ? bits : ~bits - sign;
}

// The columns are the key and the weight, which has a minus sign for a negative. With soft labels a row is
// entered twice, once for each class.
template <typename F>
__device__ void tabulate(Rows<F> rows, int column, F* table, i64 tableRows, bool soft) {
  const i64 row = threadNumber(), at = row * rows.width + column;
  if (row >= rows.count) return;
  const F weight = rows.weights ? rows.weights[row] : 1;
  const Word<F> key = keyOf(rows.predictions[at]);
  F y = rows.width == rows.targets ? rows.labels[at] : rows.labels[row] == column;
  if (weight == 0) y = 0;  // it may be anything
  const F positive = y * weight, negative = (1 - y) * weight;
  auto enter = [&](i64 place, F signedWeight) {
    reinterpret_cast<Word<F>*>(table)[place] = key;
    table[tableRows + place] = signedWeight;
  };
  enter(row, soft ? positive : positive - negative);
  if (soft) enter(rows.count + row, -negative);
}

struct Fixed {
  i64 whole, fraction;

  __device__ Fixed operator+(Fixed o) const { return {whole + o.whole, fraction + o.fraction}; }
};

struct Grid {
  double scale, parts, part;

  __device__ Fixed fix(double x) const {
    const double units = x * scale;
    const i64 whole = units;
    return {whole, i64((units - double(whole)) * parts)};
  }
  __device__ double units(Fixed x) const { return double(x.whole) + double(x.fraction) * part; }
};

struct Weights {
  Fixed positive, negative;

  __device__ Weights operator+(Weights o) const { return {positive + o.positive, negative + o.negative}; }
};

// Consecutive rows: the weights of all, and of those up to the end of the last step that ends among them.
struct Stretch {
  Weights all, finished;
  u64 endsStep;

  __device__ Stretch operator+(const Stretch& o) const {
    return {all + o.all, o.endsStep ? all + o.finished : finished, endsStep | o.endsStep};
  }
};

// A sum of terms in two parts, each of which is exact.
struct Split {
  double coarse, fine;

  __device__ Split operator+(Split o) const { return {coarse + o.coarse, fine + o.fine}; }
};

struct Shifts {
  double coarse, fine;

  __device__ Split split(double x) const { return {formula::Coarse(x, coarse), formula::Fine(x, coarse, fine)}; }
};

struct Terms {
  Split misordered, pr, ap;

  __device__ Terms operator+(Terms o) const { return {misordered + o.misordered, pr + o.pr, ap + o.ap}; }
};

// Everything that the host sets or reads; areaState in areas.go.
struct State {
  Grid weights;
  Shifts pairs, precision;
  u32 wantPR, wantAP;
  Weights totals;
  Terms terms;
};

constexpr int TileThreads = 128;
constexpr int RowsPerThread = 15;  // odd, so that threads read different banks
constexpr int TileRows = TileThreads * RowsPerThread;

// A block's rows of the sorted table, in shared memory so that each thread can take consecutive ones.
template <typename F>
struct Tile {
  Word<F> keys[TileRows + 1];
  F weights[TileRows];

  // Rows past the end weigh nothing, and end the last step.
  __device__ void load(const F* __restrict__ table, i64 tableRows, i64 start) {
    const auto* __restrict__ tableKeys = reinterpret_cast<const Word<F>*>(table);
    const int present = min(tableRows - start, i64(TileRows + 1));
    __syncthreads();  // the last tile may still be in use
#pragma unroll
    for (int turn = 0; turn < RowsPerThread; turn++) {
      const int i = turn * TileThreads + threadIdx.x;
      keys[i] = i < present ? tableKeys[start + i] : ~Word<F>(0);
      weights[i] = i < present ? table[tableRows + start + i] : 0;
    }
    if (threadIdx.x == 0) keys[TileRows] = TileRows < present ? tableKeys[start + TileRows] : ~Word<F>(0);
    __syncthreads();
  }

  // Extends a stretch by the thread's rows, and calls atStep at the end of each step.
  template <typename AtStep>
  __device__ Stretch extend(Stretch s, const Grid& grid, AtStep atStep) const {
#pragma unroll 1
    for (int i = threadIdx.x * RowsPerThread; i < (threadIdx.x + 1) * RowsPerThread; i++) {
      const Fixed weight = grid.fix(fabs(weights[i]));
      s.all = s.all + (weights[i] > 0 ? Weights{weight, {}} : Weights{{}, weight});
      if (keys[i] != keys[i + 1]) {
        atStep(s.all);
        s.finished = s.all;
        s.endsStep = true;
      }
    }
    return s;
  }

  __device__ Stretch stretchBefore(const Grid& grid, Stretch& whole) const {
    return sumBefore(extend({}, grid, [](Weights) {}), whole);
  }
};

// Thread blocks share the tiles evenly and in order.
template <typename F, typename Visit>
__device__ void eachTile(const F* table, i64 tableRows, Visit visit) {
  __shared__ Tile<F> tile;
  const i64 share = ((tableRows - 1) / TileRows / gridDim.x + 1) * TileRows;
#pragma unroll 1
  for (i64 start = blockIdx.x * share; start < min((blockIdx.x + 1) * share, tableRows); start += TileRows) {
    tile.load(table, tableRows, start);
    visit(tile);
  }
}

template <typename F>
__device__ void sumTiles(const F* table, i64 tableRows, Stretch* shares, const State* state) {
  const Grid grid = state->weights;
  Stretch share{};
  eachTile(table, tableRows, [&](const Tile<F>& tile) {
    Stretch whole;
    tile.stretchBefore(grid, whole);
    share = share + whole;
  });
  if (threadIdx.x == 0) shares[blockIdx.x] = share;
}

extern "C" __global__ void __launch_bounds__(512) joinShares(Stretch* shares, u32 count, State* state) {
  const Stretch whole = replaceBySumsBefore(shares, count);
  if (threadIdx.x == 0) state->totals = whole.all;
}

__device__ void addTo(Split& sum, Split term) {
  atomicAdd(&sum.coarse, term.coarse);
  atomicAdd(&sum.fine, term.fine);
}

template <typename F>
__device__ void sumTerms(const F* table, i64 tableRows, const Stretch* shares, State* state) {
  const Grid grid = state->weights;
  const Shifts pairs = state->pairs, precision = state->precision;
  const bool wantPR = state->wantPR, wantAP = state->wantAP;
  __shared__ Stretch passed;
  if (threadIdx.x == 0) passed = shares[blockIdx.x];
  Terms terms{};
  eachTile(table, tableRows, [&](const Tile<F>& tile) {
    Stretch whole, before = tile.stretchBefore(grid, whole);
    before = passed + before;
    __syncthreads();
    if (threadIdx.x == 0) passed = passed + whole;
    double t0 = grid.units(before.finished.positive), f0 = grid.units(before.finished.negative);
    tile.extend(before, grid, [&](Weights after) {
      const double t1 = grid.units(after.positive), f1 = grid.units(after.negative);
      if (t1 > t0) {
        terms.misordered = terms.misordered + pairs.split(formula::MisorderedPairs(t0, f0, t1, f1));
        if (wantPR) terms.pr = terms.pr + precision.split(formula::InterpolatedPrecision(t0, f0, t1, f1));
        if (wantAP) terms.ap = terms.ap + precision.split(formula::StepPrecision(t0, t1, f1));
      }
      t0 = t1, f0 = f1;
    });
  });
  sumBefore(terms, terms);
  if (threadIdx.x != 0) return;
  addTo(state->terms.misordered, terms.misordered);
  addTo(state->terms.pr, terms.pr);
  addTo(state->terms.ap, terms.ap);
}

#define CURVE(bits, F)                                                                                          \
  extern "C" __global__ void survey##bits(const F* p, const F* y, const F* w, i64 count, int width, int targets, \
                                          Survey* result) {                                                     \
    survey<F>({p, y, w, count, width, targets}, result);                                                        \
  }                                                                                                             \
  extern "C" __global__ void tabulate##bits(const F* p, const F* y, const F* w, i64 count, int width,           \
                                            int targets, int column, F* table, i64 tableRows, int soft) {       \
    tabulate<F>({p, y, w, count, width, targets}, column, table, tableRows, soft);                              \
  }                                                                                                             \
  extern "C" __global__ void sumTiles##bits(const F* table, i64 rows, Stretch* shares, State* state) {          \
    sumTiles(table, rows, shares, state);                                                                       \
  }                                                                                                             \
  extern "C" __global__ void __launch_bounds__(TileThreads, 5)                                                  \
      sumTerms##bits(const F* table, i64 rows, Stretch* shares, State* state) {                                 \
    sumTerms(table, rows, shares, state);                                                                       \
  }

CURVE(32, float)
CURVE(64, double)
