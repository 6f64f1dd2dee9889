// The primitives that the generated formulas are written in.
#pragma once

namespace formula {

#define FORMULA __device__ __forceinline__
FORMULA unsigned bits(float x) { return __float_as_uint(x); }
FORMULA unsigned long long bits(double x) { return __double_as_longlong(x); }
FORMULA float number(unsigned n) { return __uint_as_float(n); }
FORMULA double number(unsigned long long n) { return __longlong_as_double(n); }
FORMULA float unfused(float a, float b) { return __fmul_rn(a, b); }
FORMULA double unfused(double a, double b) { return __dmul_rn(a, b); }

// An absolute value costs no instruction, if it is spelled as one.
template <typename F>
FORMULA F masked(F x, F mask) { return ~bits(mask) == bits(F(-0.0)) ? fabs(x) : number(bits(x) & bits(mask)); }

// Hidden from the compiler, which would widen first and then choose between pairs of registers.
FORMULA double widened(double x) { return x; }
FORMULA double widened(float x) {
  double wide = x;
#ifdef __CUDA_ARCH__
  asm("cvt.f64.f32 %0, %1;" : "=d"(wide) : "f"(x));
#endif
  return wide;
}

struct Exact {
  template <typename F>
  FORMULA F divide(F a, F b) { return a / b; }
  template <typename F>
  FORMULA F root(F x) { return sqrt(x); }
  FORMULA bool exact() const { return true; }
};

// Exact, for the float32 operands that nearly all data has. It takes the steps of CUDA's correctly rounded
// division and root, but where those branch for extreme operands, which keeps the instructions of several rows
// from overlapping, it only takes note. Unless exact() holds afterwards, its results must be thrown away.
struct Hopeful : Exact {
  using Exact::divide, Exact::root;
#ifdef __CUDA_ARCH__
  float sizes = 0;        // of divisors, quotients and roots, added up; NaN if a step failed outright
  unsigned least = ~0u;   // of the dividends and radicands but 0, by rank

  static FORMULA unsigned rank(float x) { return 2 * bits(x) - 1; }

  FORMULA float divide(float a, float b) {
    float inverse;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(b));
    inverse = fmaf(inverse, fmaf(-b, inverse, 1), inverse);
    const float rough = unfused(a, inverse), quotient = fmaf(inverse, fmaf(-b, rough, a), rough);
    sizes = sizes + fabs(b) + fabs(quotient), least = min(least, rank(a));
    return quotient;
  }

  FORMULA float root(float x) {
    float inverse;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(x));
    const float rough = unfused(x, inverse), root = fmaf(fmaf(-rough, rough, x), unfused(inverse, 0.5f), rough);
    sizes += root, least = min(least, rank(x));
    return root;
  }

  // Within these bounds no step overflows or underflows.
  FORMULA bool exact() const { return sizes <= 0x1p50f && least >= rank(0x1p-70f); }
#endif
};

}  // namespace formula
