// What comes before and after the trees: starting margins, and the transforms of predict/transform.go.
#include "common.cuh"
#include "formulas.cuh"

extern "C" __global__ void repeatRow(const float* row, int outputs, i64 count, float* margins) {
  if (threadNumber() < count) margins[threadNumber()] = row[threadNumber() % outputs];
}

// A transform takes count groups of width margins, a thread each.
#define TRANSFORM(name)                                                                          \
  __device__ void name##Of(const float* __restrict__ in, float* __restrict__ out, int width);    \
  extern "C" __global__ void name(const float* margins, float* predictions, i64 count, int width) { \
    const i64 start = threadNumber() * width;                                                    \
    if (threadNumber() < count) name##Of(margins + start, predictions + start, width);           \
  }                                                                                              \
  __device__ void name##Of(const float* __restrict__ in, float* __restrict__ out, int width)

TRANSFORM(identity) { *out = *in; }
TRANSFORM(sigmoid) { *out = formula::Sigmoid(*in); }
TRANSFORM(exponential) { *out = formula::RoundedExp(*in); }
TRANSFORM(step) { *out = *in > 0; }

TRANSFORM(softmax) {
  float greatest = in[0];
  for (int k = 1; k < width; k++) greatest = in[k] > greatest ? in[k] : greatest;
  double sum = 0;
#pragma unroll 1
  for (int k = 0; k < width; k++) sum += formula::RoundedExp(in[k] - greatest);
#pragma unroll 1
  for (int k = 0; k < width; k++) out[k] = formula::RoundedExp(in[k] - greatest) / float(sum);
}

// Quantiles are few and nearly in order already.
TRANSFORM(ascending) {
  for (int k = 0; k < width; k++) {
    int place = k;
    for (; place > 0 && in[k] < out[place - 1]; place--) out[place] = out[place - 1];
    out[place] = in[k];
  }
}

TRANSFORM(cumulative) {
  constexpr float LeastStep = 1e-6f;
  out[0] = in[0];
#pragma unroll 1
  for (int k = 1; k < width; k++) {
    const float tail = formula::Log1p(double(float(formula::Exp(-fabs(double(in[k]))))));
    out[k] = out[k - 1] + (LeastStep + ((in[k] > 0 ? in[k] : 0) + tail));
  }
}
