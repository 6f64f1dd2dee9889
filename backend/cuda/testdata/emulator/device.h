// What the kernels use of CUDA C++, for an ordinary compiler. Threads take turns, so atomics are plain.
#pragma once
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#define __device__
#define __global__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __shared__ thread_local

using std::fabs, std::isfinite, std::max, std::min, std::sqrt;

struct Dimensions {
  unsigned x, y;
};
inline Dimensions threadIdx, blockIdx, blockDim, gridDim;

void __syncwarp();
void __syncthreads();
// Shows a word to the warp, and returns those of all its threads.
const unsigned long long* exchange(unsigned long long word);

template <typename T>
T fromLane(T value, int lane) {
  unsigned long long word = 0;
  memcpy(&word, &value, sizeof(T));
  memcpy(&value, exchange(word) + lane, sizeof(T));
  return value;
}

template <typename T>
T __shfl_up_sync(unsigned, T value, int distance) {
  const int lane = threadIdx.x % 32;
  return fromLane(value, lane >= distance ? lane - distance : lane);
}

template <typename T>
T __shfl_down_sync(unsigned, T value, int distance, int width) {
  const int lane = threadIdx.x % 32;
  return fromLane(value, lane % width + distance < width ? lane + distance : lane);
}

inline unsigned __ballot_sync(unsigned, bool vote) {
  const auto* votes = exchange(vote);
  unsigned mask = 0;
  for (int lane = 0; lane < 32; lane++) mask |= votes[lane] << lane;
  return mask;
}

template <typename T, typename U>
void atomicAdd(T* sum, U value) { *sum += value; }
template <typename T>
void atomicMax(T* most, T value) { *most = max(*most, value); }
template <typename T>
T __ldg(const T* address) { return *address; }

inline int __popc(unsigned n) { return std::popcount(n); }
inline float __fmul_rn(float a, float b) { return a * b; }
inline double __dmul_rn(double a, double b) { return a * b; }
inline unsigned __float_as_uint(float x) { return std::bit_cast<unsigned>(x); }
inline float __uint_as_float(unsigned n) { return std::bit_cast<float>(n); }
inline long long __double_as_longlong(double x) { return std::bit_cast<long long>(x); }
inline double __longlong_as_double(long long n) { return std::bit_cast<double>(n); }
