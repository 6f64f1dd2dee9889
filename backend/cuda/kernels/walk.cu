// Walks trees, in the layout of layout.go.
//
// A thread block takes blockDim.x rows. Each of its blockDim.y teams takes those rows through a few trees
// at a time, and the leaves are then added in tree order, which fixes the rounding.
#include "common.cuh"

constexpr int TreesAtOnce = 8;  // by one thread, so that their loads overlap
constexpr u32 Mirrored = 1, Categorical = 2, Listed = 1u << 31;
constexpr u32 Missing = 0x7fc00000;

// A narrow node reads its feature from shared memory, a wide one from the row itself.
template <typename Link>
struct alignas(2 * sizeof(Link)) Node {
  static constexpr bool Narrow = sizeof(Link) == 4;
  static constexpr int JumpShift = Narrow ? 12 : 32;

  u32 test;
  Link link;  // 0 for a leaf

  __device__ u32 slotBytes() const { return link & ((Link(1) << JumpShift) - 4); }
  __device__ u32 jump() const { return link >> JumpShift; }
};

struct alignas(8) Tree {
  u32 root;
  int output;  // −1 if its leaves are vectors
};

struct Forest {
  const void* __restrict__ nodes;
  const int* __restrict__ numbers;  // of each node, in the model file
  const u32* __restrict__ sets;
  const float* __restrict__ vectors;
  const int* __restrict__ columns;  // the one that each slot from 1 on holds
  int slots, features, outputs;
};

__device__ bool contains(const u32* set, float value) {
  if (!(value >= 0 && value < 1 << 24)) return false;
  const u32 code = value, header = *set++;
  if (!(header & Listed)) return code / 32 < header && set[code / 32] >> code % 32 & 1;
  for (u32 size = header - Listed; size > 1; size -= size / 2) {
    if (set[size / 2] <= code) set += size / 2;
  }
  return *set == code;
}

// Whether a value takes the second child. A missing one never does.
template <bool Categories, typename Link>
__device__ bool takesSecond(Node<Link> node, u32 bits, const u32* sets) {
  if (Categories && node.link & Categorical) {
    const float value = __uint_as_float(bits);
    return value == value && contains(sets + node.test, value) != (node.link & Mirrored);
  }
  return __uint_as_float(bits + (u32(node.link) << 31)) >= __uint_as_float(node.test);
}

// Copies the block's rows to tile[slot][row], where no two threads of a warp ever share a bank. A warp
// moves 8 rows by 4 slots at a time, which is tolerable for both memories.
__device__ void stage(u32* tile, const Forest& forest, const u32* __restrict__ values, i64 rows) {
  const int lane = threadIdx.x % WarpSize, warpStart = threadIdx.x - lane;
  for (int r = warpStart + lane % 8; r < warpStart + WarpSize; r += 8) {
    const u32* row = values + min(i64(blockIdx.x) * blockDim.x + r, rows - 1) * forest.features;
#pragma unroll 4
    for (int slot = threadIdx.y * 4 + lane / 8; slot < forest.slots; slot += blockDim.y * 4) {
      tile[(slot + 1) * blockDim.x + r] = row[forest.columns[slot]];
    }
  }
  if (threadIdx.y == 0) tile[threadIdx.x] = Missing;
  __syncthreads();
}

// Moves each place from a root to a leaf, and returns the leaves' tests in found. A leaf reads the missing
// value in slot 0 and jumps nowhere, so it just stays while deeper trees go on.
template <bool Categories, typename Link>
__device__ void descend(const Forest& forest, const u32* row, u32 (&place)[TreesAtOnce], u32 (&found)[TreesAtOnce]) {
  const auto* __restrict__ nodes = static_cast<const Node<Link>*>(forest.nodes);
  Node<Link> node[TreesAtOnce];
#pragma unroll
  for (int i = 0; i < TreesAtOnce; i++) node[i] = nodes[place[i]];
  Link unfinished;
  do {
    unfinished = 0;
#pragma unroll
    for (int i = 0; i < TreesAtOnce; i++) {
      const u32 bytes = node[i].slotBytes();
      const u32 bits = Node<Link>::Narrow ? *(const u32*)((const char*)row + bytes * blockDim.x)
                       : bytes            ? row[bytes / 4 - 1]
                                          : Missing;
      place[i] += node[i].jump() + takesSecond<Categories>(node[i], bits, forest.sets);
      node[i] = nodes[place[i]];
      unfinished |= node[i].link;
    }
  } while (unfinished);
#pragma unroll
  for (int i = 0; i < TreesAtOnce; i++) found[i] = node[i].test;
}

