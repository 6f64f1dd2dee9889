// Prefix sums over a thread block, of any type with an associative + whose zero is T{}.
#pragma once
#include "common.cuh"

template <typename T>
__device__ T fromLowerLane(T value, int distance) {
  u32 words[sizeof(T) / 4];
  memcpy(words, &value, sizeof(T));
#pragma unroll
  for (u32& word : words) word = __shfl_up_sync(WholeWarp, word, distance);
  memcpy(&value, words, sizeof(T));
  return value;
}

// Returns the sum of the values of the threads before this one, and sets total to that of all.
template <typename T>
__device__ T sumBefore(T value, T& total) {
  __shared__ T ofWarp[WarpSize];
  const int lane = threadIdx.x % WarpSize, warp = threadIdx.x / WarpSize;
#pragma unroll 1
  for (int distance = 1; distance < WarpSize; distance *= 2) {
    const T lower = fromLowerLane(value, distance);
    if (lane >= distance) value = lower + value;
  }
  __syncthreads();  // an earlier call may still be reading
  if (lane == WarpSize - 1) ofWarp[warp] = value;
  __syncthreads();
  T before = total = T{};
#pragma unroll 1
  for (int w = 0; w < int(blockDim.x) / WarpSize; w++) {
    if (w == warp) before = total;
    total = total + ofWarp[w];
  }
  const T lower = fromLowerLane(value, 1);
  return lane ? before + lower : before;
}

// Has one thread block replace each value by the sum of those before it, and returns the sum of all.
template <typename T>
__device__ T replaceBySumsBefore(T* values, u32 count) {
  T sum{}, added;
  for (u32 i = threadIdx.x; i - threadIdx.x < count; i += blockDim.x) {
    const T before = sumBefore(i < count ? values[i] : T{}, added);
    if (i < count) values[i] = sum + before;
    sum = sum + added;
  }
  return sum;
}