__device__ void addVectors(float* margins, const Forest& forest, const u32* found, int count) {
  for (int output = threadIdx.y; output < forest.outputs; output += blockDim.y) {
    float sum = margins[output];
#pragma unroll 4
    for (int i = 0; i < count; i++) sum += forest.vectors[found[i * blockDim.x] + output];
    margins[output] = sum;
  }
}

// Stores the numbers of the leaves if leaves is given, and else adds their values to the margins.
template <bool Categories, typename Link>
__device__ void walk(const Forest& forest, const Tree* __restrict__ trees, int count, const u32* __restrict__ values,
                     i64 rows, float* margins, int* leaves) {
  extern __shared__ u32 shared[];
  const bool present = threadNumber() < rows, vectors = trees[0].output < 0;
  const i64 row = min(threadNumber(), rows - 1);
  const int round = blockDim.y * TreesAtOnce, mine = threadIdx.y * TreesAtOnce;

  const u32* features = values + row * forest.features;
  u32* mailboxes = shared + threadIdx.x;
  if (Node<Link>::Narrow) {
    stage(shared, forest, values, rows);
    features = shared + threadIdx.x;
    mailboxes += (forest.slots + 1) * blockDim.x;
  }

  const bool adds = present && !leaves && !vectors && threadIdx.y == 0;
  margins += row * forest.outputs;
  int output = 0;
  float sum = adds ? margins[0] : 0;
  // The host lists trees by output, so the sum seldom leaves its register.
  auto add = [&](Tree tree, u32 leaf) {
    if (tree.output != output) {
      margins[output] = sum;
      sum = margins[output = tree.output];
    }
    sum += __uint_as_float(leaf);
  };
  // Rounds use two mailboxes in turn, so that one barrier a round is enough.
  for (int first = 0, turn = 0; first < count; first += round, turn ^= 1) {
    u32 place[TreesAtOnce], found[TreesAtOnce];
#pragma unroll
    for (int i = 0; i < TreesAtOnce; i++) place[i] = trees[min(first + mine + i, count - 1)].root;
    if (first + mine < count) descend<Categories, Link>(forest, features, place, found);
    if (leaves) {
#pragma unroll
      for (int i = 0; i < TreesAtOnce; i++) {
        if (present && first + mine + i < count) leaves[row * count + first + mine + i] = forest.numbers[place[i]];
      }
      continue;
    }
    if (blockDim.y == 1 && !vectors) {
#pragma unroll
      for (int i = 0; i < TreesAtOnce; i++) {
        if (adds && first + i < count) add(trees[first + i], found[i]);
      }
      continue;
    }
    u32* mailbox = mailboxes + turn * round * blockDim.x;
#pragma unroll
    for (int i = 0; i < TreesAtOnce; i++) mailbox[(mine + i) * blockDim.x] = found[i];
    __syncthreads();
    const int arrived = min(round, count - first);
    if (vectors && present) addVectors(margins, forest, mailbox, arrived);
    for (int i = 0; adds && i < arrived; i++) add(trees[first + i], mailbox[i * blockDim.x]);
  }
  if (adds) margins[output] = sum;
}

#define WALK(name, Categories, Link)                                                                        \
  extern "C" __global__ void __launch_bounds__(512, 2)                                                      \
      name(const void* nodes, const int* numbers, const u32* sets, const float* vectors, const int* columns, \
           int slots, int features, int outputs, const Tree* trees, int count, const u32* values, i64 rows,  \
           float* margins, int* leaves) {                                                                    \
    const Forest forest{nodes, numbers, sets, vectors, columns, slots, features, outputs};                   \
    walk<Categories, Link>(forest, trees, count, values, rows, margins, leaves);                             \
  }

WALK(walkNumbers, false, u32)
WALK(walkCategories, true, u32)
WALK(walkWide, true, u64)
